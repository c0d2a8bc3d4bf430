"""A movement to and fro along one line, as its strokes. Waves, nods and the letter Z have them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_MARGIN = 0.15  # of a stroke's length at either end, in which it counts as standing


class Stroke(NamedTuple):
    start: float
    end: float
    length: float  # negative toward smaller values


def strokes(times: Sequence[float], places: Sequence[float], least: float) -> list[Stroke]:
    """Each is longer than `least`, and goes against the one before. The last may be unfinished."""
    return list(latest_strokes(times, places, least))[::-1]


def latest_strokes(
    times: Sequence[float], places: Sequence[float], least: float
) -> Iterator[Stroke]:
    """The same, from the last to the first."""
    turns: list[int] = []
    direction = lowest = highest = 0
    for index, place in enumerate(places):
        lowest = index if place <= places[lowest] else lowest
        highest = index if place >= places[highest] else highest
        if direction <= 0 and place - places[lowest] > least:
            turns.append(lowest)
            direction, highest = 1, index
        elif direction >= 0 and places[highest] - place > least:
            turns.append(highest)
            direction, lowest = -1, index
    ends = [*turns[1:], highest if direction > 0 else lowest]
    for first, last in reversed(list(zip(turns, ends, strict=False))):
        yield _stroke(times, places, first, last)


def _stroke(times: Sequence[float], places: Sequence[float], first: int, last: int) -> Stroke:
    length = places[last] - places[first]
    shares = {index: (places[index] - places[first]) / length for index in range(first, last + 1)}
    end = next(index for index, share in shares.items() if share >= 1 - _MARGIN)
    start = max(index for index, share in shares.items() if share <= _MARGIN and index < end)
    return Stroke(times[start], times[end], length)
