"""Keypoints seldom say what shape their picture had, or in what unit their depth is."""

import numpy as np

from sign_turntaking.signing.hands import BONE_LENGTHS, Array, bones_of

_STRETCHES = np.geomspace(0.4, 2.5, 31)
_MOST_HANDS = 200
_ACROSS_PALM = 0.17  # from the index finger's knuckle to the little finger's


def stretch_of(hands: Array) -> Array:
    """The factors of x, y and z under which hands (N, 21, 3) have the most human proportions."""
    hands = hands[:: -(-len(hands) // _MOST_HANDS)]
    across = np.repeat(hands[:, 5:6] - hands[:, 17:18], 4, 1)  # the one bone that lies crosswise
    bones = np.concatenate([bones_of(hands).reshape(-1, 20, 3), across], 1)
    wanted = np.append(BONE_LENGTHS, [_ACROSS_PALM] * 4)
    factors = np.array([(x, 1, z) for x in _STRETCHES for z in _STRETCHES], np.float32)
    lengths = np.sqrt(bones**2 @ factors.T**2)  # (N, bones, factors)
    lengths *= wanted.sum() / np.maximum(lengths.sum(1, keepdims=True), 1e-6)
    return factors[abs(lengths - wanted[:, None]).mean((0, 1)).argmin()]
