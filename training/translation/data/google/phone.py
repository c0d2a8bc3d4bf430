"""A hand that was filmed by a phone at arm's length, as a robot's camera would have seen it."""

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.features import KeypointSpec
from sign_translation.inputs.utterance import MIN_FRAMES, REST_DEPTH, HandArray, Utterance

POSE_POINTS = (0, 7, 8)  # the nose and the ears

_ASPECT = np.array(
    [0.75, 1, 0.75], np.float32
)  # the files state none; this gives faces their shape
# In shoulder widths, as a camera sees them from two metres:
_EARS_APART, _NOSE, _PALM_SIZE = 0.41, np.array([0, -0.58, 0], np.float32), 0.27
_KNUCKLES = [5, 9, 13, 17]
_REST = np.array([-0.3, REST_DEPTH - 0.05, 0], np.float32)
_RISE_FRAMES = 6


def as_seen_by_a_robot(head: NDArray[np.float32], hands: NDArray[np.float32]) -> HandArray:
    """From `POSE_POINTS` (T, 3, 3) and both hands (T, 2, 21, 3), with NaN for missing points.

    So near a lens, the face looks too large for the shoulders and the hand too large for the face.
    So places are measured from the face, and the hand is given its true size. The other hand holds
    the phone, and is left out. Without a face or a hand, the result has no frames.
    """
    found = np.isfinite(hands).all((2, 3))  # (T, 2)
    side, has_head = found.sum(0).argmax(), np.isfinite(head).all((1, 2))
    if found[:, side].sum() < MIN_FRAMES or not has_head.any():
        return np.zeros((0, 2, 21, 4), np.float32)
    nose, left_ear, right_ear = np.median(head[has_head], 0) * _ASPECT
    scale = _EARS_APART / max(1e-3, float(np.linalg.norm((left_ear - right_ear)[:2])))
    hand = hands[found[:, side], side] * _ASPECT  # (N, 21, 3)
    middle = hand[:, [0, *_KNUCKLES]].mean(1, keepdims=True)
    palm = np.median(np.linalg.norm(hand[:, _KNUCKLES] - hand[:, :1], axis=-1).max(1))
    place = _NOSE + (middle - nose) * (scale, scale, 0)
    result = np.zeros((len(hands), 2, 21, 4), np.float32)
    result[found[:, side], side, :, :3] = place + (hand - middle) * _PALM_SIZE / max(1e-3, palm)
    result[found[:, side], side, :, 3] = 1
    signing = KeypointSpec(weak_hand=False).signing(Utterance(result))[0].hands
    return _from_rest_to_rest(signing) if len(signing) else signing


def _from_rest_to_rest(hands: HandArray) -> HandArray:
    """The clips begin and end with the hand up, so a synthetic rise and fall are added."""

    def rise(to: HandArray) -> HandArray:
        lowered = to.copy()
        lowered[1, :, :3] += (_REST - to[1, 0, :3]) * (1, 1, 0)
        return np.linspace(lowered, to, _RISE_FRAMES, endpoint=False, dtype=np.float32)

    return np.concatenate([rise(hands[0]), hands, rise(hands[-1])[::-1]])
