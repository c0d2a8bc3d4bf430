"""Keypoints as the page draws them: whole numbers from between the shoulders, or null if unseen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Frame, Points
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.perception.partner import nearest
from sign_turntaking.signing.performance import Performance

Pose = list[list[int] | None]

_UNITS_A_SHOULDER_WIDTH = 400
_FRAME_STEP = 2  # the page fills in the frames between
_BODY = [kp.NOSE, *kp.EYES, *kp.SHOULDERS, *kp.ELBOWS, *kp.WRISTS]
_DRAWN = np.r_[_BODY, kp.LEFT_HAND, kp.RIGHT_HAND]
_LEAST_WIDTH = 0.02  # of the picture's height, between the shoulders


def of_visitor(frame: Frame, visitor: int | None = None) -> dict[str, Any] | None:
    """With the left, top, right and bottom of the camera's picture in the same units."""
    signer = frame.signer(visitor) or frame.partner or nearest(frame)
    if signer is None or not signer.points[kp.SHOULDERS, 3].all():
        return None
    points = signer.points * np.array([signer.aspect, 1, signer.aspect, 1], np.float32)
    for hand, wrist in zip(kp.HANDS, kp.WRISTS, strict=True):
        points[hand, 2] += points[wrist, 2] - points[hand.start, 2]  # it was from its own wrist
    corners = _from_shoulders(np.array([[0, 0, 0], [signer.aspect, 1, 0]]), points)
    return {"points": pose_of(points), "picture": corners[:, :2].ravel().tolist()}


def of_performance(performance: Performance) -> dict[str, Any]:
    frames = [pose_of(points) for points in performance.points[::_FRAME_STEP]]
    return {"frames": frames, "rate": RATE_HZ / _FRAME_STEP}


def pose_of(points: Points) -> Pose:
    """Of points (137, 4) whose x and y have the same unit."""
    places = _from_shoulders(points[_DRAWN, :3], points).tolist()
    return [place if seen else None for place, seen in zip(places, points[_DRAWN, 3], strict=True)]


def _from_shoulders(places: NDArray[Any], points: Points) -> NDArray[np.int_]:
    left, right = points[kp.SHOULDERS, :3]
    width = max(np.hypot(*(left - right)[:2]), _LEAST_WIDTH)
    in_widths = (places - (left + right) / 2) / width
    return np.asarray(np.round(in_widths * _UNITS_A_SHOULDER_WIDTH), int)
