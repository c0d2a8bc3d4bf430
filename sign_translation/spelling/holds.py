"""Deliberate spelling is a row of held hand shapes. This finds them, and drawn letters too.

Frames are at 30 Hz, and lengths are in sizes of the palm.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import RATE_HZ
from sign_translation.spelling.drawn import Drawn, Movement, Path, drawn_letters, runs
from sign_translation.spelling.letters import Probabilities

_SPEED_FRAMES = 2  # on either side
_STEADY_SPEED = 1.5  # a second, of the fourth fastest point
_UNSTEADINESS, _FASTEST_HOLD = 2.0, 3.0  # times the speed of the calmer frames; and a second
_SWITCH_COST = 8.0  # in nats, for a change of shape without any quick movement
_LEAST_FRAMES = 3
_SURE_FRAMES, _SURE_SHARE = 5, 0.3  # a letter is held so long, and such a share of the usual hold
_REPEATS = 0.55  # a hand that travels so far between two holds of one shape makes the letter twice
_SURE, _BRIEF = 0.99, 0.03  # the presence of a letter in a long hold, and in the briefest
_CLEAR = 0.6  # the probability with which a moving hand shows a symbol
_ARRIVED = 0.6  # a wrist that is less far below a hold has risen, or has not yet fallen
_TWO_LETTERS = 0.3  # the presence of a second letter in a hold that is long and changes its shape
_LONG, _CHANGED = 1.5, 0.4  # times the usual hold; and how far a point has moved
_SAME_SHAPE = 0.2  # two holds whose points lie so close are one letter, however they are read
_CLEARLY_DRAWN, _ROUGHLY_DRAWN = 0.88, 0.6  # probabilities; the rest goes to the hand's shape


@dataclass(frozen=True, eq=False)
class Hold:
    """The frames from `start` up to `end`."""

    start: int
    end: int
    probabilities: Probabilities  # of each symbol, and last of any other shape
    presence: float = _SURE

    @property
    def frames(self) -> int:
        return self.end - self.start

    @property
    def symbol(self) -> int:
        return int(self.probabilities.argmax())

    @property
    def is_present(self) -> bool:
        return self.presence > 0.5


def find_holds(
    path: Path, probabilities: Probabilities, alphabet: str, movements: Mapping[str, Movement]
) -> list[Hold]:
    """Every stretch that may be a letter, with the probability that it is one.

    `probabilities` is (T, symbols + 1). A hold of no symbol is kept, since it may be a misread one.
    """
    steady = _is_steady(path)
    holds: list[Hold] = []
    for start, end in runs(steady):
        for first, last in _same_shapes(probabilities[start:end]):
            hold = Hold(
                start + first, start + last, probabilities[start + first : start + last].mean(0)
            )
            if hold.frames >= _LEAST_FRAMES:
                holds.append(hold)
    found = drawn_letters(path, {key: value for key, value in movements.items() if key in alphabet})
    drawn = [_as_hold(each, alphabet.index(letter), probabilities) for letter, each in found]
    # A still hand beside a movement belongs to it, but may be a letter too, as the I of Jim is.
    beside = [hold for hold in holds if any(_is_part_of(hold, each) for each in drawn)]
    holds = [hold for hold in holds if hold not in beside]
    holds = _merged(holds, path)
    usual = _usual_frames(holds)
    holds = _merged([_with_presence(hold, usual) for hold in holds], path)
    drawn += [replace(hold, presence=_BRIEF) for hold in beside]
    hidden = [_second_letter(hold, path, probabilities, usual) for hold in holds if hold.is_present]
    holds = _in_order(holds + drawn)
    return _in_order([*holds, *filter(None, hidden), *_passing_shapes(holds, path, probabilities)])


def raised_span(holds: list[Hold], path: Path) -> tuple[int, int]:
    """From the end of the hand's rise to the start of its fall."""
    first, last, depths = holds[0], holds[-1], path[:, 0, 1]
    rising = np.flatnonzero(depths[: first.start] > depths[first.start] + _ARRIVED)
    falling = np.flatnonzero(depths[last.end :] > depths[last.end - 1] + _ARRIVED)
    start = int(rising[-1]) + 1 if len(rising) else 0
    end = last.end + int(falling[0]) if len(falling) else len(path)
    return start, end


def clear_shapes(probabilities: Probabilities, start: int, end: int) -> Iterator[Hold]:
    """The stretches of those frames that clearly show one symbol, however the hand moves."""
    for symbol in np.flatnonzero((probabilities[start:end, :-1] > _CLEAR).any(0)):
        for first, last in runs(probabilities[start:end, symbol] > _CLEAR):
            if last - first >= _LEAST_FRAMES:
                first, last = start + first, start + last
                yield Hold(first, last, probabilities[first:last].mean(0), _BRIEF)


