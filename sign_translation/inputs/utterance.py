"""One utterance as the translator takes it, in training and on the robot alike.

Points are x, y, z and confidence at 30 Hz, in shoulder widths from midway between the shoulders,
with y down and the signer's left at positive x. A missing point has confidence 0.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.crops import Picture

HandArray = NDArray[np.float32]  # (T, 2, 21, 4): the signer's left and right hand
Frames = NDArray[np.intp]

MIN_FRAMES = 4  # fewer frames of raised hands hold no sign
LIP_POINTS = 20
_MAX_BRIDGED_FRAMES = 8


@dataclass(frozen=True, eq=False)
class Utterance:
    hands: HandArray
    lips: NDArray[np.float32] | None = None  # (T, 20, 4), in OpenPose's order
    crops: tuple[tuple[Picture, ...], ...] = ()  # for each frame, where the model reads pictures

    def __len__(self) -> int:
        return len(self.hands)

    def at(self, frames: Frames) -> "Utterance":
        """The keypoints of those frames."""
        return Utterance(self.hands[frames], None if self.lips is None else self.lips[frames])


def raised(utterance: Utterance, rest_depth: float) -> tuple[Utterance, Frames]:
    """The frames with a raised hand, short losses bridged, and where those frames were."""
    found = (utterance.hands[:, :, 0, 3] > 0) & (utterance.hands[:, :, 0, 1] < rest_depth)
    hands = utterance.hands * found[..., None, None]
    for side in (0, 1):
        seen = np.flatnonzero(found[:, side])
        for gap in np.flatnonzero((np.diff(seen) > 1) & (np.diff(seen) <= _MAX_BRIDGED_FRAMES + 1)):
            start, end = seen[gap], seen[gap + 1]
            hands[start:end, side] = np.linspace(
                hands[start, side], hands[end, side], end - start, False
            )
    frames = np.flatnonzero((hands[:, :, 0, 3] > 0).any(1))
    return right_handed(replace(utterance, hands=hands).at(frames)), frames


def right_handed(utterance: Utterance) -> Utterance:
    """The dominant hand is higher, for longer, and moves more."""
    found = utterance.hands[:, :, 0, 3] > 0
    centre = utterance.hands[..., :2].mean(2)
    path = np.linalg.norm(np.diff(centre, axis=0), axis=-1) * (found[1:] & found[:-1])
    left, right = ((1.3 - centre[..., 1]) * found).sum(0) + 8 * np.minimum(path, 0.1).sum(0)
    return replace(utterance, hands=mirrored(utterance.hands)) if left > right else utterance


def stretched(utterance: Utterance, frames: int) -> Utterance:
    return utterance.at(np.linspace(0, len(utterance) - 1, frames).round().astype(np.intp))


def mirrored(hands: HandArray) -> HandArray:
    return hands[..., ::-1, :, :] * np.array([-1, 1, 1, 1], np.float32)
