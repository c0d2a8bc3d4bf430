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
    wrists = body.take(kp.WRISTS, 1)  # (T, 2, 4)
    wrists = np.where(wrists[..., 3:] > 0, wrists, body.take(_HAND_WRISTS, 1))
    found = wrists[..., 3] > 0  # (T, 2)
    depths = np.where(found, np.minimum(wrists[..., 1], _LOWEST), _LOWEST)
    speeds = _velocity(wrists[..., 1], found)
    depth = np.minimum(depths[:, :1], depths[:, 1:])  # (T, 1)
    fall_speed = np.where(depths[:, :1] == depth, speeds[:, :1], speeds[:, 1:])
    below_marks = np.tanh((depth - _DEPTH_MARKS) / _MARK_WIDTH)  # (T, 5)
    in_view = body[:, kp.SHOULDERS[0], 3:] > 0
    seen = np.concatenate([depth, _FAST * np.tanh(fall_speed / _FAST), below_marks], 1) * in_view
    # The encoder's LayerNorm keeps the size of the others only beside something constant.
    constant = np.full(depth.shape, 2)
    return np.concatenate([seen, in_view, ~in_view, constant], 1, dtype=np.float32)


def head_posture(body: Points) -> NDArray[np.float32]:
    """(T, 2): how fast the nose moves sideways, and down."""
    nose = body[:, kp.NOSE]
    velocity = _velocity(nose[:, :2], nose[:, 3:] > 0)
    velocity[:, 0] = abs(velocity[:, 0])
    return np.tanh(velocity, dtype=np.float32)


def _velocity(places: Points, found: NDArray[np.bool_]) -> Points:
    """0 where a point was missing at either end."""
    now, then = slice(SPEED_FRAMES, None), slice(None, -SPEED_FRAMES)
    velocity = np.zeros(places.shape, places.dtype)
    velocity[now] = (places[now] - places[then]) * (found[now] & found[then])
    return velocity * np.float32(RATE_HZ / SPEED_FRAMES)
