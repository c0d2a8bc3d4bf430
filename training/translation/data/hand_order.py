"""Hands that come in the order of their detection, sorted into the signer's left and right."""

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import HandArray

_SIDE_X = 0.3  # where a hand tends to be, in shoulder widths from the middle


def left_then_right(
    points: NDArray[np.float32],
    found: NDArray[np.bool_],
    rightness: NDArray[np.float32] | None = None,
) -> HandArray:
    """From points (T, 2, 21, 3) in body units, and which of the two slots hold a hand.

    `rightness` (T, 2) is any further evidence that a hand is a right one, in shoulder widths.
    """
    hands = np.concatenate([points, np.ones_like(points[..., :1])], -1) * found[..., None, None]
    swapped = _swaps(
        points, found, np.zeros(found.shape, np.float32) if rightness is None else rightness
    )
    hands[swapped] = hands[swapped, ::-1]
    return hands.astype(np.float32)


def _swaps(
    points: NDArray[np.float32], found: NDArray[np.bool_], rightness: NDArray[np.float32]
) -> NDArray[np.bool_]:
    """The frames whose detection order is right, left: the cheapest path under Viterbi.

    A hand is cheap on its own side of the body, and near where that hand was a frame earlier.
    """
    frames = np.flatnonzero(found.any(1))
    swapped = np.zeros(len(found), bool)
    if not len(frames):
        return swapped
    orders = [[0, 1], [1, 0]]
    wrists = points[frames][:, :, [0, 9], :2].mean(2)[:, orders]  # (T, order, side, xy)
    seen = found[frames][:, orders]
    own_side = (np.abs(wrists[..., 0] - [_SIDE_X, -_SIDE_X]) * seen).sum(-1)
    own_side += (rightness * found)[frames][:, orders] @ [1, -1]
    moved = np.linalg.norm(wrists[1:, None] - wrists[:-1, :, None], axis=-1)  # (T, from, to, side)
    both, either = seen[1:, None] & seen[:-1, :, None], seen[1:, None] ^ seen[:-1, :, None]
    steps = (12 * moved * both + 2.5 * either).sum(-1)
    cost, choices = own_side[0], []
    for step, place in zip(steps, own_side[1:], strict=True):
        totals = cost[:, None] + step
        choices.append(totals.argmin(0))
        cost = totals.min(0) + place
    path = [int(cost.argmin())]
    for choice in reversed(choices):
        path.append(int(choice[path[-1]]))
    swapped[frames] = path[::-1]
    return swapped
