"""Waiting for the answer to one question, and the ways in which that wait ends."""

import math
from dataclasses import dataclass
from enum import IntEnum

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt, Reading
from sign_turntaking.core.events import Action, Decision, Translation
from sign_turntaking.core.keypoints import Frame, Hands
from sign_turntaking.perception.presence import Presence

DEFAULT_TIMEOUT_S, MAX_TIMEOUT_S = 15.0, 3600.0
_PAUSE_S = 3.0  # a turn has opened so long after its first movement
_MAX_OVERTIME_S = 20.0  # for someone who is still signing when the time is up
_MAX_SPELLING_OVERTIME_S = 120.0
_TYPING_S = 15.0  # after a key, for which the hands are taken to be at the screen


class Outcome(IntEnum):
    NO_ANSWER = 0
    ANSWERED = 1
    NOT_UNDERSTOOD = 2
    PERSON_LEFT = 3
    REFUSED = 4


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    message: str = ""
    translation: Translation | None = None
    touched: bool = False

    @property
    def text(self) -> str:
        if self.outcome != Outcome.ANSWERED or self.translation is None:
            return ""
        return self.translation.reading.text


def checked_timeout(timeout_s: float) -> float:
    if not 0 <= timeout_s <= MAX_TIMEOUT_S:
        raise InputError(f"timeout_s is {timeout_s:g}; it must be from 0 to {MAX_TIMEOUT_S:g}")
    return timeout_s or DEFAULT_TIMEOUT_S


class AnswerWatch:
    """It hears the conversation all the time, and gives an `Answer` only while it waits for one.

    `now` is a steady clock's time, because a question must also end when no frames come.
    """

    def __init__(self) -> None:
        self.read_so_far: list[Reading] = []
        self._presence = Presence()
        self._t = self._asked_t = -math.inf  # image stamps
        self._moved_at = -math.inf
        self._deadline: float | None = None
        self._lost_turn: Decision | None = None
        self._in_a_turn = False
        self._turn_id = 0  # the latest
        self._spent_turn_id = 0  # it was too long or reached for the screen, and answers nothing
        self._typing_until: float | None = None

    def begin(self, now: float, timeout_s: float) -> None:
        self.read_so_far, self._lost_turn, self._typing_until = [], None, None
        self._asked_t, self._deadline = self._t, now + timeout_s

    def end(self) -> None:
        self._deadline = None

    def is_signing(self, now: float) -> bool:
        return self._in_a_turn or now - self._moved_at < _PAUSE_S

    def typing(self, now: float) -> None:
        """A key was touched on the screen, so the question waits."""
        if self._deadline is not None:
            self._typing_until = now + _TYPING_S
            self._deadline = max(self._deadline, self._typing_until)

    def touch(self, reading: Reading) -> Answer:
        self._spent_turn_id = self._turn_id
        signer = self._presence.partner
        t = max(self._t, 0.0)
        said = Translation(t, -1 if signer is None else signer, 0, True, t, t, "", reading)
        if reading.understood:
            return Answer(Outcome.ANSWERED, "", said, touched=True)
        return Answer(Outcome.NOT_UNDERSTOOD, reading.doubt.name.lower(), said, touched=True)

    def check_time(self, now: float) -> Answer | None:
        if self._typing_until is not None and now >= self._typing_until:
            self._typing_until = None
        if self._deadline is None or now < self._deadline:
            return None
        is_spelling = any(reading.doubt == Doubt.SPELLING for reading in self.read_so_far)
        overtime_s = _MAX_SPELLING_OVERTIME_S if is_spelling else _MAX_OVERTIME_S
        if self.is_signing(now) and now < self._deadline + overtime_s:
            return None
        return Answer(Outcome.NO_ANSWER, "no answer came in time")

    def see(self, frame: Frame, now: float) -> Answer | None:
        if frame.t < self._t:  # time has started again
            self._presence, self._asked_t = Presence(), -math.inf
        self._t = frame.t
        if frame.partner and frame.partner.hands == Hands.MOVING:
            self._moved_at = now
        before = self._presence.partner
        partner = self._presence.update(frame)
        if self._deadline is None:
            return None
        if before is not None and partner is None:
            return Answer(Outcome.PERSON_LEFT, "the person left")
        return _unseen(self._lost_turn) if self._lost_turn and frame.partner else None

    def hear(self, event: Decision | Translation) -> Answer | None:
        if isinstance(event, Decision):
            ends = event.completes_turn or event.action == Action.REPAIR
            self._in_a_turn = event.turn is not None and not ends
            self._turn_id = event.turn.id if event.turn else self._turn_id
        if self._deadline is None or self._typing_until is not None:
            return None
        if isinstance(event, Translation):
            return self._read(event)
        # The next frames tell whether the person was only hidden, or has walked away.
        if event.action == Action.REPAIR and event.turn and event.turn.end >= self._asked_t:
            self._lost_turn = None if event.turn.id == self._spent_turn_id else event
        return None

    def _read(self, translation: Translation) -> Answer | None:
        reading = translation.reading
        is_spent = translation.turn_id and translation.turn_id == self._spent_turn_id
        if is_spent or translation.end < self._asked_t:
            return None
        if not translation.final and reading.doubt != Doubt.TOO_LONG:
            if reading.doubt == Doubt.SPELLING:  # it has all the letters so far
                self.read_so_far.clear()
            self.read_so_far.append(reading)
            return None
        if reading.understood:
            return Answer(Outcome.ANSWERED, "", translation)
        if not translation.final:
            self._spent_turn_id = translation.turn_id
        return Answer(Outcome.NOT_UNDERSTOOD, reading.doubt.name.lower(), translation)


def _unseen(repair: Decision) -> Answer:
    """A repair has no final translation, so the answer gets an empty one that names the doubt."""
    assert repair.turn is not None
    turn, reading = repair.turn, Reading(doubt=Doubt.UNSEEN)
    empty = Translation(repair.t, turn.signer, turn.id, False, turn.start, turn.end, "", reading)
    return Answer(Outcome.NOT_UNDERSTOOD, repair.reason, empty)
