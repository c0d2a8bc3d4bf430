"""Thirty German signs: `index.csv`, and `clips.npz` of a face's x and y and one or two hands."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import Utterance
from training.common.index_tables import read_table
from training.translation.data.clip import Clip
from training.translation.data.hand_order import left_then_right

# The clips state no image size and have no body. These figures give their hands the proportions
# and the size of WLASL's.
_SCALE = np.array([16 / 9, 1, 0.5], np.float32) / 0.46
_FACE = np.array([0.0, -0.6, 0.0], np.float32)  # from midway between the shoulders


def read_clips(folder: Path) -> list[Clip]:
    rows = read_table(folder / "index.csv", ["clip", "gloss"])
    with np.load(folder / "clips.npz") as arrays:
        return [
            Clip(
                row["clip"], "", "", (row["gloss"].upper(),), source=_utterance(arrays[row["clip"]])
            )
            for row in rows
        ]


def _utterance(frames: NDArray[np.float16]) -> Utterance:
    face = np.append(np.nanmedian(frames[:, :2], 0), 0)
    detected = frames[:, 2:].reshape(-1, 2, 21, 3).astype(np.float32)
    found = np.isfinite(detected).all((2, 3))
    return Utterance(left_then_right(np.nan_to_num((detected - face) * _SCALE + _FACE), found))
