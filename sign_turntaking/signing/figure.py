"""The standard body, which faces the viewer. Its right hand is on the picture's left.

Lengths are in shoulder widths from midway between the shoulders, as `in_body_units` gives them.
"""

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.signing.hands import RELAXED, Array, length, other_hand, turned, unit

PICTURE_SIZE = 2.88
_ORIGIN = np.array([0.5, 0.427, 0.0], np.float32)  # as fractions of the picture

UPPER_ARM, FOREARM = 0.82, 0.74
# Of the left and the right wrist while they sign. The dominant hand is the one in front.
SIGNING_Z = np.array([-0.5, -0.65], np.float32)

_SHOULDERS = np.array([[0.5, 0, 0], [-0.5, 0, 0]], np.float32)
_ELBOWS_POINT = np.array([[0.35, 1, 0.12], [-0.35, 1, 0.12]], np.float32)  # out, down and back
_ROUGH_HAND = [17, 18, 19, 20, 21, 22]  # the body's own points for the hands
_IN_HAND = [17, 5, 4]  # the same: the little and the index finger's knuckle, and the thumb's tip
_HEAD_AND_HIPS = {  # by the numbers of a left point and of its mirror image
    (0, 0): (0.0, -0.57, -0.3),
    (1, 4): (0.05, -0.68, -0.24),
    (2, 5): (0.1, -0.68, -0.24),
    (3, 6): (0.15, -0.68, -0.22),
    (7, 8): (0.22, -0.62, 0.0),
    (9, 10): (0.07, -0.44, -0.24),
    (23, 24): (0.33, 1.55, 0.0),
}


def _trunk() -> Array:
    body = np.zeros((kp.BODY.stop, 3), np.float32)
    for (left, right), place in _HEAD_AND_HIPS.items():
        body[left] = place
        body[right] = other_hand(body[left])
    body[kp.SHOULDERS] = _SHOULDERS
    return body


def _resting_hands() -> Array:
    """Before the belly, with their backs to the viewer."""
    right = turned(turned(RELAXED, (0, 2.7, 0)), (0, 0, 2.2))
    right += np.array([-0.56, 1.25, -0.4], np.float32)
    return np.stack([other_hand(right), right])


_TRUNK = _trunk()
MOUTH = _TRUNK[[9, 10]].mean(0)
REST = _resting_hands()  # (2, 21, 3): the left and the right hand


def on_figure(hands: Array) -> Points:
    """Hands (T, 2, 21, 3) with a body, as (T, 137, 4) in fractions of a square picture.

    z is 0 at the shoulders, and negative toward the viewer. The face's 70 points are missing.
    """
    count = len(hands)
    body = np.repeat(_TRUNK[None], count, 0)
    body[:, kp.WRISTS] = hands[:, :, 0]
    body[:, kp.ELBOWS] = _elbows(hands[:, :, 0])
    body[:, _ROUGH_HAND] = hands[:, :, _IN_HAND].swapaxes(1, 2).reshape(count, 6, 3)
    places = np.concatenate([body, hands.reshape(count, 42, 3)], 1)
    points = np.zeros((count, kp.POINT_COUNT, 4), np.float32)
    points[:, : kp.FACE.start, :3] = places / PICTURE_SIZE + _ORIGIN
    points[:, : kp.FACE.start, 3] = 1
    return points


def _elbows(wrists: Array) -> Array:
    """Two-bone inverse kinematics. An arm that cannot reach its wrist is straight, and longer."""
    reach = wrists - _SHOULDERS
    distance = np.maximum(length(reach), 0.2)
    along = (distance**2 + UPPER_ARM**2 - FOREARM**2) / (2 * distance)
    aside = np.sqrt(np.maximum(UPPER_ARM**2 - along**2, 0))
    forward = unit(reach)
    outward = unit(_ELBOWS_POINT - (_ELBOWS_POINT * forward).sum(-1, keepdims=True) * forward)
    return _SHOULDERS + along * forward + aside * outward
