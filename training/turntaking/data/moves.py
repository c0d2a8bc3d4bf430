"""Ways to reshape a piece of movement, (frames, 137, 4) in body units."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import between

_ARMS = np.r_[kp.ELBOWS, 15:23, kp.LEFT_HAND, kp.RIGHT_HAND]
_EASING_FRAMES = 5


def at(move: Points, positions: NDArray[Any]) -> Points:
    """The poses at those frame numbers, which need not be whole."""
    before = np.clip(positions.astype(int), 0, len(move) - 1)
    after = np.minimum(before + 1, len(move) - 1)
    return between(move[before], move[after], (positions - before)[:, None, None])


def retimed(move: Points, frames: int) -> Points:
    return at(move, np.linspace(0, len(move) - 1, frames))


def path(start: Points, end: Points, frames: int) -> Points:
    """The frames on the straight way between two poses."""
    return between(start, end, np.linspace(0, 1, frames + 2)[1:-1, None, None])


def eased(origin: Points, move: Points) -> Points:
    """The move, starting from the pose `origin` instead of from its own first one."""
    count = min(_EASING_FRAMES, len(move))
    shares = np.arange(1, count + 1)[:, None, None] / (count + 1)
    return np.concatenate([between(origin, move[:count], shares), move[count:]])


def shifted(move: Points, offsets: NDArray[Any]) -> Points:
    """With each wrist, and its hand, moved by `offsets` (frames, side, x and y)."""
    move = move.copy()
    for side, hand in enumerate(kp.HANDS):
        move[:, np.r_[15 + side : 23 : 2, hand], :2] += offsets[:, side, None]
        move[:, kp.ELBOWS[side], :2] += offsets[:, side] / 4
    return move * (move[..., 3:] > 0)


def lowered(move: Points, by: NDArray[Any] | float, floor: float) -> Points:
    """With the wrists lower by so much (frames, side), but none below the depth `floor`."""
    depth = move[:, kp.WRISTS, 1]
    down = np.minimum(by, floor - depth)
    return shifted(move, np.dstack([np.zeros_like(down), down]))


def rerouted(move: Points, first: Points, last: Points) -> Points:
    """A rise or a fall with its own timing, but between those places (side, x and y)."""
    depth = kp.wrist_depth(move)
    progress = np.clip((depth - depth[0]) / (depth[-1] - depth[0] or 1), 0, 1)
    wanted = first + progress[:, None, None] * (last - first)
    return shifted(move, wanted - move[:, kp.WRISTS, :2])


def still(pose: Points, frames: int, rng: Generator) -> Points:
    """A pose that sways a little."""
    knots = np.vstack([np.zeros((1, 2)), rng.normal(0, 0.012, (frames // 20 + 2, 2))])
    sway = [np.interp(np.arange(frames) / 20, range(len(knots)), axis) for axis in knots.T]
    move = np.repeat(pose[None], frames, 0)
    move[:, _ARMS, :2] += np.transpose(sway)[:, None] * (pose[_ARMS, 3:] > 0)
    return move
