"""Putting frames in order by their stamps: dropping faulty ones, and joining two cameras."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from itertools import pairwise
from statistics import median
from typing import Generic, TypeVar

from sign_turntaking.core.resampling import MAX_BRIDGE_S

MAX_RATE_HZ = 300  # phones film slow motion at 240; a higher rate is a mistaken unit of time
JUMP_S = 2.0
RESTART_S = 0.25  # stamps that run on for so long in the past are no stragglers
_LATEST_S = 10.0  # an item that is later than this does not belong into a gap
PADDING_S = 0.21  # a camera of 5 fps may repeat each picture for so long, to fill a higher rate

T = TypeVar("T")


class Padding:
    """Follows one camera, and tells the repeated pictures that only fill its rate."""

    def __init__(self) -> None:
        self._new_picture_at = -math.inf

    def is_padding(self, t: float, *, repeated: bool) -> bool:
        if not repeated:
            self._new_picture_at = t
        return repeated and 0 <= t - self._new_picture_at < PADDING_S


def stamp_fault(stamps: Sequence[float]) -> str | None:
    """Why these stamps of a camera's successive frames cannot be its times, if they cannot."""
    if len(set(stamps)) < len(stamps) / 2:
        return "stamps that do not advance"
    steps = [b - a for a, b in pairwise(sorted(set(stamps)))]
    if len(steps) > 2 and not 1 / MAX_RATE_HZ <= median(steps) <= JUMP_S:
        return f"stamps {median(steps):.2g} s apart, as if in a wrong unit"
    return None


class StampFilter(Generic[T]):
    """Lets items through in rising order of time.

    An item that jumps back, or far ahead, waits for the next ones. If they go on from it, time has
    really jumped and they all pass. If not, it was late or wrongly stamped, and is dropped.
    """

    def __init__(self) -> None:
        self.dropped = 0
        self._last: float | None = None
        self._waiting: list[tuple[float, T]] = []
        self._gaps: deque[tuple[float, float]] = deque(maxlen=8)  # whose items may yet turn up

    def push(self, t: float, item: T) -> list[tuple[T, bool]]:
        """The items that pass, each with whether time has started again before it."""
        last = self._last
        if last is None or 0 < t - last <= JUMP_S:
            self._drop_waiting()
            self._advance(t)
            return [(item, False)]
        is_late = last - t < _LATEST_S and any(start < t < end for start, end in self._gaps)
        if t == last or is_late:
            self.dropped += 1
            return []
        if self._waiting and not self._goes_on(t, last):
            self._drop_waiting()
        self._waiting.append((t, item))
        restarts = t < last
        run_s = t - self._waiting[0][0]
        if run_s == 0 or (restarts and run_s < RESTART_S):
            return []
        passing, self._waiting = self._waiting, []
        if restarts:
            self._gaps.clear()
        else:
            self._advance(passing[0][0])
        self._last = t
        return [(each, restarts and index == 0) for index, (_, each) in enumerate(passing)]

    def _goes_on(self, t: float, last: float) -> bool:
        """Whether `t` follows the waiting items, on the same side of the last that passed."""
        before = self._waiting[-1][0]
        return before < t and (before < last) == (t < last)

    def _advance(self, t: float) -> None:
        if self._last is not None and t - self._last > RESTART_S:
            self._gaps.append((self._last, t))
        self._last = t

    def _drop_waiting(self) -> None:
        self.dropped += len(self._waiting)
        self._waiting = []


class CameraPair(Generic[T]):
    """The first camera sets the pace, and the second takes over while the first is silent."""

    def __init__(self) -> None:
        self._latest: list[tuple[float, T] | None] = [None, None]
        self._second_since: float | None = None

    def push(self, camera: int, t: float, item: T) -> tuple[T | None, ...] | None:
        """What each camera shows at `t`, or None if this item waits for the first camera."""
        self._latest[camera] = (t, item)
        if camera == 0:
            self._second_since = None
        else:
            self._second_since = t if self._second_since is None else self._second_since
            if abs(t - self._second_since) < MAX_BRIDGE_S / 2:
                return None
        return tuple(
            latest[1] if latest and abs(t - latest[0]) <= MAX_BRIDGE_S else None
            for latest in self._latest
        )


def paired(*streams: Iterable[tuple[float, T]]) -> Iterator[tuple[float, tuple[T | None, ...]]]:
    """One or two recorded streams, joined as they would have been live."""
    pair: CameraPair[T] = CameraPair()
    tagged = [_tagged(camera, stream) for camera, stream in enumerate(streams)]
    for t, camera, item in merge(*reversed(tagged), key=lambda entry: entry[0]):
        if items := pair.push(camera, t, item):
            yield t, items


def _tagged(camera: int, stream: Iterable[tuple[float, T]]) -> Iterator[tuple[float, int, T]]:
    return ((t, camera, item) for t, item in stream)
