"""WLASL as MediaPipe Hands saw it: `index.csv`, and `clips.npz` of (frames, 2, 21, 3)."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sign_translation.features import HandArray
from training.corpora.clips import Clip
from training.corpora.tables import read_table

# The clips have no body and no image size, but WLASL frames its signers much alike. These are the
# means over 192 of its training and validation videos; the spread is a tenth of a shoulder width.
_SHOULDERS = np.array([0.52, 0.52, 0.0], np.float32)
_SHOULDER_WIDTH = 0.40  # of the image's height
_ASPECT = 1.62
_SIDE_X = 0.3  # where a hand tends to be, in shoulder widths from the middle


def read_clips(folder: Path) -> list[Clip]:
    rows = read_table(folder / "index.csv", ["video_id", "gloss", "signer_id", "split"])
    with np.load(folder / "clips.npz") as arrays:
        return [
            Clip(
                row["video_id"],
                row["signer_id"],
                row["split"],
                (row["gloss"].upper(),),
                _hands(arrays[row["video_id"]].astype(np.float32)),
            )
            for row in rows
        ]


def subset(folder: Path, name: str) -> set[str]:
    """The glosses of the rows marked in a column, such as `in_300`."""
    rows = read_table(folder / "index.csv", ["gloss", name])
    return {row["gloss"].upper() for row in rows if row[name] == "1"}


def _hands(detected: NDArray[np.float32]) -> HandArray:
    found = detected[:, :, 0, 0] != -1
    points = (detected - _SHOULDERS) * np.array([_ASPECT, 1, _ASPECT], np.float32) / _SHOULDER_WIDTH
    hands = np.concatenate([points, np.ones_like(points[..., :1])], -1) * found[..., None, None]
    swapped = _swaps(points, found)
    hands[swapped] = hands[swapped, ::-1]
    return hands


def _swaps(points: NDArray[np.float32], found: NDArray[np.bool_]) -> NDArray[np.bool_]:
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
