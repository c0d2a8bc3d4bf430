"""A right hand as joint angles. Lengths are in palms, along the thumb's side, the fingers and the
way that the palm faces."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[np.float64]
Shape = Array  # (..., 12): four knuckles' angles, four middle joints', the spread, the thumb's tip

_KNUCKLES = np.array([[0.3, 0.97, 0], [0.07, 1, 0], [-0.14, 0.94, 0], [-0.33, 0.83, 0]])
_BONES = np.array([[0.42, 0.25, 0.21], [0.46, 0.29, 0.22], [0.42, 0.27, 0.21], [0.33, 0.21, 0.19]])
_FAN = np.array([0.25, 0.0, -0.22, -0.5])  # each finger's angle in a spread hand
_THUMB_BASE, _THUMB_LENGTH = np.array([0.26, 0.2, 0.08]), 0.95
_JITTER = np.array([*[0.16] * 8, 0.2, 0.09, 0.09, 0.09])

# The angles of the knuckle and of the middle joint: straight, curved, hooked, bent, round, fisted.
_FINGER = {
    "s": (0.1, 0.08),
    "c": (0.4, 0.65),
    "h": (0.2, 1.35),
    "b": (1.15, 0.2),
    "r": (0.8, 0.95),
    "f": (1.35, 1.7),
}
_THUMB = {
    "out": (0.98, 0.72, 0.12),
    "beside": (0.47, 1.0, 0.18),
    "across": (0.03, 0.72, 0.42),
    "tucked": (-0.02, 0.66, 0.22),
    "opposed": (0.36, 0.68, 0.78),
}
# How common each shape is, its fingers from the index on, their spread, and where its thumb is.
# A number there is the finger whose tip the thumb touches.
_SHAPES: list[tuple[float, str, float, str | int]] = [
    (9, "ssss", 0, "out"),
    (6, "ssss", 0, "beside"),
    (2, "ssss", 0, "tucked"),
    (8, "ssss", 1, "out"),
    (2, "ssss", 1, "tucked"),
    (4, "bbbb", 0, "out"),
    (2, "bbbb", 0, "opposed"),
    (5, "bbbb", 0, 1),
    (4, "cccc", 0, "opposed"),
    (4, "cccc", 1, "out"),
    (2, "hhhh", 1, "opposed"),
    (1, "hhhh", 0, "tucked"),
    (3, "rrrr", 0, 1),
    (7, "ffff", 0, "across"),
    (4, "ffff", 0, "beside"),
    (4, "ffff", 0, "out"),
    (11, "sfff", 0, "across"),
    (3, "sfff", 0, "out"),
    (1, "srrr", 0, 1),
    (3, "hfff", 0, "across"),
    (1, "hfff", 0, "opposed"),
    (2, "bfff", 0, "opposed"),
    (3, "rfff", 0, 0),
    (4, "ssff", 0, "across"),
    (4, "ssff", 1, "across"),
    (1, "ssff", -1, "across"),
    (2, "ssff", 1, "out"),
    (2, "hhff", 1, "across"),
    (1, "bbff", 0, 1),
    (2, "sbff", 0.5, "beside"),
    (1, "sssr", 1, 3),
    (3, "rsss", 1, 0),
    (2, "sbss", 1, "out"),
    (1, "srss", 1, 1),
    (2, "fffs", 0.5, "across"),
    (2, "fffs", 1, "out"),
    (1, "sffs", 1, "out"),
]
_SHARES = np.array([shape[0] for shape in _SHAPES]) / sum(shape[0] for shape in _SHAPES)


def points_of(shapes: Shape) -> Array:
    """(T, 21, 3) in MediaPipe's order, from (T, 12)."""
    knuckle, middle = shapes[:, :4], shapes[:, 4:8]
    bends = np.stack([knuckle, knuckle + middle, knuckle + 1.6 * middle], -1)  # (T, 4, 3)
    fan = (shapes[:, 8:9] * _FAN)[..., None]  # (T, 4, 1)
    along = np.cos(bends)
    directions = np.stack([along * np.sin(fan), along * np.cos(fan), np.sin(bends)], -1)
    bones = np.pad(directions * _BONES[..., None], ((0, 0), (0, 0), (1, 0), (0, 0)))
    fingers = _KNUCKLES[:, None] + bones.cumsum(2)  # (T, 4, 4, 3)
    wrist = np.zeros((len(shapes), 1, 3))
    return np.concatenate([wrist, _thumb(shapes[:, 9:]), fingers.reshape(-1, 16, 3)], 1)


def _thumb(tips: Array) -> Array:
    """(T, 4, 3). It bows outward by what its length has to spare."""
    reach = tips - _THUMB_BASE
    spare = np.sqrt((_THUMB_LENGTH**2 - (reach**2).sum(1, keepdims=True)).clip(min=0.01))
    along, bow = np.array([[0, 0.42, 0.75, 1], [0, 0.4, 0.3, 0]])[..., None]
    return _THUMB_BASE + along * reach[:, None] + bow * (spare * (0.85, 0, 0.3))[:, None]


def shape_of(fingers: str, spread: float, thumb: str | int) -> Shape:
    angles = np.array([_FINGER[finger] for finger in fingers]).T.ravel()
    shape = np.array([*angles, spread, 0, 0, 0])
    shape[9:] = (
        _THUMB[thumb] if isinstance(thumb, str) else points_of(shape[None])[0, 8 + 4 * thumb]
    )
    return shape


def any_shape(rng: Generator) -> Shape:
    return shape_of(*_SHAPES[rng.choice(len(_SHAPES), p=_SHARES)][1:])


def personal_difference(rng: Generator) -> Shape:
    """What one signer's way of making a shape adds to it. Their fingers tend to go together."""
    difference = rng.normal(0, _JITTER)
    difference[:8] += rng.normal(0.03, 0.15, 2).repeat(4)
    return difference


RELAXED = (shape_of("cccc", 0.4, "beside") + shape_of("ssss", 0.4, "out")) / 2
