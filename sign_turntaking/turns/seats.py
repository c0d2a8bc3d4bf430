"""Which two people are observed, and in which of the model's channels."""

import math

from sign_turntaking.core.keypoints import Frame, Hands, Signer
from sign_turntaking.perception.partner import SMALLEST, shoulder_width

_KEEPS_SEAT_S = 2.0  # for a signer who vanishes
_IDLE_S = 5.0  # a person who has not moved for so long makes room for one who signs


class Seats:
    """With two cameras, each camera's signer gets the seat of that number."""

    def __init__(self) -> None:
        self._seated: list[int | None] = [None, None]
        self._seen_at = [-math.inf, -math.inf]
        self._moved_at = [-math.inf, -math.inf]

    def update(self, frame: Frame) -> list[Signer | None]:
        # Two people who converse face each other, so neither need face the camera.
        waiting = [s for s in frame.signers if shoulder_width(s) >= SMALLEST]
        for person in sorted(waiting, key=shoulder_width, reverse=True):
            if person.id in self._seated:
                continue
            choices = (1, 0) if person.camera else (0, 1)
            free = [seat for seat in choices if self._is_free(seat, frame, person)]
            if free:
                self._seated[free[0]], self._seen_at[free[0]] = person.id, frame.t
        people = [frame.signer(signer_id) for signer_id in self._seated]
        for seat, seated in enumerate(people):
            if seated:
                self._seen_at[seat] = frame.t
                if seated.hands == Hands.MOVING:
                    self._moved_at[seat] = frame.t
        return people

    def _is_free(self, seat: int, frame: Frame, newcomer: Signer) -> bool:
        seated = frame.signer(self._seated[seat])
        if seated is None:
            return frame.t - self._seen_at[seat] > _KEEPS_SEAT_S
        idle = frame.t - self._moved_at[seat] > _IDLE_S and seated.hands != Hands.MOVING
        misplaced = newcomer.camera == seat and seated.camera != seat
        crowded = None not in self._seated
        return misplaced or (idle and crowded and newcomer.hands == Hands.MOVING)
