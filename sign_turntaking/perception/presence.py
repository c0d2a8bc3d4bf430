"""When the partner arrives and leaves, told steadily enough for a dialogue to begin and end on."""

import math

from sign_turntaking.core.keypoints import Frame

_ARRIVAL_S = 0.5
_DEPARTURE_S = 2.0  # for less, they have only turned away or been hidden


class Presence:
    def __init__(self) -> None:
        self.partner: int | None = None
        self._chosen: int | None = None  # the partner of the latest frames
        self._chosen_at = -math.inf

    def update(self, frame: Frame) -> int | None:
        chosen = frame.partner.id if frame.partner else None
        if chosen != self._chosen:
            self._chosen, self._chosen_at = chosen, frame.t
        if frame.t - self._chosen_at >= (_DEPARTURE_S if chosen is None else _ARRIVAL_S):
            self.partner = chosen
        return self.partner
