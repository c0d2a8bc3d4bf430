"""A reception desk. Copy it, and put in your own menu, appointments and way to call a person.

ros2 launch sign_turntaking reception.launch.py camera:=0

Without `ros2 launch`, run this file beside `sign-turntaking robot --camera 0 --screen`. Only `main`
needs ROS, so a test can give `serve` a `ScriptedVisitor`.
"""

import signal
from contextlib import suppress

from sign_turntaking import Guide, Label, PersonNeededError, Phrases, Prompt, SlotMenu, Step

WISH = SlotMenu("wish", ("appointment", "doctor", "toilet|bathroom"))
DAY = SlotMenu("day", ("today|now", "tomorrow"), optional=True)  # as in APPOINTMENT TOMORROW
LABELS = [
    Label("appointment", "Appointment", "calendar-check"),
    Label("doctor", "Doctor", "stethoscope"),
    Label("toilet|bathroom", "Toilet", "toilet"),
]
DAYS = [
    Label("today|now", "Today", "calendar-check"),
    Label("tomorrow", "Tomorrow", "calendar-plus"),
]
PATIENTS = ["Anna", "Bill", "José", "Lucy", "Müller", "Robert|Bob"]  # examples
WELCOME = Prompt("What do you need?", "hello you need what")


def errand(guide, opening):
    """The guide runs this again when the visitor goes back, so it acts only after its questions."""
    said, _ = guide.fill(opening, [WISH, DAY], labels=LABELS)
    if said["wish"] == "toilet|bathroom":
        return Prompt("The toilet is on the left.", "bathroom", "arrow-left")
    if said["wish"] == "doctor":
        guide.confirm(Prompt("Call a doctor?", "you want doctor", "stethoscope"))
        raise PersonNeededError("the visitor needs a doctor")
    return appointment(guide, said.get("day"))


def appointment(guide, day):
    """Today's is checked in with its ticket, and tomorrow's is booked."""
    guide.plan(Step("Day", "calendar"), Step("Name", "user"), Step("Finish", "flag"))
    when = Prompt("Which day?", "appointment when", "calendar")
    day = day or guide.choice(when, DAY.options, labels=DAYS).answer
    guide.advance()
    patient = guide.spelling(Prompt("Your name?", "your name what", "user"), PATIENTS)
    name = patient.translation.wording or patient.answer  # Bob, and not Robert
    guide.read_back(f"{name}, {day.partition('|')[0]}", f"fs-{name.replace(' ', '-')} {day}")
    guide.advance()
    if day == "tomorrow":
        print(f"Booked for tomorrow: {patient.answer}", flush=True)  # tell your own system here
        return Prompt("Booked for tomorrow.", "appointment tomorrow finish", "circle-check")
    which = Prompt("Your ticket number?", "your number what", "ticket")
    ticket = guide.number(which, between=(1, 999)).answer
    guide.read_back(f"Ticket {ticket}", ticket)
    print(f"Checked in: {patient.answer}, ticket {ticket}", flush=True)  # and here
    return Prompt(f"Ticket {ticket}\nPlease take a seat.", "please sit wait", "armchair")


def call_person(reason):
    print(f"A person is needed at the desk: {reason}", flush=True)  # ring or page somebody here


def serve(dialogue):
    """One visitor, until they leave."""
    Guide(dialogue).serve(errand, WELCOME, call_person)


def main():
    import rclpy
    from rclpy.executors import ExternalShutdownException

    from sign_turntaking.nodes.asker import Asker
    from sign_turntaking.nodes.visitors import Visitors

    rclpy.init()
    node = rclpy.create_node("reception", namespace="sign")
    asker, visitors = Asker(node, commands=[Phrases().person]), Visitors(node)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        while True:
            visitors.wait_for_arrival()
            serve(asker)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal and launch each send one


if __name__ == "__main__":
    main()
