"""When an open turn is read as far as it goes, and what those readings have shown."""

import math
from dataclasses import dataclass

from sign_translation.reading import Doubt, Reading
from sign_turntaking.core.events import Question
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.core.segments import FLUENCY_KNOWN_S, Progress, Segment
from sign_turntaking.perception.activity import Activity
from sign_turntaking.perception.track import Track

_LETTERS_EVERY_S, _SIGNS_EVERY_S = 0.25, 0.5
# A preview reads the whole turn. So that their cost grows no faster than it does, they read it only
# so many times over in all: to judge its fluency, to find options, and when the hands stop.
_FLUENCY_BUDGET, _MOVING_BUDGET, _STOPPED_BUDGET = 2, 6, 10
_DOWN_S = 0.05  # of rest, by when the hands are below what a reader sees
_HELD_S = 0.4  # many signs stop for less
_READING_S = 0.15  # that the reader gets for the last sign, before the turn is timed without it
_COMMAND_S = 4.0  # the longest turn that is previewed for a command in place of letters


@dataclass(eq=False)
class Previews:
    """Those of one turn."""

    sent_at: float = -math.inf
    sent_s: float = 0.0  # their lengths together
    read_at: float = -math.inf  # the stamp of the latest one that has come back
    read_under: int = 0  # its question's id
    progress: Progress = Progress.UNKNOWN
    told: str = ""  # the letters or the options so far

    def is_due(self, track: Track, question: Question, start: float) -> bool:
        """Whether one may tell something new about the turn that began at `start`."""
        activity, kind = track.activity, KINDS[question.kind]
        waited_s, lasted_s = activity.t - self.sent_at, activity.t - start
        # The reader keeps what it has examined, so the final words are ready sooner after this one.
        has_come_down = _DOWN_S <= activity.rested_s < waited_s + _DOWN_S
        if kind.is_spelled:
            return waited_s >= _LETTERS_EVERY_S or (has_come_down and bool(question.commands))
        if not has_come_down and track.moved_at < self.sent_at:
            return False
        if has_come_down or (kind.has_menu and _has_stopped(activity)):
            return self.sent_s <= _STOPPED_BUDGET * lasted_s
        first_s = _SIGNS_EVERY_S if kind.has_menu else FLUENCY_KNOWN_S
        budget = _MOVING_BUDGET if kind.has_menu else _FLUENCY_BUDGET
        is_time = lasted_s >= first_s and waited_s >= _SIGNS_EVERY_S
        return is_time and self.sent_s <= budget * lasted_s

    def note_sent(self, start: float, t: float) -> None:
        self.sent_at = t
        self.sent_s += t - start

    def take(self, segment: Segment, reading: Reading) -> bool:
        """Whether the reading changes what has been found."""
        question = segment.question
        before = self.told if question.id == self.read_under else ""
        self.read_at, self.read_under = segment.t, question.id
        self.progress = _progress_of(reading, question)
        self.told = reading.text if reading.understood or reading.doubt == Doubt.SPELLING else ""
        return self.told != before

    def progress_now(self, track: Track, question: Question) -> Progress:
        if question.id != self.read_under:
            return Progress.UNKNOWN
        if track.moved_at < self.read_at:
            return self.progress
        is_awaited = track.activity.t - track.moved_at < _READING_S
        is_unanswered = is_awaited and self.progress == Progress.UNANSWERED
        return Progress.UNANSWERED if is_unanswered else Progress.UNKNOWN


def may_be_a_whole_command(track: Track, start: float) -> bool:
    """Of a turn that is to be spelled, whose letters are previewed too often to seek signs too."""
    return _has_stopped(track.activity) and track.moved_at - start <= _COMMAND_S


def _has_stopped(activity: Activity) -> bool:
    is_down = activity.hands in (Hands.LOWERING, Hands.RESTING)
    return not activity.moving and (is_down or activity.still_s >= _HELD_S)


def _progress_of(reading: Reading, question: Question) -> Progress:
    if not (reading.is_command or KINDS[question.kind].has_menu):
        return Progress.UNKNOWN
    optional = {slot.name for slot in question.slots if slot.optional}
    awaited = [slot for slot in reading.slots if slot.name not in optional]
    is_complete = reading.understood and all(slot.option for slot in awaited)
    return Progress.ANSWERED if is_complete else Progress.UNANSWERED
