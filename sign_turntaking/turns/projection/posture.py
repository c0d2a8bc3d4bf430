"""A few numbers for how high the higher hand is, and how it and the head move.

They suit any tracker and either hand alike. On real conversation, a network that also sees the
other hand or the fingers learns the habits of its composed training data instead. Lengths are in
shoulder widths, and speeds in shoulder widths a second.
"""

import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import RATE_HZ

SPEED_FRAMES = 4  # over which a speed is measured

_HAND_WRISTS = [hand.start for hand in kp.HANDS]
_DEPTH_MARKS = np.array([0.0, 0.3, 0.55, 0.8, 1.05], np.float32)  # from the shoulders to the lap
_MARK_WIDTH = 0.15
_LOWEST = 1.4  # lower hands just hang
_FAST = 2.0  # greater speeds are flattened


def hand_posture(body: Points) -> NDArray[np.float32]:
    """(T, 10), from one signer's points (T, 137, 4) in body units."""
    wrists = body[:, kp.WRISTS]  # (T, 2, 4)
    wrists = np.where(wrists[..., 3:] > 0, wrists, body[:, _HAND_WRISTS])
    found = wrists[..., 3] > 0  # (T, 2)
    depths = np.where(found, np.minimum(wrists[..., 1], _LOWEST), _LOWEST)
    higher = depths.argmin(1)[:, None]
    depth = np.take_along_axis(depths, higher, 1)  # (T, 1)
    fall_speed = np.take_along_axis(_velocity(wrists[..., 1], found), higher, 1)
    below_marks = np.tanh((depth - _DEPTH_MARKS) / _MARK_WIDTH)  # (T, 5)
    in_view = body[:, kp.SHOULDERS[:1], 3] > 0
    seen = np.hstack([depth, _FAST * np.tanh(fall_speed / _FAST), below_marks]) * in_view
    # The encoder's LayerNorm keeps the size of the others only beside something constant.
    constant = np.full_like(depth, 2)
    return np.hstack([seen, in_view, ~in_view, constant], dtype=np.float32)


def head_posture(body: Points) -> NDArray[np.float32]:
    """(T, 2): how fast the nose moves sideways, and down."""
    nose = body[:, kp.NOSE]
    velocity = _velocity(nose[:, :2], nose[:, 3:] > 0)
    return np.tanh(np.c_[abs(velocity[:, 0]), velocity[:, 1]], dtype=np.float32)


def _velocity(places: Points, found: NDArray[np.bool_]) -> Points:
    """0 where a point was missing at either end."""
    now, then = slice(SPEED_FRAMES, None), slice(None, -SPEED_FRAMES)
    velocity = np.zeros_like(places)
    velocity[now] = (places[now] - places[then]) * (found[now] & found[then])
    return velocity * np.float32(RATE_HZ / SPEED_FRAMES)
