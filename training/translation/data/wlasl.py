"""WLASL as MediaPipe Hands saw it: `index.csv`, and `clips.npz` of (frames, 2, 21, 3)."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import Utterance
from training.common.index_tables import read_table
from training.translation.data.clip import Clip
from training.translation.data.hand_order import left_then_right

# The clips have no body and no image size, but WLASL frames its signers much alike. These are the
# means over 192 of its training and validation videos; the spread is a tenth of a shoulder width.
_SHOULDERS = np.array([0.52, 0.52, 0.0], np.float32)
_SHOULDER_WIDTH = 0.40  # of the image's height
_ASPECT = 1.62


def read_clips(folder: Path) -> list[Clip]:
    rows = read_table(folder / "index.csv", ["video_id", "gloss", "signer_id", "split"])
    with np.load(folder / "clips.npz") as arrays:
        return [
            Clip(
                row["video_id"],
                row["signer_id"],
                row["split"],
                (row["gloss"].upper(),),
                source=_utterance(arrays[row["video_id"]].astype(np.float32)),
            )
            for row in rows
        ]


def subset(folder: Path, name: str) -> set[str]:
    """The glosses of the rows marked in a column, such as `in_300`."""
    rows = read_table(folder / "index.csv", ["gloss", name])
    return {row["gloss"].upper() for row in rows if row[name] == "1"}


def _utterance(detected: NDArray[np.float32]) -> Utterance:
    points = (detected - _SHOULDERS) * np.array([_ASPECT, 1, _ASPECT], np.float32) / _SHOULDER_WIDTH
    return Utterance(left_then_right(points, detected[:, :, 0, 0] != -1))
