"""A judgement that does not flicker."""

from typing import Generic, TypeVar

T = TypeVar("T")


class Steady(Generic[T]):
    """It starts with the first value, and changes only once that has not come for `settle_s`."""

    def __init__(self) -> None:
        self._value: T | None = None
        self._agreed_at = 0.0

    def update(self, t: float, now: T, settle_s: float) -> T:
        if self._value in (None, now) or t - self._agreed_at >= settle_s:
            self._value, self._agreed_at = now, t
        assert self._value is not None
        return self._value
