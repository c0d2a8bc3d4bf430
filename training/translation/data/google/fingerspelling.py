"""ASL Fingerspelling: `train.csv`, and files of a thousand phrases with a row for each frame."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pyarrow import parquet

from sign_translation.inputs.utterance import HandArray
from training.common.index_tables import read_table
from training.translation.data.clip import Clip
from training.translation.data.google.phone import POSE_POINTS, as_seen_by_a_robot
from training.translation.data.google.shards import Shards

_POINTS = [f"pose_{index}" for index in POSE_POINTS] + [
    f"{side}_hand_{index}" for side in ("left", "right") for index in range(21)
]
_COLUMNS = [f"{axis}_{point}" for point in _POINTS for axis in "xyz"]
_BATCH_FRAMES = 10_000
_LEAST_FRAMES_PER_CHARACTER = 2  # in many clips the camera was stopped before anything was spelled


def read_clips(folder: Path, cache: Path) -> list[Clip]:
    """Each character is a gloss, but for spaces, which the hand does not show."""
    rows = read_table(folder / "train.csv", ["path", "sequence_id", "participant_id", "phrase"])
    files = dict.fromkeys(folder / row["path"] for row in rows)
    utterances = Shards(_read, cache).utterances([[file] for file in files])
    clips = []
    for row in rows:
        name, characters = row["sequence_id"], tuple("".join(row["phrase"].upper().split()))
        if 0 < _LEAST_FRAMES_PER_CHARACTER * len(characters) <= len(utterances.get(name, ())):
            clips.append(Clip(name, row["participant_id"], "", characters, (), utterances[name]))
    return clips


def _read(file: Path) -> Iterator[tuple[str, HandArray]]:
    for name, frames in groupby(_frames(file), lambda frame: frame[0]):
        points = np.stack([points for _, points in frames])  # (T, 45, 3)
        head, hands = np.split(points, [len(POSE_POINTS)], axis=1)
        yield str(name), as_seen_by_a_robot(head, hands.reshape(-1, 2, 21, 3))


def _frames(file: Path) -> Iterator[tuple[int, NDArray[np.float32]]]:
    """A phrase's frames stand together and in order."""
    with parquet.ParquetFile(file) as table:
        for batch in table.iter_batches(_BATCH_FRAMES, columns=["sequence_id", *_COLUMNS]):
            columns = [batch[name].to_numpy(zero_copy_only=False) for name in _COLUMNS]
            points = np.stack(columns, 1, dtype=np.float32).reshape(len(batch), -1, 3)
            yield from zip(batch["sequence_id"].to_pylist(), points, strict=True)
