"""The real view and server, told what the nodes would tell them, and a browser's page on them."""

import time
from dataclasses import replace

from sign_turntaking.core.events import (
    Label,
    Question,
    QuestionKind,
    Saying,
    SayingState,
    SlotMenu,
    State,
    Status,
    Step,
)
from sign_turntaking.parameters import ScreenSettings
from sign_turntaking.screen.language import read_wording
from sign_turntaking.screen.media import Media
from sign_turntaking.screen.server import Server
from sign_turntaking.screen.view import View
from sign_turntaking.signing.repertoire import Repertoire

COMMANDS = (
    Label("back", "Back", "undo-2"),
    Label("again", "Start again", "house"),
    Label("help", "Call a person", "concierge-bell"),
)
STEPS = (Step("Your wish", "hand", True), Step("Name", "user"), Step("Ticket", "ticket"))
CARDS = (
    Label("appointment", "Appointment", "calendar-check"),
    Label("doctor", "Doctor", "stethoscope"),
    Label("toilet|bathroom", "Toilet", "toilet"),
    Label("finish", "Finished", "check"),
)
_DESK = {"commands": COMMANDS, "steps": STEPS}
MENU = Question(
    QuestionKind.SLOTS,
    prompt="Ticket 17\nPlease wait here",
    slots=(
        SlotMenu("wish", tuple(card.option for card in CARDS)),
        SlotMenu("day", ("today", "tomorrow"), optional=True),
    ),
    labels=CARDS,
    icon="armchair",
    **_DESK,
)
NAME = Question(
    QuestionKind.SPELLING, prompt="Your name?", alphabet="abcdefghijklmnopqrstuvwxyz", **_DESK
)
TICKET = Question(QuestionKind.NUMBER, prompt="Your ticket?", alphabet="0123456789", **_DESK)
CONFIRM = Question(QuestionKind.YES_NO, prompt="Ticket 17\nIs that right?", **_DESK)


def new_view(language="en", **settings):
    media = Media(Repertoire(ScreenSettings(**{"taught_signs": ""} | settings)))
    return View(media, read_wording(language)), media


class Visit:
    def __init__(self, page, **settings):
        self.page, self.touches = page, []
        self.view, self.media = new_view(**settings)
        self.server = Server("127.0.0.1", 0, self.media.clips)
        self._status, self._saying, self._asked = Status(0.0, State.WAITING, visit=7), Saying(), 0
        self.tell()
        self.load()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.close()

    def load(self):
        self.page.goto(self.server.address)
        self.page.wait_for_selector("body:not([data-turn=down])")

    def tell(self, **changes):
        self._status = replace(self._status, **changes)
        self.view.update(self._status)
        self.server.send(self.view.news())

    def ask(self, question, **changes):
        """Returns its id once the page shows it."""
        old = self.page.query_selector("#answers > *")
        self._asked += 1
        self.view.ask(replace(question, id=self._asked))
        self.tell(question_id=self._asked, **changes)
        self.page.wait_for_function("old => answers.firstChild != old", arg=old)
        return self._asked

    def say(self, *signs, text="", speed=1.0):
        self._saying = Saying(self._saying.id + 1, SayingState.SIGNING, signs, text, speed)
        self.end_row(SayingState.SIGNING)

    def end_row(self, state):
        self.view.say(replace(self._saying, state=state))
        self.server.send(self.view.news())

    def tap(self, *names):
        """Playwright waits until a button takes presses."""
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).tap()

    def wait(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(10)

    def touches_until(self, last):
        """All that have come since the last call, up to `last`."""

        def has_come():
            self.touches += self.server.take_touches()
            return last in self.touches

        self.wait(has_come)
        touches, self.touches = self.touches, []
        return touches
