"""RWTH-BOSTON-104 as hand and nose positions, with each gloss's frames."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from sign_translation.inputs.utterance import Utterance
from training.common.index_tables import read_table
from training.translation.data.clip import Clip

_POINTS = [f"{point}-{axis}" for point in ("nose", "left", "right") for axis in "xy"]
# Rough figures for this camera, which only put the positions into the usual range.
_SHOULDER_WIDTH_PX = 70
_NOSE = np.array([0.0, -0.6])


def read_clips(folder: Path) -> list[Clip]:
    """Only training clips get their glosses' spans."""
    positions = defaultdict(list)
    for row in read_table(folder / "hands_condensed.csv", ["video", *_POINTS]):
        positions[row["video"]].append([float(row[name]) for name in _POINTS])
    clips = []
    for split in ("train", "test"):
        columns = ["video", "speaker", "word", "startframe", "endframe"]
        sentences = defaultdict(list)
        for row in read_table(folder / f"{split}_words.csv", columns):
            sentences[row["video"]].append(row)
        for video, rows in sentences.items():
            spans = tuple((int(row["startframe"]), int(row["endframe"]) + 1) for row in rows)
            clips.append(
                Clip(
                    video,
                    rows[0]["speaker"],
                    split,
                    tuple(row["word"] for row in rows),
                    source=_utterance(np.reshape(positions[video], (-1, 3, 2))),
                    spans=spans if split == "train" else (),
                )
            )
    return clips


def _utterance(points: np.typing.NDArray[np.float64]) -> Utterance:
    """All 21 points of a hand lie at its one known position."""
    hands = np.zeros((len(points), 2, 21, 4), np.float32)
    hands[..., :2] = (points[:, 1:, None] - points[:, :1, None]) / _SHOULDER_WIDTH_PX + _NOSE
    hands[..., 3] = 1
    return Utterance(hands)
