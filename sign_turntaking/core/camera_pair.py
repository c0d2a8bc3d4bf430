"""Two cameras' streams as one."""

from collections.abc import Iterable, Iterator
from heapq import merge
from typing import Generic, TypeVar

from sign_turntaking.core.resampling import MAX_BRIDGE_S

T = TypeVar("T")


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
