"""What the translation network sees of an utterance, in training and on the robot alike.

Hands are float32 (T, 2, 21, 4) at 30 Hz: the signer's left and right hand as x, y, z and
confidence, in shoulder widths from midway between the shoulders, with y down and the signer's
left at positive x. A missing hand has confidence 0.
"""

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from sign_translation.settings import Settings

HandArray = NDArray[np.float32]

_PARENTS = [0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19]
_PALM = [5, 9, 13, 17]
_LANDMARKS = [0, 4, 8, 9, 12, 20]  # the wrist, the middle knuckle and four fingertips
_MAX_BRIDGED_FRAMES = 8


class FeatureSpec(Settings):
    frame_step: int = Field(2, ge=1, le=8, description="Take every so many frames of the 30 Hz.")
    rest_depth: float = Field(1.15, gt=0, description="A wrist below this is not signing.")

    @property
    def size(self) -> int:
        return int(features(self, np.ones((1, 2, 21, 4), np.float32)).shape[1])


def signing_frames(spec: FeatureSpec, hands: HandArray) -> HandArray:
    """The frames with a raised hand, short losses bridged, as a right-handed signer makes them."""
    found = (hands[:, :, 0, 3] > 0) & (hands[:, :, 0, 1] < spec.rest_depth)
    hands = hands * found[..., None, None]
    for side in (0, 1):
        seen = np.flatnonzero(found[:, side])
        for gap in np.flatnonzero((np.diff(seen) > 1) & (np.diff(seen) <= _MAX_BRIDGED_FRAMES + 1)):
            start, end = seen[gap], seen[gap + 1]
            hands[start:end, side] = np.linspace(
                hands[start, side], hands[end, side], end - start, False
            )
    hands = hands[(hands[:, :, 0, 3] > 0).any(1)]
    left, right = _effort(hands)
    return mirrored(hands) if left > right else hands


def mirrored(hands: HandArray) -> HandArray:
    return hands[:, ::-1] * np.array([-1, 1, 1, 1], np.float32)


def features(spec: FeatureSpec, hands: HandArray) -> NDArray[np.float32]:
    """(T', size) from `signing_frames`: each hand's shape, place and movement."""
    hands = hands[:: spec.frame_step]
    found = hands[:, :, :1, 3:] > 0  # (T, 2, 1, 1)
    points = hands[..., :3]
    shape = points[:, :, 1:] - points[:, :, :1]
    palm = np.linalg.norm(points[:, :, _PALM] - points[:, :, :1], axis=-1).mean(-1)
    shape /= palm[..., None, None] + 1e-3
    bones = points[:, :, 1:] - points[:, :, _PARENTS]
    bones /= np.linalg.norm(bones, axis=-1, keepdims=True) + 1e-4
    place = points[:, :, _LANDMARKS, :2]
    steady = found[1:] & found[:-1]
    movement, reshaping = np.zeros_like(place), np.zeros_like(place[:, :, 1:])
    movement[1:] = np.diff(place, axis=0) * steady
    reshaping[1:] = np.diff(shape[:, :, np.array(_LANDMARKS[1:]) - 1, :2], axis=0) * steady
    apart = (place[:, 1] - place[:, 0]) * found.all(1)
    columns = [found, shape * found, bones * found, 2 * place * found, 8 * movement, 2 * reshaping]
    return np.concatenate(
        [column.reshape(len(hands), -1) for column in [*columns, 2 * apart]],
        axis=1,
        dtype=np.float32,
    )


def _effort(hands: HandArray) -> NDArray[np.float32]:
    """Per hand: the dominant one is higher, for longer, and moves more."""
    found = hands[:, :, 0, 3] > 0
    centre = hands[..., :2].mean(2)
    path = np.linalg.norm(np.diff(centre, axis=0), axis=-1) * (found[1:] & found[:-1])
    return ((1.3 - centre[..., 1]) * found).sum(0) + 8 * np.minimum(path, 0.1).sum(0)
