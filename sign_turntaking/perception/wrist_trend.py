"""Where the wrists are heading, also while the hands count as resting."""

import math
from collections import deque
from enum import Enum, auto

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points

# In shoulder widths, within so many seconds:
_NOW_S, _RISE, _FALL = 0.1, 0.07, 0.03
_OF_LATE_S, _STIR = 0.3, 0.15

_Wrists = list[list[float]]  # (2, 4); for so few numbers, NumPy is slower


class Trend(Enum):
    SETTLED = auto()
    STIRRING = auto()
    SINKING = auto()
    RISING = auto()


class WristTrend:
    """Rising and sinking are of the higher wrist. A wrist that is only guessed does not count."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, _Wrists]] = deque()

    def update(self, t: float, body: Points) -> Trend:
        """`body` is in body units."""
        now = body[kp.WRISTS].tolist()
        self._recent.append((t, now))
        while len(self._recent) > 2 and t - self._recent[1][0] >= _OF_LATE_S:
            self._recent.popleft()
        _, just_now = min(self._recent, key=lambda each: abs(t - each[0] - _NOW_S))
        higher = int(now[1][1] < now[0][1])
        _, drop = _steps(just_now, now)[higher]
        if drop < -_RISE:
            return Trend.RISING
        if drop > _FALL:
            return Trend.SINKING
        travel = max(math.hypot(*step) for step in _steps(self._recent[0][1], now))
        return Trend.STIRRING if travel > _STIR else Trend.SETTLED


def _steps(before: _Wrists, after: _Wrists) -> list[tuple[float, float]]:
    return [
        (new[0] - old[0], new[1] - old[1]) if min(old[3], new[3]) >= kp.SEEN else (0.0, 0.0)
        for old, new in zip(before, after, strict=True)
    ]
