"""A row of forms, joined into one movement from rest to rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.signing.figure import REST, on_figure
from sign_turntaking.signing.form import Form
from sign_turntaking.signing.hands import Array, between, length, other_hand

# A transition takes this long, and longer by the way that the farther hand has to go.
_TRANSITION_S, _S_PER_SHOULDER_WIDTH = 0.17, 0.2


class Source(Enum):
    VIDEO = "video"
    TAUGHT = "taught"
    POSE = "pose"
    LEXICON = "lexicon"
    SPELLED = "spelled"


class Letter(NamedTuple):
    """A letter or a digit, and when it is shown."""

    symbol: str
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Part:
    """One word of the row, as it was given. The transitions lie between the parts."""

    word: str
    start_s: float
    end_s: float
    source: Source
    video: str = ""  # the file's name among the clips
    letters: tuple[Letter, ...] = ()


@dataclass(frozen=True, eq=False)
class Performance:
    points: Points  # (frames, 137, 4) at 30 Hz, as `on_figure` gives them
    parts: tuple[Part, ...]

    @property
    def duration_s(self) -> float:
        return len(self.points) / RATE_HZ

    @property
    def spelled(self) -> tuple[str, ...]:
        return tuple(part.word for part in self.parts if part.source == Source.SPELLED)


class Piece(NamedTuple):
    """A sign or a letter."""

    form: Form
    source: Source
    video: str = ""
    symbol: str = ""


def performance_of(words: Sequence[tuple[str, Sequence[Piece]]]) -> Performance:
    """Each word comes with its pieces."""
    if not words:
        return Performance(on_figure(REST[None][:0]), ())
    forms = [piece.form for _, pieces in words for piece in pieces]
    hands, starts = _joined([REST[None], *forms, REST[None]])
    times = iter(starts[1:])
    parts = (_part(word, pieces, [next(times) for _ in pieces]) for word, pieces in words)
    return Performance(on_figure(hands), tuple(parts))


def _part(word: str, pieces: Sequence[Piece], starts: Sequence[int]) -> Part:
    shown = [
        Letter(piece.symbol, start / RATE_HZ, (start + len(piece.form)) / RATE_HZ)
        for piece, start in zip(pieces, starts, strict=True)
    ]
    letters = tuple(each for each in shown if each.symbol)
    source = Source.SPELLED if letters else pieces[0].source
    return Part(word, shown[0].start_s, shown[-1].end_s, source, pieces[0].video, letters)


def _joined(forms: Sequence[Form]) -> tuple[Array, list[int]]:
    """All frames, and the one at which each form starts."""
    ends = np.stack([(before[-1], after[0]) for before, after in pairwise(forms)])
    transitions = _transitions(ends[:, 0], ends[:, 1])
    stretches = [forms[0]]
    for transition, form in zip(transitions, forms[1:], strict=True):
        stretches += [transition, form]
    starts = np.cumsum([0, *map(len, stretches)])[::2]
    return np.concatenate(stretches), starts.tolist()


def _transitions(first: Array, second: Array) -> list[Array]:
    """The frames between each pair of hands (N, 2, 21, 3). They start and stop gently."""
    ways = length(second - first).mean(2).max((1, 2))
    counts = np.round((_TRANSITION_S + _S_PER_SHOULDER_WIDTH * ways) * RATE_HZ).astype(int)
    time = np.concatenate([np.arange(1, count + 1) / (count + 1) for count in counts])
    share = time * time * (3 - 2 * time)
    first, second = (_both_right(np.repeat(each, counts, 0)) for each in (first, second))
    return np.split(_both_right(between(first, second, share[:, None])), counts.cumsum()[:-1])


def _both_right(hands: Array) -> Array:
    """With the left hand mirrored. Doing it again undoes it."""
    return np.stack([other_hand(hands[:, 0]), hands[:, 1]], 1)
