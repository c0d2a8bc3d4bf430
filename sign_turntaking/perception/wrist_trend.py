"""Where the wrists are heading, also while the hands count as resting."""

from collections import deque
from enum import Enum, auto

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points

# In shoulder widths, within so many seconds:
_NOW_S, _RISE, _FALL = 0.1, 0.07, 0.03
_OF_LATE_S, _STIR = 0.3, 0.15


class Trend(Enum):
    SETTLED = auto()
    STIRRING = auto()
    SINKING = auto()
    RISING = auto()


class WristTrend:
    """Rising and sinking are of the higher wrist. A wrist that is only guessed does not count."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, Points]] = deque()

    def update(self, t: float, body: Points) -> Trend:
        """`body` is in body units."""
        now = body[kp.WRISTS]  # (2, 4)
        self._recent.append((t, now))
        while len(self._recent) > 2 and t - self._recent[1][0] >= _OF_LATE_S:
            self._recent.popleft()
        _, just_now = min(self._recent, key=lambda each: abs(t - each[0] - _NOW_S))
        drop = _steps(just_now, now)[now[:, 1].argmin(), 1]
        if drop < -_RISE:
            return Trend.RISING
        if drop > _FALL:
            return Trend.SINKING
        travel = np.linalg.norm(_steps(self._recent[0][1], now), axis=-1).max()
        return Trend.STIRRING if travel > _STIR else Trend.SETTLED


def _steps(before: Points, after: Points) -> Points:
    seen = np.minimum(before[:, 3:], after[:, 3:]) >= kp.SEEN
    return np.where(seen, after[:, :2] - before[:, :2], 0)
