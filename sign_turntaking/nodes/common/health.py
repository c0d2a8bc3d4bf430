"""What a node has lately received and done, for its diagnostics."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from statistics import median

_WINDOW_S = 3.0


class Health:
    def __init__(self) -> None:
        self.received = self.skipped = 0
        self._started = time.monotonic()
        self._recent: deque[tuple[float, float, float]] = deque(maxlen=1000)  # when, stamp, cost
        self._fault = (-_WINDOW_S, "")

    @contextmanager
    def working(self, stamp: float) -> Iterator[None]:
        began = time.monotonic()
        self.received += 1
        try:
            yield
        finally:
            self._recent.append((began, stamp, time.monotonic() - began))

    def skip(self, cause: str) -> None:
        self.skipped += 1
        self._fault = (time.monotonic(), cause)

    @property
    def fault(self) -> str:
        """Why input was lately skipped, if it was."""
        return self._fault[1] if time.monotonic() - self._fault[0] < _WINDOW_S else ""

    @property
    def settled(self) -> bool:
        """Whether input has been coming for long enough to judge its rate."""
        return bool(self._recent) and time.monotonic() - self._recent[0][0] >= _WINDOW_S

    @property
    def rate_hz(self) -> float:
        return len(self._window()) / self._span_s()

    @property
    def busy_share(self) -> float:
        return sum(cost for *_, cost in self._window()) / self._span_s()

    @property
    def missing_share(self) -> float:
        """Of the frames that the stamps say were taken, the share that never got here."""
        stamps = [stamp for _, stamp, _ in self._window()]
        steps = sorted(b - a for a, b in pairwise(stamps) if 0 < b - a < _WINDOW_S)
        if not steps:
            return 0.0
        period = median(steps[: 1 + len(steps) // 2])
        return 1 - len(steps) / sum(max(1, int(step / period + 0.3)) for step in steps)

    def _span_s(self) -> float:
        return min(_WINDOW_S, max(time.monotonic() - self._started, 0.1))

    def _window(self) -> list[tuple[float, float, float]]:
        since = time.monotonic() - _WINDOW_S
        return [entry for entry in self._recent if entry[0] >= since]
