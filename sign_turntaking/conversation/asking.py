"""The wait for the answer to one question, and each answer that may end it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt, Reading
from sign_turntaking.core.events import (
    DEFAULT_TIMEOUT_S,
    MAX_TIMEOUT_S,
    Answer,
    Cause,
    Decision,
    Outcome,
    Question,
    Translation,
)
from sign_turntaking.core.question_kinds import KINDS

_MAX_OVERTIME_S = 20.0  # for someone who is still signing when the time is up
_MAX_SPELLING_OVERTIME_S = 120.0
_TYPING_S = 15.0  # after a key, for which the hands are taken to be at the screen


def check_timeout(timeout_s: float) -> None:
    if not 0 <= timeout_s <= MAX_TIMEOUT_S:
        raise InputError(f"timeout_s is {timeout_s:g}; it must be from 0 to {MAX_TIMEOUT_S:g}")


@dataclass(eq=False)
class Asking:
    """`asked_t` is the stamp of the last frame before the question. Other times are the clock's."""

    question: Question
    asked_t: float
    asked_at: float
    visit: int = 0  # to which it belongs, once there is one
    signer: int | None = None  # that visit's
    stopped_by: Cause = Cause.NONE  # while the words of its last turn are awaited
    read_so_far: list[Reading] = field(default_factory=list)
    repair: Decision | None = None  # the next frames tell if the person is hidden or has gone
    typing_until: float = -math.inf
    has_been_answered: bool = False  # only a standing question outlives that

    def note_key(self, now: float) -> None:
        self.typing_until = now + _TYPING_S

    def holds_the_visitor(self, now: float) -> bool:
        """A standing question is theirs alone for as long as a robot would wait for them."""
        return bool(self.question.timeout_s) or now - self.asked_at < DEFAULT_TIMEOUT_S

    def is_overdue(self, now: float, *, is_signing: bool) -> bool:
        deadline = max(self.asked_at + (self.question.timeout_s or math.inf), self.typing_until)
        is_spelling = any(reading.doubt == Doubt.SPELLING for reading in self.read_so_far)
        overtime_s = _MAX_SPELLING_OVERTIME_S if is_spelling else _MAX_OVERTIME_S
        return now >= deadline + (overtime_s if is_signing else 0)

    def renewed(self, t: float, now: float) -> "Asking":
        """A standing question waits for the next answer, from whoever is there."""
        return Asking(self.question, t, now, has_been_answered=True)

    def read(self, translation: Translation) -> Answer | None:
        """The answer, if this ends the question."""
        reading = translation.reading
        if translation.is_verdict:
            return self._answer_of(translation)
        if reading.doubt == Doubt.SPELLING:  # it has all the letters so far
            self.read_so_far.clear()
        self.read_so_far.append(reading)
        return None

    def touched(self, t: float, text: str) -> Answer:
        option = KINDS[self.question.kind].touched(self.question, text)
        doubt = Doubt.NONE if option else Doubt.UNEXPECTED
        reading = Reading(text=option or text, confidence=1.0).doubted(doubt)
        signer = -1 if self.signer is None else self.signer
        answer = self._answer_of(Translation(t, signer, 0, True, t, t, "", reading))
        return replace(answer, touched=True)

    def repaired(self, t: float) -> Answer:
        """A repair has no final translation, so the answer gets an empty one with the doubt."""
        assert self.repair and self.repair.turn
        turn, reading = self.repair.turn, Reading(doubt=Doubt.UNSEEN)
        empty = Translation(t, turn.signer, turn.id, False, turn.start, turn.end, "", reading)
        return replace(self._answer_of(empty), message=self.repair.reason)

    def unanswered(self, t: float, cause: Cause) -> Answer:
        return self.answer(t, Outcome.NO_ANSWER, message=cause.message, cause=cause)

    def person_left(self, t: float) -> Answer:
        return self.answer(t, Outcome.PERSON_LEFT, message="the person left")

    def answer(self, t: float, outcome: Outcome, **details: Any) -> Answer:
        return Answer(t, self.question.id, self.visit, outcome, **details)

    def _answer_of(self, said: Translation) -> Answer:
        if said.reading.understood:
            return self.answer(said.t, Outcome.ANSWERED, answer=said.reading.text, translation=said)
        doubt = said.reading.doubt.name.lower()
        return self.answer(said.t, Outcome.NOT_UNDERSTOOD, message=doubt, translation=said)
