"""Keypoints at any camera rate to the models' 30 Hz."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sign_turntaking.core.keypoints import Points

RATE_HZ = 30
EARLY_TICKS = 0.25  # a frame this much before a tick serves it, so that jitter adds no delay
MAX_BRIDGE_S = 0.3  # across a longer gap nothing is known of the movement
MAX_GAP_S = 2.0  # after a longer gap the ticks start afresh


class Resampler:
    """Gives each tick as soon as a frame at or after it has arrived, and never revises one."""

    def __init__(self) -> None:
        self._origin = 0.0
        self._next_tick = 0
        self._last: tuple[float, Points] | None = None

    def push(self, t: float, points: Points) -> list[tuple[float, Points]]:
        """The ticks up to `t`, as time and points (..., 4). Stamps must increase."""
        if self._last is None or t - self._last[0] > MAX_GAP_S:
            self._origin, self._next_tick, self._last = t, 1, (t, points)
            return [(t, points)]
        (before, old), self._last = self._last, (t, points)
        ticks = []
        while self._next_tick <= (t - self._origin) * RATE_HZ + EARLY_TICKS:
            tick = self._origin + self._next_tick / RATE_HZ
            self._next_tick += 1
            if (t - tick) * RATE_HZ <= EARLY_TICKS:
                ticks.append((tick, points))
            elif t - before > MAX_BRIDGE_S:
                ticks.append((tick, np.zeros_like(points)))
            else:
                ticks.append((tick, between(old, points, (tick - before) / (t - before))))
        return ticks


def nearest_frames(times: ArrayLike, ticks: ArrayLike) -> NDArray[np.intp]:
    """For each tick, the index of the nearest of the rising `times`. Pictures cannot be blended."""
    times = np.asarray(times)
    return np.searchsorted((times[1:] + times[:-1]) / 2, np.asarray(ticks))


def between(old: Points, new: Points, share: ArrayLike) -> Points:
    """That share of the way from `old` to `new`. A point that one lacks is the nearer one's."""
    share = np.asarray(share, np.float32)
    both = (old[..., 3:] > 0) & (new[..., 3:] > 0)
    return np.where(both, old + share * (new - old), np.where(share > 0.5, new, old))
