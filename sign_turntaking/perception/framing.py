"""Whether the camera sees enough of a signer."""

import math
from collections import deque
from typing import NamedTuple

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Framing
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.perception.partner import faces_camera, near_enough, shoulder_width

# The room that signing needs, in shoulder widths from midway between the shoulders.
_ABOVE, _BELOW, _BESIDE = 0.85, 0.75, 0.8
_MAX_ROLL = math.radians(30)

_SETTLES_S = 0.5  # so that a robot does not nag
# Somebody stands who for so long moves by fewer shoulder widths, and grows by a smaller share.
_STANDS_S, _SWAY, _GROWTH = 0.8, 0.25, 0.06

_FINE = (Framing.NOBODY, Framing.READY)
_MISPLACED = (Framing.TOO_CLOSE, Framing.TOO_FAR, Framing.HANDS_CUT_OFF)


class _Place(NamedTuple):
    """Of the shoulders, in heights of the image."""

    t: float
    middle: tuple[float, float]
    width: float


class FramingJudge:
    """A fault must last before it is named. Whoever comes or goes passes through poor places, so
    only somebody who stands in one is told to move."""

    def __init__(self) -> None:
        self._framing = Framing.NOBODY
        self._agreed_at = self._poor_at = -math.inf
        self._poor_since = math.inf
        self._places: deque[_Place] = deque()  # the latest of those that were poor

    def update(
        self, frame: Frame, partner: Signer | None, *, too_dark: bool, hands_unreadable: bool
    ) -> Framing:
        """Of the partner, or else of the nearest person who faces the camera."""
        t, facing = frame.t, filter(faces_camera, frame.signers)
        signer = partner or max(facing, key=shoulder_width, default=None)
        now = Framing.TOO_DARK if too_dark else _framing_of(frame, signer)
        if hands_unreadable and now == Framing.READY:
            now = Framing.HANDS_UNREADABLE
        is_settled = t - self._agreed_at >= _SETTLES_S
        if now not in _FINE:
            self._note_fault(t, signer)
            is_settled &= t - self._poor_since >= _SETTLES_S
            is_settled &= now not in _MISPLACED or self._stands()
        if is_settled or now == self._framing:
            self._framing, self._agreed_at = now, t
        return self._framing

    def _note_fault(self, t: float, signer: Signer | None) -> None:
        """It outlasts a short break, since a person who is too far is often lost for a frame."""
        places = self._places
        if t - self._poor_at > _SETTLES_S:
            self._poor_since = t
            places.clear()
        self._poor_at = t
        if signer:
            x, y = kp.middle(signer.joints, kp.SHOULDERS)
            places.append(_Place(t, (x * signer.aspect, y), shoulder_width(signer)))
        while len(places) > 1 and t - places[1].t >= _STANDS_S:
            places.popleft()

    def _stands(self) -> bool:
        then, now = self._places[0], self._places[-1]
        has_walked = math.dist(then.middle, now.middle) > _SWAY * now.width
        has_neared = abs(now.width - then.width) > _GROWTH * now.width
        return now.t - then.t >= _STANDS_S and not (has_walked or has_neared)


def _framing_of(frame: Frame, signer: Signer | None) -> Framing:
    if signer is None:
        return Framing.NOT_UPRIGHT if any(map(_is_tilted, frame.signers)) else Framing.NOBODY
    return Framing.NOT_UPRIGHT if _is_tilted(signer) else _placement(signer)


def _is_tilted(signer: Signer) -> bool:
    (left_x, left_y, _, _), (right_x, right_y, _, _) = signer.shoulders
    if abs(math.atan2(left_y - right_y, (left_x - right_x) * signer.aspect)) <= _MAX_ROLL:
        return False  # the roll is never more than the shoulders' tilt
    return abs(float(kp.roll(signer.points, signer.aspect))) > _MAX_ROLL


def _placement(signer: Signer) -> Framing:
    width = shoulder_width(signer)
    if not near_enough(signer):
        return Framing.TOO_FAR
    if width * (_ABOVE + _BELOW) > 0.9 or 2 * _BESIDE * width > signer.aspect:
        return Framing.TOO_CLOSE
    x, y = kp.middle(signer.joints, kp.SHOULDERS)
    if (
        min(x, 1 - x) * signer.aspect < _BESIDE * width
        or not _ABOVE * width < y < 1 - _BELOW * width
    ):
        return Framing.HANDS_CUT_OFF
    return Framing.READY
