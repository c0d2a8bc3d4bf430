"""Keeping faulty time stamps away from the stages."""

from typing import Generic, TypeVar

JUMP_S = 2.0

T = TypeVar("T")


class StampFilter(Generic[T]):
    """Lets items through in rising order of time.

    An item that jumps back, or far ahead, waits for the next one. If that goes on from it, time
    has really jumped and both pass. If not, its stamp was wrong and it is dropped.
    """

    def __init__(self) -> None:
        self.dropped = 0
        self._last: float | None = None
        self._waiting: tuple[float, T] | None = None

    def push(self, t: float, item: T) -> list[tuple[T, bool]]:
        """The items that pass, each with whether time has started again before it."""
        last, waiting, self._waiting = self._last, self._waiting, None
        if last is None or 0 < t - last <= JUMP_S:
            self._last = t
            self.dropped += waiting is not None
            return [(item, False)]
        if waiting and t > waiting[0] and t != last:
            self._last = t
            return [(waiting[1], waiting[0] < last), (item, False)]
        self.dropped += (waiting is not None) + (t == last)
        if t != last:
            self._waiting = (t, item)
        return []
