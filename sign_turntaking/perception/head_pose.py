"""Where a head points in one frame, and how far that measurement can be trusted."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import HeadPose, Joints, Signer

# A mean head's `kp.HEAD` points as x, y and how far forward, in distances between the ears.
_MEAN_HEAD = np.array(
    [
        (0, 0.06, 0.7),  # the nose
        (0.13, -0.15, 0.4), (0.23, -0.15, 0.39), (0.32, -0.15, 0.36),  # the left eye
        (-0.13, -0.15, 0.4), (-0.23, -0.15, 0.39), (-0.32, -0.15, 0.36),
        (0.5, 0, 0), (-0.5, 0, 0),  # the ears
        (0.17, 0.33, 0.48), (-0.17, 0.33, 0.48),  # the corners of the mouth
    ]
)  # fmt: skip
_HEAD_IN_FACE = kp.FACE.start + np.array(kp.HEAD_IN_FACE)
_UNKNOWNS = 3  # of the fit, and so the points that it needs
_BOTH_HANDS = slice(kp.LEFT_HAND.start, kp.RIGHT_HAND.stop)
_HAND_REACH = 0.25  # of the head's width, around each of a hand's points

# A rotation's error, in radians, is the sum of these.
_BLUR_PX = 6.0  # over the head's width, squared: the points of a small head waver
_ERROR_UNDER_A_HAND = math.radians(8)  # times the share that is covered
_ERROR_UNDER_ANYTHING_ELSE = math.radians(200)
_EXPRESSION = 0.04  # the share of a face that blinking and mouthing change


class HeadObservation(NamedTuple):
    yaw: float
    pitch: float
    error: float  # of either
    centre: complex  # in pixels
    width_px: float


def observe_head(signer: Signer) -> HeadObservation | None:
    """None unless the nose and two more points of the head are found. Without both ears, or where
    the tracker has measured no face, the angles are rough and the error is infinite."""
    in_face = signer.points.take(_HEAD_IN_FACE, 0).tolist()
    head = in_face if _has_nose_and_ears(in_face) else signer.joints[kp.HEAD]
    places = _in_pixels(head, signer.size)
    if head[kp.NOSE][3] <= 0 or len(places) < _UNKNOWNS:
        return None
    found = tuple(point[3] > 0 for point in head)
    scale, forward, centre = _fitting(found).dot(places).tolist()
    if abs(scale) < 1:
        return None
    under_hands = _share_under_hands(places, signer, abs(scale))
    turn = forward / scale
    from_points = HeadPose(math.atan(turn.real), math.atan(turn.imag), 0, under_hands)
    pose = signer.head or from_points
    if pose.covered == 1 or not _has_nose_and_ears(head):
        return HeadObservation(from_points.yaw, from_points.pitch, math.inf, centre, abs(scale))
    cover_error = _ERROR_UNDER_A_HAND if under_hands else _ERROR_UNDER_ANYTHING_ELSE
    error = (_BLUR_PX / abs(scale)) ** 2 + cover_error * max(pose.covered - _EXPRESSION, 0)
    return HeadObservation(pose.yaw, pose.pitch, error, centre, abs(scale))


@cache
def _fitting(found: tuple[bool, ...]) -> NDArray[np.complex128]:
    """Least squares for the mean head as a distant camera sees it, with places as complex numbers:
    place = scale * (x + iy) + forward * z + centre. `scale` holds the roll too."""
    x, y, z = _MEAN_HEAD[list(found)].T
    return np.linalg.pinv(np.column_stack([x + 1j * y, z, np.ones_like(z)]))


def _has_nose_and_ears(head: Joints) -> bool:
    left, right = kp.EARS
    return min(head[kp.NOSE][3], head[left][3], head[right][3]) > 0


def _share_under_hands(places: list[complex], signer: Signer, width_px: float) -> float:
    reach = _HAND_REACH * width_px
    lowest = (max(place.imag for place in places) + reach) / signer.size[1]
    raised = [point for point in signer.points[_BOTH_HANDS].tolist() if point[1] < lowest]
    if not (hands := _in_pixels(raised, signer.size)):
        return 0.0
    is_near = abs(np.subtract.outer(places, hands)) < reach
    return sum(is_near.any(1).tolist()) / len(places)


def _in_pixels(points: Joints, size: tuple[int, int]) -> list[complex]:
    """Those that are found."""
    width, height = size
    return [complex(x * width, y * height) for x, y, _, confidence in points if confidence > 0]
