"""One person's own way of pausing, as they have shown it of late."""

import math
from collections import deque
from statistics import median_low

_LEAST_PAUSE_S = 0.15
_REMEMBERED_PAUSES = 5
_REMEMBERED_S = 60.0


class OwnPauses:
    def __init__(self) -> None:
        self._rests: deque[tuple[float, float]] = deque(maxlen=_REMEMBERED_PAUSES)
        self._fluent_at = -math.inf

    def note_rest(self, t: float, rested_s: float) -> None:
        """They have rested their hands for so long, and then signed on."""
        if rested_s >= _LEAST_PAUSE_S:
            self._rests.append((t, rested_s))

    def note_fluent_turn(self, t: float) -> None:
        self._fluent_at = t

    def usual_s(self, t: float) -> float:
        recent = [rested_s for at, rested_s in self._rests if t - at < _REMEMBERED_S]
        return median_low(recent or [0.0])

    def signs_fluently(self, t: float) -> bool:
        return t - self._fluent_at < _REMEMBERED_S
