"""The wait for the answer to one question, and each answer that may end it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt, Reading, Slot, options_of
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
_MAX_PAUSE_S = 300.0  # in all, so that a robot that stays active keeps no question for ever
_NEXT_TOUCH_S = 15.0  # after a key or a slot's card, for which the hand is taken to reach for more
_MORE_TIME_S = 45.0  # at least, after any other touch that does not end the question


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
    read_so_far: list[Translation] = field(default_factory=list)  # of the open turn; none overlap
    picks: tuple[Slot, ...] = ()  # its slots as touches have filled them, once one has
    repair: Decision | None = None  # the next frames tell if the person is hidden or has gone
    typing_until: float = -math.inf
    has_been_answered: bool = False  # only a standing question outlives that
    ends_at: float = math.inf  # unless an answer has begun by then
    granted_s: float = math.inf  # how far off that was when it was set
    paused_s: float = 0.0

    @property
    def so_far(self) -> Reading:
        """All that has been read or touched. A negation takes back what was found."""
        readings = [said.reading for said in self.read_so_far]
        signed = [slot for reading in readings for slot in reading.slots]
        whole = Reading(
            text=" ".join(reading.text for reading in readings if reading.text),
            signs=tuple(sign for reading in readings for sign in reading.signs),
            slots=self.question.filled_with([*self.picks, *signed]),
        )
        is_negated = any(reading.doubt == Doubt.NEGATED for reading in readings)
        return whole.doubted(Doubt.NEGATED) if is_negated else whole

    @property
    def found(self) -> tuple[str, ...]:
        """The options that are understood so far."""
        if not (self.read_so_far or self.picks):  # as on most frames
            return ()
        so_far = self.so_far
        if so_far.slots or so_far.doubt == Doubt.NEGATED:
            return options_of(so_far.slots)
        understood = {said.reading.text for said in self.read_so_far if said.reading.understood}
        cards = KINDS[self.question.kind].cards(self.question)
        return tuple(card for card in cards if card in understood)

    def grant(self, now: float, seconds: float) -> None:
        self.ends_at, self.granted_s = now + seconds, seconds

    def pause(self, seconds: float) -> None:
        seconds = min(seconds, _MAX_PAUSE_S - self.paused_s)
        self.ends_at += seconds
        self.paused_s += seconds

    def note_key(self, now: float) -> None:
        self.typing_until = now + _NEXT_TOUCH_S

    def grant_more_time(self, now: float) -> None:
        if self.ends_at < math.inf:
            self.grant(now, max(self.question.timeout_s, _MORE_TIME_S))

    def holds_the_visitor(self, now: float) -> bool:
        """A standing question is theirs alone for as long as a robot would wait for them."""
        return bool(self.question.timeout_s) or now - self.asked_at < DEFAULT_TIMEOUT_S

    def is_overdue(self, now: float, *, is_signing: bool) -> bool:
        is_spelling = any(said.reading.doubt == Doubt.SPELLING for said in self.read_so_far)
        overtime_s = _MAX_SPELLING_OVERTIME_S if is_spelling else _MAX_OVERTIME_S
        return now >= self.ends_at + (overtime_s if is_signing else 0)

    def renewed(self, t: float, now: float) -> "Asking":
        """A standing question waits for the next answer, from whoever is there."""
        return Asking(self.question, t, now, has_been_answered=True)

    def read(self, translation: Translation) -> Answer | None:
        """The answer, if this ends the question."""
        if translation.is_verdict:
            return self._turn_answer(translation)
        self.read_so_far = [said for said in self.read_so_far if _precedes(said, translation)]
        self.read_so_far.append(translation)
        return None

    def touched(self, t: float, now: float, text: str) -> Answer | None:
        """The answer, unless a slot is still empty."""
        kind = KINDS[self.question.kind]
        option = kind.touched(self.question, text)
        self.read_so_far = []  # it was the reaching hand
        for slot in self.question.slots:
            if option and option in slot.options:
                pick = Slot(slot.name, option, 1.0, Doubt.NONE)
                self.picks = self.question.filled_with([*self.picks, pick])
                self.grant(now, _NEXT_TOUCH_S)
                return None if self._lacks_a_slot() else self.picked(t)
        if option is None:
            return self._touch_answer(t, Reading((), text, 1.0, doubt=Doubt.UNEXPECTED))
        wording = kind.wording(self.question, text)
        return self._touch_answer(t, Reading((), option, 1.0, True, wording=wording))

    def commanded(self, t: float, option: str) -> Answer | None:
        """None if the question has no such command."""
        if all(option != command.option for command in self.question.commands):
            return None
        return self._touch_answer(t, Reading((), option, 1.0, True, is_command=True))

    def picked(self, t: float) -> Answer:
        """With the slots that have been touched, though others may be empty."""
        text = " ".join(options_of(self.picks))
        return self._touch_answer(t, Reading((), text, 1.0, True, slots=self.picks))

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

    def answer(
        self, t: float, outcome: Outcome, said: Translation | None = None, **details: Any
    ) -> Answer:
        question = self.question
        slots = question.filled_with(said.reading.slots if said else ())
        details |= {"slots": slots, "touch_only": question.touch_only, "translation": said}
        return Answer(t, question.id, self.visit, outcome, **details)

    def _lacks_a_slot(self) -> bool:
        pairs = zip(self.question.slots, self.picks, strict=True)
        return any(not (slot.optional or pick.option) for slot, pick in pairs)

    def _turn_answer(self, said: Translation) -> Answer:
        """What was touched before the turn stands, unless it fills that slot anew or negates."""
        reading = said.reading
        if not self.picks or reading.is_command or reading.doubt == Doubt.NEGATED:
            return self._answer_of(said)
        if not reading.understood:
            return self.picked(said.t)
        slots = self.question.filled_with([*self.picks, *reading.slots])
        reading = replace(reading, text=" ".join(options_of(slots)), slots=slots)
        return self._answer_of(replace(said, reading=reading))

    def _touch_answer(self, t: float, reading: Reading) -> Answer:
        signer = -1 if self.signer is None else self.signer
        answer = self._answer_of(Translation(t, signer, 0, True, t, t, "", reading))
        return replace(answer, touched=True)

    def _answer_of(self, said: Translation) -> Answer:
        if said.reading.understood:
            outcome = Outcome.COMMAND if said.reading.is_command else Outcome.ANSWERED
            return self.answer(said.t, outcome, said, answer=said.reading.text)
        return self.answer(
            said.t, Outcome.NOT_UNDERSTOOD, said, message=said.reading.doubt.name.lower()
        )


def _precedes(earlier: Translation, later: Translation) -> bool:
    """In the same turn. Otherwise the later one has read that signing again, and replaces it."""
    start = min([later.start, *(sign.start for sign in later.signs)])
    return earlier.turn_id in (0, later.turn_id) and earlier.start < start and earlier.end <= start
