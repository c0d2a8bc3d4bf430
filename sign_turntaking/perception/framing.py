"""Whether the camera sees enough of a signer."""

import math
from statistics import fmean

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Framing
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.perception.partner import faces_camera, near_enough, shoulder_width

# The room that signing needs, in shoulder widths from midway between the shoulders.
_ABOVE, _BELOW, _BESIDE = 0.85, 0.75, 0.8
_MAX_ROLL = math.radians(30)


def framing_of(
    frame: Frame, partner: Signer | None, *, too_dark: bool, hands_unreadable: bool
) -> Framing:
    """Of the partner, or else of the nearest person who faces the camera."""
    if too_dark:
        return Framing.TOO_DARK
    signer = partner or max(filter(faces_camera, frame.signers), key=shoulder_width, default=None)
    if signer is None:
        return Framing.NOT_UPRIGHT if any(map(_is_tilted, frame.signers)) else Framing.NOBODY
    framing = Framing.NOT_UPRIGHT if _is_tilted(signer) else _placement(signer)
    return Framing.HANDS_UNREADABLE if hands_unreadable and framing == Framing.READY else framing


def _is_tilted(signer: Signer) -> bool:
    (left_x, left_y), (right_x, right_y) = signer.points[kp.SHOULDERS, :2].tolist()
    if abs(math.atan2(left_y - right_y, (left_x - right_x) * signer.aspect)) <= _MAX_ROLL:
        return False  # the roll is never more than the shoulders' tilt
    return abs(float(kp.roll(signer.points, signer.aspect))) > _MAX_ROLL


def _placement(signer: Signer) -> Framing:
    width = shoulder_width(signer)
    if not near_enough(signer):
        return Framing.TOO_FAR
    if width * (_ABOVE + _BELOW) > 0.9 or 2 * _BESIDE * width > signer.aspect:
        return Framing.TOO_CLOSE
    x, y = map(fmean, signer.points[kp.SHOULDERS, :2].T.tolist())
    if (
        min(x, 1 - x) * signer.aspect < _BESIDE * width
        or not _ABOVE * width < y < 1 - _BELOW * width
    ):
        return Framing.HANDS_CUT_OFF
    return Framing.READY
