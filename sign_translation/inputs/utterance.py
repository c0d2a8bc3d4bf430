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
Times = NDArray[np.float64]  # in seconds

RATE_HZ = 30
REST_DEPTH = 1.15  # a wrist below this is not signing
MIN_FRAMES = 4  # fewer frames of raised hands hold no sign
LIP_POINTS = 20
_MAX_BRIDGED_FRAMES = 8


@dataclass(frozen=True, eq=False)
class Utterance:
    hands: HandArray
    lips: NDArray[np.float32] | None = None  # (T, 20, 4), in OpenPose's order
    crops: tuple[tuple[Picture, ...], ...] = ()  # for each frame, where the model reads pictures
    stamps: Times | None = None  # (T,): of the images, where they are known

    def __len__(self) -> int:
        return len(self.hands)

    @property
    def times(self) -> Times:
        """Each frame's stamp or, without stamps, its time since the first frame."""
        return np.arange(len(self)) / RATE_HZ if self.stamps is None else self.stamps

    def at(self, frames: Frames) -> "Utterance":
        """The keypoints and times of those frames."""
        lips = None if self.lips is None else self.lips[frames]
        return Utterance(self.hands[frames], lips, stamps=self.times[frames])


def raised(utterance: Utterance, rest_depth: float) -> tuple[Utterance, Frames]:
    """The frames with a raised hand, as a right-handed signer makes them, and where they were.

    Apply it once: a second pass would take the rests that were cut out for losses, and bridge them.
    """
    wrists = utterance.hands[:, :, 0]  # (T, 2, 4)
    is_raised = (wrists[..., 3] > 0) & (wrists[..., 1] < rest_depth)  # (T, 2)
    hands = _bridged(utterance.hands * is_raised[..., None, None], is_raised)
    frames = np.flatnonzero((hands[:, :, 0, 3] > 0).any(1))
    return right_handed(replace(utterance, hands=hands).at(frames)), frames


def _bridged(hands: HandArray, found: NDArray[np.bool_]) -> HandArray:
    """Fills each short loss of a hand with a straight line, in place. `found` is (T, 2)."""
    for side in (0, 1):
        seen = np.flatnonzero(found[:, side])
        lost_frames = np.diff(seen) - 1
        for gap in np.flatnonzero((lost_frames > 0) & (lost_frames <= _MAX_BRIDGED_FRAMES)):
            start, end = seen[gap], seen[gap + 1]
            before, after = hands[start, side], hands[end, side]
            hands[start:end, side] = np.linspace(before, after, end - start, endpoint=False)
    return hands


def right_handed(utterance: Utterance) -> Utterance:
    """The dominant hand is higher, for longer, and moves more."""
    found = utterance.hands[:, :, 0, 3] > 0  # (T, 2)
    centres = utterance.hands[..., :2].mean(2)  # (T, 2, 2)
    heights = (1.3 - centres[..., 1]) * found
    steps = np.linalg.norm(np.diff(centres, axis=0), axis=-1) * (found[1:] & found[:-1])
    left, right = heights.sum(0) + 8 * np.minimum(steps, 0.1).sum(0)
    return replace(utterance, hands=mirrored(utterance.hands)) if left > right else utterance


def steadied(utterance: Utterance) -> Utterance:
    """Each point at the median of five frames, so that a tracker's brief jumps are gone."""
    neighbours = np.arange(-2, 3)[:, None] + np.arange(len(utterance))
    hands = utterance.hands[neighbours.clip(0, len(utterance) - 1)]  # (5, T, 2, 21, 4)
    hands = np.where(hands[..., :1, 3:] > 0, hands, utterance.hands)
    found = utterance.hands[..., :1, 3:] > 0
    return replace(utterance, hands=_median_of_five(hands) * found)


def _median_of_five(values: HandArray) -> HandArray:
    """Much quicker than sorting. It is the fifth, held between the middle two of the others."""
    a, b, c, d, e = values
    one = np.maximum(np.minimum(a, b), np.minimum(c, d))
    other = np.minimum(np.maximum(a, b), np.maximum(c, d))
    return e.clip(np.minimum(one, other), np.maximum(one, other))


def stretched(utterance: Utterance, frames: int) -> Utterance:
    return utterance.at(np.linspace(0, len(utterance) - 1, frames).round().astype(np.intp))


def mirrored(hands: HandArray) -> HandArray:
    return hands[..., ::-1, :, :] * np.array([-1, 1, 1, 1], np.float32)
