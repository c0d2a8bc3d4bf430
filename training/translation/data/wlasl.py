"""WLASL: `index.csv` with videos, or with MediaPipe Hands' `clips.npz` of (frames, 2, 21, 3)."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import Utterance
from training.common.index_tables import read_table
from training.translation.data.clip import Clip, Footage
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


def read_videos(folder: Path) -> list[Clip]:
    """`ID.mp4` for each row. A video whose signer is unknown is for training."""
    return [
        Clip(
            row["video_id"],
            row["signer_id"],
            "train" if row["split"] == "unknown" else row["split"],
            (row["gloss"].upper(),),
            source=Footage(folder / f"{row['video_id']}.mp4"),
        )
        for row in read_table(folder / "index.csv", ["video_id", "gloss", "signer_id", "split"])
    ]


def subset(folder: Path, name: str) -> set[str]:
    """The glosses of the rows marked in a column, such as `in_300`."""
    rows = read_table(folder / "index.csv", ["gloss", name])
    return {row["gloss"].upper() for row in rows if row[name] == "1"}


def _utterance(detected: NDArray[np.float32]) -> Utterance:
    points = (detected - _SHOULDERS) * np.array([_ASPECT, 1, _ASPECT], np.float32) / _SHOULDER_WIDTH
    return Utterance(left_then_right(points, detected[:, :, 0, 0] != -1))
