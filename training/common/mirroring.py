"""A signer's keypoints as a mirror shows them."""

import numpy as np

from sign_turntaking.core.keypoints import FACE, LEFT_HAND, RIGHT_HAND, Points

_BODY_MIRROR = [0, 4, 5, 6, 1, 2, 3, *(i + (1 if i % 2 else -1) for i in range(7, 25))]
_FACE_MIRROR = [
    *range(16, -1, -1), *range(26, 16, -1), *range(27, 31), *range(35, 30, -1),
    45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40,
    *range(54, 47, -1), *range(59, 54, -1), *range(64, 59, -1), 67, 66, 65, 69, 68,
]  # fmt: skip
_MIRROR = np.r_[_BODY_MIRROR, RIGHT_HAND, LEFT_HAND, FACE.start + np.array(_FACE_MIRROR)]


def mirrored(points: Points) -> Points:
    """The points (..., 137, 4) of the same movement made with the other hand."""
    result = points[..., _MIRROR, :]
    result[..., 0] = np.where(result[..., 3] > 0, 1 - result[..., 0], 0)
    return result
