"""Isolated Sign Language Recognition: `train.csv`, and a file for each clip with a row for each
point of each frame."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pyarrow import parquet

from sign_translation.inputs.utterance import HandArray
from training.common.index_tables import read_table
from training.translation.data.clip import Clip
from training.translation.data.google.phone import POSE_POINTS, as_seen_by_a_robot
from training.translation.data.google.shards import Shards

_CLIPS_PER_SHARD = 1000
_PART_SIZES = {"pose": 33, "left_hand": 21, "right_hand": 21}
# Its labels have no spaces.
_WORDS = {
    "callonphone": "call",
    "frenchfries": "french fries",
    "glasswindow": "window",
    "haveto": "have to",
    "hesheit": "he she it",
    "icecream": "ice cream",
    "minemy": "my",
    "thankyou": "thank you",
    "weus": "we",
}


def read_clips(folder: Path, cache: Path) -> list[Clip]:
    rows = read_table(folder / "train.csv", ["path", "participant_id", "sequence_id", "sign"])
    files = [folder / row["path"] for row in rows]
    groups = [files[i : i + _CLIPS_PER_SHARD] for i in range(0, len(files), _CLIPS_PER_SHARD)]
    utterances = Shards(_read, cache).utterances(groups)
    return [
        Clip(
            row["sequence_id"], row["participant_id"], "", _glosses(row), (), utterances[file.stem]
        )
        for row, file in zip(rows, files, strict=True)
    ]


def _glosses(row: dict[str, str]) -> tuple[str, ...]:
    return (_WORDS.get(row["sign"], row["sign"]).upper(),)


def _read(file: Path) -> Iterator[tuple[str, HandArray]]:
    columns = ["frame", "type", "landmark_index", "x", "y", "z"]
    table = parquet.read_table(file, columns=columns, filters=[("type", "!=", "face")])
    frames, types, indexes, *places = (table[name].to_numpy() for name in columns)
    frames = frames - frames.min()
    parts = {}
    for name, size in _PART_SIZES.items():
        own = types == name
        parts[name] = np.full((frames.max() + 1, size, 3), np.nan, np.float32)
        parts[name][frames[own], indexes[own]] = np.stack(places, 1)[own]
    hands = np.stack([parts["left_hand"], parts["right_hand"]], 1)
    yield file.stem, as_seen_by_a_robot(parts["pose"][:, POSE_POINTS], hands)
