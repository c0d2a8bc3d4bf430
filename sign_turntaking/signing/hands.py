"""Hands as 21 points (..., 21, 3) in shoulder widths, with z toward the signer's back."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float32]

KNUCKLES = [5, 9, 13, 17]
# Of an adult's hand, for each finger from the wrist to the tip. The thumb comes first.
BONE_LENGTHS = np.array(
    [
        [0.095, 0.100, 0.082, 0.066],
        [0.255, 0.112, 0.066, 0.058],
        [0.248, 0.124, 0.074, 0.061],
        [0.236, 0.114, 0.069, 0.058],
        [0.226, 0.090, 0.054, 0.051],
    ],
    np.float32,
)
PALM_LENGTH = float(BONE_LENGTHS[1:, 0].mean())

_MOST_BENT_BACK = np.radians([180, 70, 70, 70, 70])[:, None]  # beyond it, a finger is curled


def length(vectors: Array) -> Array:
    return np.sqrt((vectors * vectors).sum(-1, keepdims=True))


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors), 1e-6)


def bones_of(hands: Array) -> Array:
    """(..., 5, 4, 3): each finger's bones, from the wrist outward."""
    joints = (hands[..., 1:, :] - hands[..., :1, :]).reshape(*hands.shape[:-2], 5, 4, 3)
    return np.diff(joints, axis=-2, prepend=np.float32(0))


def from_bones(wrists: Array, bones: Array) -> Array:
    """`wrists` is (..., 1, 3)."""
    joints = bones.cumsum(-2).reshape(*bones.shape[:-3], 20, 3)
    return np.concatenate([wrists, wrists + joints], -2).astype(np.float32)


def palm_length(hands: Array) -> Array:
    """(...,)"""
    return length(hands[..., KNUCKLES, :] - hands[..., :1, :]).mean((-2, -1))


def other_hand(hands: Array) -> Array:
    """The mirror image, on the other side of the body."""
    return hands * np.array([-1, 1, 1], np.float32)


def turned(hands: Array, turn: ArrayLike) -> Array:
    """About the wrist, by a rotation vector (..., 3) in radians."""
    wrists = hands[..., :1, :]
    return (wrists + (hands - wrists) @ _rotation(np.asarray(turn))).astype(np.float32)


def between(first: Array, second: Array, share: ArrayLike) -> Array:
    """Right hands that are `share` (...,) of the way from `first` to `second`.

    The palm turns and the fingers bend, whereas straight lines would flatten the hand on its way.
    """
    share = np.asarray(share, np.float32)[..., None, None]
    ends = np.stack(np.broadcast_arrays(first, second))
    axes = _palm_axes(ends)  # (2, ..., 3, 3)
    joints = _as_angles(bones_of(ends) @ axes.swapaxes(-1, -2)[..., None, :, :])
    bones = _from_angles(joints[0] + share[..., None] * (joints[1] - joints[0]))
    turn = _rotation_vector(axes[0].swapaxes(-1, -2) @ axes[1])
    palm = axes[0] @ _rotation(share[..., 0] * turn)
    wrists = first[..., :1, :] + share * (second - first)[..., :1, :]
    return from_bones(wrists, bones @ palm[..., None, :, :])


def curl(hands: Array) -> Array:
    """(...,): how far the fingers lie before a right hand's palm. A left hand gives below 0."""
    out = _palm_axes(hands)[..., 1:2, :]
    return ((hands - hands[..., :1, :]) * out).sum(-1).mean(-1) / (palm_length(hands) + 1e-6)


def _palm_axes(hands: Array) -> Array:
    """Rows: along the palm, out of a right palm, and toward its thumb."""
    along = unit(hands[..., 9, :] - hands[..., 0, :])
    out = unit(_cross(along, hands[..., 17, :] - hands[..., 5, :]))
    return np.stack([along, out, _cross(out, along)], -2)


def _cross(first: Array, second: Array) -> Array:
    """Many times quicker than NumPy's on small arrays."""
    after, last = [1, 2, 0], [2, 0, 1]
    return first[..., after] * second[..., last] - first[..., last] * second[..., after]


def _as_angles(bones: Array) -> Array:
    """Bones in the palm's axes, as their bend, spread and length."""
    along, out, across = np.moveaxis(bones, -1, 0)
    bend = (np.arctan2(out, along) + _MOST_BENT_BACK) % (2 * np.pi) - _MOST_BENT_BACK
    return np.stack([bend, np.arctan2(across, np.hypot(along, out)), length(bones)[..., 0]], -1)


def _from_angles(joints: Array) -> Array:
    bend, spread, size = np.moveaxis(joints, -1, 0)
    flat = size * np.cos(spread)
    return np.stack([flat * np.cos(bend), flat * np.sin(bend), size * np.sin(spread)], -1)


def _rotation(turn: Array) -> Array:
    """Rodrigues' formula, for points that are rows."""
    angle = length(turn)[..., None]
    skew = _cross(unit(turn)[..., None, :], np.eye(3, dtype=np.float32))
    return np.eye(3) + np.sin(angle) * skew + (1 - np.cos(angle)) * (skew @ skew)


def _rotation_vector(rotation: Array) -> Array:
    twisted = rotation - rotation.swapaxes(-1, -2)
    axis = twisted[..., [1, 2, 0], [2, 0, 1]]
    cosine = np.trace(rotation, axis1=-2, axis2=-1)[..., None] - 1
    return unit(axis) * np.arctan2(length(axis), cosine)


def _relaxed() -> Array:
    """A right hand that is held up with its palm to the viewer, and its wrist at the origin."""
    bends = [[20, 28, 30, 35], [0, 18, 38, 50], [0, 22, 46, 60], [0, 26, 52, 66], [0, 28, 54, 68]]
    spreads = [[48, 32, 20, 12], [14, 4, 2, 0], [0, 0, 0, 0], [-13, -3, -1, 0], [-27, -8, -4, 0]]
    joints = np.stack([np.radians(bends), np.radians(spreads), BONE_LENGTHS], -1)
    axes = np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]], np.float32)
    return from_bones(np.zeros((1, 3), np.float32), _from_angles(joints) @ axes)


RELAXED = _relaxed()