def _in_order(holds: list[Hold]) -> list[Hold]:
    return sorted(holds, key=lambda hold: hold.start + hold.end)


def _passing_shapes(holds: list[Hold], path: Path, probabilities: Probabilities) -> Iterator[Hold]:
    """Letters that the raised hand goes through without a stop, other than those beside them."""
    if not holds:
        return
    start, end = raised_span(holds, path)
    for before, after in pairwise([None, *holds, None]):
        beside = {hold.symbol for hold in (before, after) if hold}
        gap = before.end if before else start, after.start if after else end
        yield from (
            shape for shape in clear_shapes(probabilities, *gap) if shape.symbol not in beside
        )


def _second_letter(
    hold: Hold, path: Path, probabilities: Probabilities, usual_frames: float
) -> Hold | None:
    """Two letters that look alike, such as S and E, can be read as one. This is the shorter of the
    two parts of the hold that differ most."""
    if hold.frames < 2 * _SURE_FRAMES:
        return None
    hand = path[hold.start : hold.end]
    sums = np.cumsum(hand - hand[:, :1], 0, dtype=float)  # (frames, 21, 2)
    cuts = np.arange(hold.frames // 4, hold.frames - hold.frames // 4)
    before = sums[cuts - 1] / cuts[:, None, None]
    after = (sums[-1] - sums[cuts - 1]) / (hold.frames - cuts)[:, None, None]
    changes = np.linalg.norm(after - before, axis=-1).max(1)
    cut = hold.start + int(cuts[changes.argmax()])
    start, end = min((hold.start, cut), (cut, hold.end), key=lambda part: part[1] - part[0])
    is_long = min(hold.frames / (_LONG * usual_frames), 1) ** 2
    has_changed = min(float(changes.max()) / _CHANGED, 1) ** 3
    return Hold(start, end, probabilities[start:end].mean(0), _TWO_LETTERS * is_long * has_changed)


def _is_steady(path: Path) -> NDArray[np.bool_]:
    padded = np.pad(path, ((_SPEED_FRAMES, _SPEED_FRAMES), (0, 0), (0, 0)), "edge")
    steps = np.linalg.norm(padded[2 * _SPEED_FRAMES :] - padded[: -2 * _SPEED_FRAMES], axis=-1)
    speeds = np.sort(steps)[:, -4] * RATE_HZ / (2 * _SPEED_FRAMES)
    # Far hands jitter and some people sway, so even their holds are not as still as that.
    return speeds < np.clip(_UNSTEADINESS * np.quantile(speeds, 0.3), _STEADY_SPEED, _FASTEST_HOLD)


def _same_shapes(probabilities: Probabilities) -> Iterator[tuple[int, int]]:
    """The stretches of the likeliest row of shapes, by Viterbi."""
    scores = np.log(probabilities + 0.02)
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


def _with_presence(hold: Hold, usual_frames: float) -> Hold:
    """A shape that is held for much less than the others is most likely on the way to one."""
    needed = max(_SURE_FRAMES - 1, _SURE_SHARE * min(usual_frames, 2.5 * RATE_HZ))
    odds = (hold.frames / needed) ** 6
    return replace(hold, presence=float(np.clip(odds / (1 + odds), _BRIEF, hold.presence)))


def _merged(holds: list[Hold], path: Path) -> list[Hold]:
    """One shape twice is one letter, unless the hand slid, bounced or opened in between."""
    result: list[Hold] = []
    for hold in holds:
        earlier = [index for index, each in enumerate(result) if each.is_present]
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
            probabilities = np.average(
                [before.probabilities, hold.probabilities], 0, [before.frames, hold.frames]
            )
            result[earlier[-1] :] = [replace(before, end=hold.end, probabilities=probabilities)]
    return result


def _is_same_shape(first: Hold, second: Hold, path: Path) -> bool:
    before, after = (path[hold.start : hold.end].mean(0) for hold in (first, second))
    is_close = np.linalg.norm(after - before, axis=-1).max() < _SAME_SHAPE
    return first.symbol == second.symbol or bool(is_close)


def _as_hold(drawn: Drawn, symbol: int, probabilities: Probabilities) -> Hold:
    """The movement may also be no more than the way from a still letter to the next."""
    probability = _CLEARLY_DRAWN if drawn.is_clear else _ROUGHLY_DRAWN
    mixed = (1 - probability) * probabilities[drawn.start : drawn.end].mean(0)
    mixed[symbol] += probability
    return Hold(drawn.start, drawn.end, mixed)


def _is_part_of(hold: Hold, drawn: Hold) -> bool:
    return min(hold.end, drawn.end) - max(hold.start, drawn.start) > hold.frames / 2
