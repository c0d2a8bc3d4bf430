"""Deliberate spelling is a row of held hand shapes. This finds them, and J and Z between them.

Frames are at 30 Hz, and lengths are in sizes of the palm.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import RATE_HZ
from sign_translation.spelling.drawn import Drawn, Path, drawn_letters, runs
from sign_translation.spelling.letters import Shares

_SPEED_FRAMES = 2  # on either side
_STEADY_SPEED = 1.5  # a second, of the fourth fastest point
_SWITCH_COST = 8.0  # in nats, for a change of shape without any quick movement
_LEAST_FRAMES = 3
_SURE_FRAMES, _SURE_SHARE = 5, 0.3  # a letter is held so long, and such a share of the usual hold
_REPEATS = 0.55  # a hand that travels so far between two holds of one shape makes the letter twice
_SURE = 0.99
_SAME_SHAPE = 0.2  # two holds whose points lie so close are one letter, however they are read
_CLEARLY_DRAWN, _ROUGHLY_DRAWN = 0.95, 0.6  # shares


@dataclass(frozen=True, eq=False)
class Hold:
    """The frames from `start` up to `end`."""

    start: int
    end: int
    shares: Shares  # of each symbol, and last of any other shape
    presence: float = _SURE

    @property
    def frames(self) -> int:
        return self.end - self.start

    @property
    def symbol(self) -> int:
        return int(self.shares.argmax())


def find_holds(path: Path, shares: Shares, alphabet: str) -> list[Hold]:
    """`shares` is (T, symbols + 1). A hold of no symbol is kept, since it may be a misread one."""
    steady = _is_steady(path)
    holds: list[Hold] = []
    for start, end in runs(steady):
        for first, last in _same_shapes(shares[start:end]):
            hold = Hold(start + first, start + last, shares[start + first : start + last].mean(0))
            if hold.frames >= _LEAST_FRAMES:
                holds.append(hold)
    drawn = [_as_hold(each, alphabet) for each in drawn_letters(path) if each.letter in alphabet]
    holds = [hold for hold in holds if not any(_is_part_of(hold, each) for each in drawn)]
    holds = _joined(holds, path)
    usual = _usual_frames(holds)
    holds = _joined([_weighed(hold, usual) for hold in holds], path)
    return sorted(holds + drawn, key=lambda hold: hold.start)


def _is_steady(path: Path) -> NDArray[np.bool_]:
    padded = np.pad(path, ((_SPEED_FRAMES, _SPEED_FRAMES), (0, 0), (0, 0)), "edge")
    steps = np.linalg.norm(padded[2 * _SPEED_FRAMES :] - padded[: -2 * _SPEED_FRAMES], axis=-1)
    speeds = np.sort(steps)[:, -4] * RATE_HZ / (2 * _SPEED_FRAMES)
    return speeds < _STEADY_SPEED


def _same_shapes(shares: Shares) -> Iterator[tuple[int, int]]:
    """The stretches of the likeliest row of shapes, by Viterbi."""
    scores = np.log(shares + 0.02)
    total, stays, leaders = scores[0].copy(), [], []
    for frame in scores[1:]:
        leaders.append(int(total.argmax()))
        switched = total.max() - _SWITCH_COST
        stays.append(total >= switched)
        total = np.maximum(total, switched) + frame
    row = [int(total.argmax())]
    for stayed, leader in zip(reversed(stays), reversed(leaders), strict=True):
        row.append(row[-1] if stayed[row[-1]] else leader)
    start = 0
    for _, group in groupby(reversed(row)):
        end = start + len(list(group))
        yield start, end
        start = end


def _usual_frames(holds: list[Hold]) -> float:
    """The last hold is left out, because it goes on until the hand is lowered."""
    lengths = [hold.frames for hold in holds[:-1] or holds]
    return float(np.median(np.repeat(lengths, lengths))) if lengths else 0.0


def _weighed(hold: Hold, usual_frames: float) -> Hold:
    """A shape that is held for much less than the others is most likely on the way to one."""
    needed = max(_SURE_FRAMES - 1, _SURE_SHARE * min(usual_frames, 2.5 * RATE_HZ))
    odds = (hold.frames / needed) ** 6
    return replace(hold, presence=float(np.clip(odds / (1 + odds), 1 - _SURE, hold.presence)))


def _joined(holds: list[Hold], path: Path) -> list[Hold]:
    """One shape twice is one letter, unless the hand slid, bounced or opened in between."""
    result: list[Hold] = []
    for hold in holds:
        earlier = [index for index, each in enumerate(result) if each.presence > 0.5]
        before = result[earlier[-1]] if earlier else None
        if before is None or not _is_same_shape(before, hold, path):
            result.append(hold)
            continue
        between = path[before.end - 1 : hold.start + 1]
        travel = np.sort(np.linalg.norm(between - between[0], axis=-1))[:, -4].max()
        odds = (travel / _REPEATS) ** 8
        if odds > 1:
            result.append(replace(hold, presence=min(hold.presence, odds / (1 + odds))))
        else:
            shares = np.average([before.shares, hold.shares], 0, [before.frames, hold.frames])
            result[earlier[-1] :] = [replace(before, end=hold.end, shares=shares)]
    return result


def _is_same_shape(first: Hold, second: Hold, path: Path) -> bool:
    before, after = (path[hold.start : hold.end].mean(0) for hold in (first, second))
    is_close = np.linalg.norm(after - before, axis=-1).max() < _SAME_SHAPE
    return first.symbol == second.symbol or bool(is_close)


def _as_hold(drawn: Drawn, alphabet: str) -> Hold:
    share = _CLEARLY_DRAWN if drawn.is_clear else _ROUGHLY_DRAWN
    shares = np.full(len(alphabet) + 1, (1 - share) / len(alphabet))
    shares[alphabet.index(drawn.letter)] = share
    return Hold(drawn.start, drawn.end, shares)


def _is_part_of(hold: Hold, drawn: Hold) -> bool:
    return min(hold.end, drawn.end) - max(hold.start, drawn.start) > hold.frames / 2
