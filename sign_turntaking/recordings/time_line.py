"""A recording's times: frame rates that can be believed, and a bag's frames in rising time."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

from sign_turntaking.core.events import Pictures
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.resampling import MAX_BRIDGE_S
from sign_turntaking.core.stamps import MAX_RATE_HZ, StampFilter

RESTART_GAP_S = 2 * MAX_BRIDGE_S  # too long to bridge, so that no sign is read across a restart
_CLOCK_JUMP_S = 60.0
_STAMPS = {"t", "start", "end"}


def is_possible_rate(fps: float) -> bool:
    return 0 < fps <= MAX_RATE_HZ


def wrong_rate(stated_fps: float) -> str:
    """What to say of a file that states an impossible rate, or with 0 none."""
    stated = f"{stated_fps:.0f} fps, which cannot be right" if stated_fps else "no frame rate"
    return f"states {stated}; give the true rate, as in --fps 30"


class TimeLine:
    """Stamps are kept until they start again or leap ahead. From there on they are shifted."""

    def __init__(self) -> None:
        self.stamps: StampFilter[tuple[Pictures | Frame, float]] = StampFilter()
        self.breaks = 0
        self._offset_s = 0.0
        self._last: tuple[float, float] | None = None  # a stamp, and when the bag logged it

    def push(self, item: Pictures | Frame, logged_s: float) -> list[Pictures | Frame]:
        passed = self.stamps.push(item.t, (item, logged_s))
        return [self._place(*entry, restarts=restarts) for entry, restarts in passed]

    def shifted(self, event: Any) -> Any:
        """An event of the present stretch, with each stamp in it shifted as the frames' are."""
        if isinstance(event, tuple):
            return tuple(map(self.shifted, event))
        if not (self._offset_s and is_dataclass(event)) or isinstance(event, type):
            return event
        values = {field.name: getattr(event, field.name) for field in fields(event)}
        stamps = {name: values.pop(name) + self._offset_s for name in values.keys() & _STAMPS}
        return replace(event, **stamps, **{name: self.shifted(v) for name, v in values.items()})

    def _place(
        self, item: Pictures | Frame, logged_s: float, *, restarts: bool
    ) -> Pictures | Frame:
        if self._last:
            step_s, waited_s = item.t - self._last[0], logged_s - self._last[1]
            if restarts or step_s - waited_s > _CLOCK_JUMP_S:
                self._offset_s += max(waited_s, RESTART_GAP_S) - step_s
                self.breaks += 1
        self._last = (item.t, logged_s)
        if not self.breaks:
            return item
        if isinstance(item, Frame):
            item = replace(item, epoch=item.epoch + self.breaks)
        return replace(item, t=item.t + self._offset_s)
