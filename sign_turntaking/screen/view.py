"""What the screen is told, as its page draws it."""

from dataclasses import asdict, replace
from typing import Any

from sign_turntaking.core.events import (
    NO_QUESTION,
    Behaviour,
    Caption,
    Framing,
    Label,
    Question,
    Saying,
    SayingState,
    Show,
    State,
    Status,
)
from sign_turntaking.screen.language import direction_of
from sign_turntaking.screen.media import Media
from sign_turntaking.screen.menu import Menu

_TURNS = {
    State.NO_READER: "down",
    State.NO_CAMERA: "down",
    State.NO_BEHAVIOUR: "down",
    State.EMPTY: "idle",
    State.NOT_ASKING: "wait",
    State.WAITING: "yours",
    State.LISTENING: "watching",
    State.READING: "watching",
    State.RESPONDING: "robot",
}
_RESULTS = {
    Caption.LETTERS: "reading",
    Caption.UNDERSTOOD: "answer",
    Caption.TOUCHED: "touched",
    Caption.FOUND: "found",
}
_LEAST_SPEED, _GREATEST_SPEED = 0.1, 10.0  # a message's default is 0, which would never end


class View:
    def __init__(self, media: Media, words: dict[str, str]) -> None:
        self.framing = Framing.NOBODY
        self._media, self._words = media, words
        self._status = Status(0.0, State.NO_READER)
        self._question = NO_QUESTION  # the latest, which may have ended
        self._commands: tuple[Label, ...] = ()  # while no question is open
        self._shown = Show()  # the same
        self._said = ""  # the caption's text, as labelled by the question that it answers
        self._saying = Saying()
        self._can_replay = False
        self._offered: Question | None = None  # that of the last menu
        self._menus = 0
        self._news: dict[str, Any] = {
            "words": words | {"direction": direction_of(words.values())},
            "rest": media.rest,
        }

    def news(self) -> dict[str, Any]:
        """The "view", which is small, and each of the larger parts that has changed."""
        news, self._news = self._news, {}
        question = self._open_question() or replace(NO_QUESTION, commands=self._commands)
        if question != self._offered:
            self._offered, self._menus = question, self._menus + 1
            menu = Menu(question, self._media, self._words)
            news["menu"] = menu.as_json() | {"number": self._menus}
        return news | {"view": self._view()}

    def update(self, status: Status) -> None:
        if self._status.visit not in (0, status.visit):  # they have left
            self._saying, self._can_replay = Saying(self._saying.id), False
            if self._shown.visit in (0, self._status.visit):
                self._shown = Show()
        if (status.caption, status.text) != (self._status.caption, self._status.text):
            menu = Menu(self._question, self._media, self._words)
            self._said = ", ".join(map(menu.text_of, status.options or [status.text]))
        self._status = status

    def ask(self, question: Question) -> None:
        self._question = question
        if question.is_open:
            self._shown = Show()

    def show(self, shown: Show) -> None:
        """An open question stays in front. The news of its end may also just be on its way."""
        self._shown = shown

    def offer(self, behaviour: Behaviour) -> None:
        self._commands = behaviour.commands

    def say(self, saying: Saying) -> None:
        if saying.id != self._saying.id and saying.state == SayingState.SIGNING:
            row = self._media.row_of(saying)
            self._can_replay = row is not None
            speed = saying.speed if _LEAST_SPEED <= saying.speed <= _GREATEST_SPEED else 1.0
            self._news["row"] = (row or {}) | {"id": saying.id, "speed": speed}
        self._saying = saying

    def _open_question(self) -> Question | None:
        """One that the status does not name has ended, or died with its node."""
        question = self._question
        is_open = question.is_open and question.id in (0, self._status.question_id)
        return question if is_open else None

    def _is_row_of_ended_question(self) -> bool:
        prompt = self._question.prompt
        return bool(prompt) and self._saying.text == prompt and not self._open_question()

    def _view(self) -> dict[str, Any]:
        status, message = self._status, self._message()
        turn, result = _TURNS[status.state], self._result()
        if turn == "down":
            return {"turn": turn}
        if result and status.caption == Caption.DOUBTED:
            turn = "doubt"
        if turn == "wait" and (message["text"] or message["icon"] or message["picture"]):
            turn = "shown"  # which may well be a direction to go in
        is_poor = self.framing not in (Framing.NOBODY, Framing.READY)
        return {
            "turn": turn,
            "result": result,
            "visit": status.visit,
            "seconds_left": status.seconds_left if self._open_question() else 0,
            "framing": self.framing.name.lower() if is_poor else None,
            "message": message,
            "found": status.options if status.caption == Caption.FOUND else (),
            "row": None if self._saying.state == SayingState.STOPPED else self._saying.id,
            "can_replay": self._can_replay and not self._is_row_of_ended_question(),
        }

    def _message(self) -> dict[str, Any]:
        shown = self._shown if self._shown.visit in (0, self._status.visit) else Show()
        if question := self._open_question():
            shown = Show(question.prompt, icon=question.icon, steps=question.steps)
        file = self._media.file_of(shown.clip or shown.text)
        return {
            "text": shown.text,
            "icon": shown.icon,
            "picture": file if file and "image" in file else None,  # a video is the robot's row
            "steps": list(map(asdict, shown.steps)),
        }

    def _result(self) -> dict[str, str] | None:
        status = self._status
        is_heeded = status.state not in (State.EMPTY, State.NOT_ASKING)
        if status.caption == Caption.DOUBTED:  # it asks them to sign again
            return {"state": status.doubt.name.lower(), "text": self._said} if is_heeded else None
        if status.caption == Caption.NONE:
            return None
        return {"state": _RESULTS[status.caption], "text": self._said}
