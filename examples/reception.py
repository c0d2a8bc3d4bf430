"""A reception desk. Copy it, and put in your own menu, appointments and way to call a person.

ros2 launch sign_turntaking reception.launch.py camera:=0

Without `ros2 launch`, run this file beside `sign-turntaking robot --camera 0 --screen`. Only `main`
needs ROS, so a test can give `serve` a `ScriptedVisitor`.
"""

import logging
import signal
from contextlib import suppress
from functools import partial

from sign_turntaking import Cause, Doubt, Outcome

MENU = ["appointment", "doctor", "toilet|bathroom", "help"]
APPOINTMENTS = ["Anna", "Bill", "José", "Lucy", "Müller", "Robert|Bob"]  # examples
TRIES = 2
HINTS = {
    Doubt.UNSURE: "Again, please.",
    Doubt.UNKNOWN_SIGN: "Please use another sign.",
    Doubt.UNEXPECTED: "I cannot find that.",
    Doubt.TOO_LONG: "Slowly, please.",
    Doubt.UNSEEN: "I could not see.",
    Doubt.NEGATED: "Something else, then.",
}


class VisitorLeftError(Exception):
    pass


class NeedsPersonError(Exception):
    pass


def answer_to(dialogue, ask, prompt, *options):
    """Asks again by the reason for the doubt, and gives up after two failures."""
    hint = ""
    for _ in range(TRIES):
        result = ask(f"{hint}\n{prompt}".strip(), *options)
        while result.cause == Cause.NODE_DOWN:  # that is no failure of the visitor's
            result = ask(prompt, *options)
        guess = result.translation
        if result.outcome == Outcome.ANSWERED:
            return result.answer
        if result.outcome == Outcome.PERSON_LEFT:
            raise VisitorLeftError
        if result.outcome == Outcome.REFUSED:
            logging.error(result.message)
            break
        # A guess at a name is not offered, because it may be somebody else's.
        is_near = guess.doubt == Doubt.UNSURE and guess.text in MENU
        if is_near and ask == dialogue.choice and is_confirmed(dialogue, guess.text):
            return guess.text
        hint = HINTS.get(guess.doubt, "")
    raise NeedsPersonError


def is_confirmed(dialogue, answer):
    prompt = f"{answer.partition('|')[0]}\nIs that right?"
    return answer_to(dialogue, dialogue.yes_no, prompt) == "yes"


def check_in(dialogue):
    ask_name = partial(answer_to, dialogue, dialogue.spelling, "Your name?", APPOINTMENTS)
    for _ in range(TRIES):
        if is_confirmed(dialogue, name := ask_name()):
            ticket = answer_to(dialogue, dialogue.number, "Your ticket number?")
            print(f"Checked in: {name}, ticket {ticket}", flush=True)  # tell your own system here
            dialogue.show(f"Ticket {ticket}\nPlease take a seat.")
            return
    raise NeedsPersonError


def serve(dialogue):
    """One visitor's errand."""
    try:
        wish = answer_to(dialogue, dialogue.choice, "What do you need?", MENU)
        if wish == "appointment":
            check_in(dialogue)
        elif wish == "toilet|bathroom":
            dialogue.show("The toilet is on the left.")
        else:
            raise NeedsPersonError
    except NeedsPersonError:
        print("A visitor needs a person at the desk.", flush=True)  # ring or page somebody here
        dialogue.show("A person is coming.")


def main():
    import rclpy
    from rclpy.executors import ExternalShutdownException

    from sign_turntaking.nodes.asker import Asker
    from sign_turntaking.nodes.visitors import Visitors

    rclpy.init()
    node = rclpy.create_node("reception", namespace="sign")
    asker, visitors = Asker(node), Visitors(node)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        while True:
            visitors.wait_for_arrival()
            with suppress(VisitorLeftError):
                serve(asker)
                visitors.wait_for_departure()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal and launch each send one


if __name__ == "__main__":
    main()
