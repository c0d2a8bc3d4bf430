"""How far and how fast one hand has moved of late. Lengths are in shoulder widths."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

PALM = [0, 5, 9, 13, 17]

_WINDOW_S = 0.3
_MOVEMENT = 0.07  # within the window
_MOVING_POINTS = 4  # one finger is enough, one point is not
_JUMP_S = 0.07  # in a hold, large steps that last no longer than this are the tracker's
_SPEED_OVER_S = 0.1


@dataclass(frozen=True)
class Sighting:
    t: float
    on_body: NDArray[np.float32]  # (21, 2)
    in_image: NDArray[np.float32]  # (21, 2), in heights of the image


class HandMotion:
    """The sightings of the last 0.3 s."""

    def __init__(self) -> None:
        self.seen_at = -math.inf
        self._recent: deque[Sighting] = deque()

    @property
    def sightings(self) -> int:
        return len(self._recent)

    @property
    def window_is_full(self) -> bool:
        return self.seen_at - self._recent[0].t >= _WINDOW_S

    def add(self, now: Sighting) -> None:
        if now.t - self.seen_at > 2 * _WINDOW_S:
            self._recent.clear()
        self.seen_at = now.t
        self._recent.append(now)
        while len(self._recent) > 2 and now.t - self._recent[1].t >= _WINDOW_S:
            self._recent.popleft()

    def has_moved(self, shoulder_width: float, *, ignore_jumps: bool) -> bool:
        """On the body and in the picture: one alone is a moving camera, or noisy shoulders."""
        on_body = np.array([sighting.on_body for sighting in self._recent])
        in_image = np.array([sighting.in_image for sighting in self._recent]) / shoulder_width
        paths = np.stack([on_body, in_image])  # (2, T, 21, 2)
        if ignore_jumps:
            paths = _without_jumps(paths, self.seen_at - self._recent[0].t)
        distances = np.linalg.norm(paths - paths[:, -1:], axis=-1).min(0)  # (T, 21), from now
        return bool(np.sort(distances)[:, -_MOVING_POINTS].max() > _MOVEMENT)

    def fall_speed(self) -> float:
        return float(self._velocity()[1])

    def speed(self) -> float:
        return float(np.linalg.norm(self._velocity()))

    def _velocity(self) -> NDArray[np.float32]:
        """Of the palm, in shoulder widths a second."""
        now = self._recent[-1]
        earlier = min(self._recent, key=lambda each: abs(now.t - each.t - _SPEED_OVER_S))
        step = (now.on_body - earlier.on_body)[PALM].mean(0)
        return step / np.float32(max(now.t - earlier.t, 1e-3))


def _without_jumps(paths: NDArray[np.float32], seconds: float) -> NDArray[np.float32]:
    """Paths (2, T, 21, 2) less their largest steps: points can jump, but a hand takes its time."""
    steps = np.diff(paths, axis=1, prepend=paths[:, :1])
    sizes = np.linalg.norm(steps[0], axis=-1).max(-1)
    count = round((len(sizes) - 1) * _JUMP_S / max(seconds, _WINDOW_S))
    largest = np.argsort(-sizes)[:count]
    steps[:, largest[sizes[largest] > _MOVEMENT]] = 0
    return steps.cumsum(1)
