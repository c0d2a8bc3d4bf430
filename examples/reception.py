"""A reception desk. Copy it, and put in your own menu, appointments and way to call a person.

ros2 launch sign_turntaking reception.launch.py camera:=0

Without `ros2 launch`, run this file beside `sign-turntaking robot --camera 0 --screen`.
"""

import signal
from contextlib import suppress
from functools import partial

import rclpy
from rclpy.executors import ExternalShutdownException

from sign_turntaking.action import Ask
from sign_turntaking.msg import Translation
from sign_turntaking.nodes.asker import Asker
from sign_turntaking.nodes.visitors import Visitors

MENU = ["appointment", "doctor", "toilet|bathroom", "help"]
APPOINTMENTS = ["Anna", "Bill", "José", "Lucy", "Müller", "Robert|Bob"]  # examples
TRIES = 2
HINTS = {
    Translation.UNSURE: "Again, please.",
    Translation.UNKNOWN_SIGN: "Please use another sign.",
    Translation.UNEXPECTED: "I cannot find that.",
    Translation.TOO_LONG: "Slowly, please.",
    Translation.UNSEEN: "I could not see.",
    Translation.NEGATED: "Something else, then.",
}


class VisitorLeftError(Exception):
    pass


class NeedsPersonError(Exception):
    pass


def answer_to(ask, prompt, *options):
    """Asks again by the reason for the doubt, and gives up after two failures."""
    hint = ""
    for _ in range(TRIES):
        result = ask(f"{hint}\n{prompt}".strip(), *options)
        while result.message == Asker.NODE_IS_DOWN:  # that is no failure of the visitor's
            result = ask(prompt, *options)
        guess = result.translation
        if result.outcome == Ask.Result.ANSWERED:
            return result.answer
        if result.outcome == Ask.Result.PERSON_LEFT:
            raise VisitorLeftError
        if result.outcome == Ask.Result.REFUSED:
            node.get_logger().error(result.message)
            break
        # A guess at a name is not offered, because it may be somebody else's.
        is_near = guess.doubt == Translation.UNSURE and guess.text in MENU
        if is_near and ask == asker.choice and is_confirmed(guess.text):
            return guess.text
        hint = HINTS.get(guess.doubt, "")
    raise NeedsPersonError


def is_confirmed(answer):
    return answer_to(asker.yes_no, f"{answer.partition('|')[0]}\nIs that right?") == "yes"


def confirmed(get_answer):
    for _ in range(TRIES):
        if is_confirmed(answer := get_answer()):
            return answer
    raise NeedsPersonError


def serve():
    wish = answer_to(asker.choice, "What do you need?", MENU)
    if wish == "appointment":
        name = confirmed(partial(answer_to, asker.spelling, "Your name?", APPOINTMENTS))
        ticket = answer_to(asker.number, "Your ticket number?")
        print(f"Checked in: {name}, ticket {ticket}", flush=True)  # tell your own system here
        asker.show(f"Ticket {ticket}\nPlease take a seat.")
    elif wish == "toilet|bathroom":
        asker.show("The toilet is on the left.")
    else:
        raise NeedsPersonError


def call_a_person():
    print("A visitor needs a person at the desk.", flush=True)  # ring or page somebody here
    asker.show("A person is coming.")


rclpy.init()
node = rclpy.create_node("reception", namespace="sign")
asker, visitors = Asker(node), Visitors(node)
with suppress(KeyboardInterrupt, ExternalShutdownException):
    while True:
        visitors.wait_for_arrival()
        try:
            serve()
        except VisitorLeftError:
            continue
        except NeedsPersonError:
            call_a_person()
        visitors.wait_for_departure()
signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal and launch each send one
