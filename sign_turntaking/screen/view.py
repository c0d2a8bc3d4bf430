"""The conversation's events to what the screen shows."""

from dataclasses import dataclass
from typing import Any

from sign_translation.reading import Doubt, Reading
from sign_turntaking.core.events import (
    Action,
    Decision,
    Floor,
    Framing,
    Holder,
    Question,
    QuestionKind,
    Translation,
)
from sign_turntaking.screen.media import Media, Picture

_NO_QUESTION = Question(is_open=False)


@dataclass(frozen=True)
class _Message:
    """A prompt, or what behaviour code just shows."""

    text: str = ""
    picture: Picture | None = None


@dataclass(frozen=True)
class _Result:
    state: str  # reading, answer, or a doubt's name
    text: str = ""


class View:
    def __init__(self, media: Media, words: dict[str, str]) -> None:
        self.is_down = True
        self.robot_active = False
        self._media, self._words = media, words
        self._floor = Floor(0.0, Holder.NOBODY, None, Framing.NOBODY)
        self._question = _NO_QUESTION
        self._kind = QuestionKind.ANYTHING  # of the latest question, which may have just ended
        self._cards: list[dict[str, Any]] = []
        self._message = _Message()
        self._waiting = ("", "")  # what to show after the open question
        self._number = 0  # rises with each message, so that a page plays its clip once
        self._clip_is_over = False
        self._result: _Result | None = None
        self._turn_id = self._touching_turn_id = 0
        self._is_typing = False

    def as_json(self) -> dict[str, Any]:
        question, framing = self._question, self._floor.framing
        is_poor = framing not in (Framing.NOBODY, Framing.READY)
        return {
            "turn": self._turn(),
            "framing": framing.name.lower() if is_poor else None,
            "message": vars(self._message) | {"number": self._number},
            "clip_is_over": self._clip_is_over,
            "question": {"id": question.id, "kind": question.expected.name.lower()},
            "cards": self._cards,
            "result": self._result and vars(self._result),
        }

    def show(self, text: str, clip: str) -> None:
        """An open question stays in front. The news of its end may also just be on its way."""
        if self._question.is_open:
            self._waiting = (text, clip)
        else:
            self._say(text, clip)

    def ask(self, question: Question) -> None:
        was_open, self._question = self._question.is_open, question
        if question.is_open:
            self._kind = question.kind
            self._say(question.prompt, question.prompt)
        elif was_open:
            self._say(*self._waiting)
        self._cards, self._is_typing, self._waiting = self._cards_of(question), False, ("", "")

    def follow(self, floor: Floor) -> None:
        before, self._floor = self._floor.partner, floor
        if before is not None and floor.partner != before:
            self._result = None
            self.show("", "")

    def decide(self, decision: Decision) -> None:
        turn_id = decision.turn.id if decision.turn else 0
        if decision.action == Action.GIVE_WAY:
            self._clip_is_over = True
        if turn_id and self._is_signed(turn_id):
            if decision.action == Action.REPAIR:
                self._result = _Result(Doubt.UNSEEN.name.lower()) if self._has_visitor else None
            elif turn_id != self._turn_id:
                self._result = None
        self._turn_id = turn_id

    def read(self, translation: Translation) -> None:
        reading = translation.reading
        is_visitors = translation.signer == self._floor.partner
        if not is_visitors or not self._is_signed(translation.turn_id):
            return
        if translation.final or reading.doubt == Doubt.TOO_LONG:
            self._result = self._result_of(reading)
        elif reading.doubt == Doubt.SPELLING:
            self._result = _Result("reading", reading.text.upper())

    def touch(self, question_id: int, answer: str) -> bool:
        """Whether it is for the open question. An empty answer says that one is being typed."""
        if not self._question.is_open or question_id != self._question.id:
            return False
        self._touching_turn_id, self._is_typing = self._turn_id, not answer
        self._result = _Result("touched", self._label(answer)) if answer else None
        return True

    def end_clip(self, number: int) -> None:
        """So that a page that loads again does not play it again."""
        self._clip_is_over |= number == self._number

    @property
    def _has_visitor(self) -> bool:
        return self._floor.partner is not None

    def _is_signed(self, turn_id: int) -> bool:
        """A hand that reaches for the screen opens a turn too."""
        return not self._is_typing and not 0 < turn_id == self._touching_turn_id

    def _turn(self) -> str:
        if self.is_down:
            return "down"
        if self._floor.holder == Holder.PERSON:
            return "watching"
        is_asking = self._question.is_open
        if self.robot_active or (self._floor.holder == Holder.ROBOT and not is_asking):
            return "robot"
        return "yours" if self._has_visitor or is_asking else "idle"

    def _say(self, text: str, clip: str) -> None:
        self._message = _Message(text, self._media.picture_of(clip))
        self._number, self._clip_is_over = self._number + 1, False

    def _cards_of(self, question: Question) -> list[dict[str, Any]]:
        """A list of names to spell never reaches the page, since they are other people's."""
        answers = {QuestionKind.CHOICE: question.options, QuestionKind.YES_NO: ("yes", "no")}
        return [
            {
                "answer": answer,
                "label": self._label(answer),
                "picture": self._media.picture_of(*answer.split("|"), self._label(answer)),
            }
            for answer in answers.get(question.expected, ())
        ]

    def _label(self, answer: str) -> str:
        if self._kind == QuestionKind.YES_NO and answer in ("yes", "no"):
            return self._words[f"answer_{answer}"]
        return answer.partition("|")[0]

    def _result_of(self, reading: Reading) -> _Result:
        """A doubted guess is never shown as if it had been said, but its letters are."""
        if reading.understood:
            return _Result("answer", self._label(reading.text))
        is_spelled = self._kind.is_spelled and all(len(each) == 1 for each in reading.glosses)
        return _Result(reading.doubt.name.lower(), "".join(reading.glosses) if is_spelled else "")
