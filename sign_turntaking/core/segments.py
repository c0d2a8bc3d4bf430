"""What the conversation gives a reader, and what it gets back."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from sign_translation.inputs.utterance import Utterance
from sign_translation.reading import Doubt, Reading
from sign_turntaking.core.events import Gesture, Question, Translation

FLUENCY_KNOWN_S = 4.0  # into a turn, from when it may be judged too fluent to follow


class Purpose(IntEnum):
    CHECK = 0  # whether the question can be asked; it has no keypoints
    PREVIEW = 1  # the turn so far: its letters, its options, or whether it is too fluent
    UTTERANCE = 2
    TURN = 3


class Progress(IntEnum):
    """What a turn has said to the open question so far."""

    UNKNOWN = 0  # there is no menu or command, or the latest signing has not been read
    UNANSWERED = 1  # also with a slot that is still awaited, or a negation
    ANSWERED = 2  # also with a command


@dataclass(frozen=True)
class Interval:
    start: float
    end: float

    def overlaps(self, start: float, end: float) -> bool:
        return self.start < end and start < self.end


@dataclass(frozen=True)
class Span(Interval):
    """An utterance from its first movement to its last. Its frames reach a little beyond both."""

    first_frame: float
    last_frame: float

    def of(self, keypoints: Utterance) -> Utterance:
        """Its frames. The margin is for stamps that have been through a message."""
        times = keypoints.times
        inside = (self.first_frame - 1e-3 <= times) & (times <= self.last_frame + 1e-3)
        return keypoints.at(np.flatnonzero(inside))


def _no_keypoints() -> Utterance:
    return Utterance(np.zeros((0, 2, 21, 4), np.float32))


@dataclass(frozen=True, eq=False)
class Segment:
    """A stretch of one signer's time, with all that is needed to read it."""

    id: int
    purpose: Purpose
    question: Question
    t: float = 0.0
    signer: int = 0
    turn_id: int = 0
    continues: int = 0
    start: float = 0.0
    end: float = 0.0
    keypoints: Utterance = field(default_factory=_no_keypoints)  # every frame, rests included
    utterances: tuple[Span, ...] = ()
    gestures: tuple[Gesture, ...] = ()
    holes: tuple[Interval, ...] = ()
    doubt: Doubt = Doubt.NONE  # UNSEEN or TOO_LONG, if that is known before it is read

    def translation(self, reading: Reading, language: str) -> Translation:
        final = self.purpose == Purpose.TURN
        when = (self.start, self.end)
        return Translation(
            self.t, self.signer, self.turn_id, final, *when, language, reading, self.continues
        )


@dataclass(frozen=True)
class Readout:
    """A reader's reply to the segment of that id."""

    id: int
    translations: tuple[Translation, ...] = ()  # one, or none if there is nothing to say
    refusal: str = ""  # why the question cannot be asked
    alphabet: str = ""  # in which the question's answer is spelled
    touch_only: tuple[str, ...] = ()  # the labelled options, and the commands, that have no sign


@dataclass(frozen=True)
class ReaderStatus:
    """Whether there is a reader, and how it wants the signing cut into utterances."""

    is_up: bool = False
    utterance_pause_s: float = 0.2
    max_utterance_s: float = 30.0
