"""Files in the layouts of Google's two sets of ASL."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from training.common.index_tables import read_table
from training.common.result_tables import write_csv

_PARTS = {"pose": kp.BODY, "left_hand": kp.LEFT_HAND, "right_hand": kp.RIGHT_HAND}
_NAMES = [(part, n) for part, span in _PARTS.items() for n in range(span.stop - span.start)]


def write_isolated(popsign: Path, folder: Path) -> Path:
    """The real clips of `popsign`, without their faces."""
    folder.mkdir()
    index = []
    with np.load(popsign / "clips.npz") as clips:
        for row in read_table(popsign / "index.csv", ["id", "label", "signer_id"]):
            points = clips[row["id"]][:, : len(_NAMES)].astype(float)
            types, indexes = zip(*_NAMES * len(points), strict=True)
            frames = 20 + np.arange(len(points)).repeat(len(_NAMES))
            columns = {"frame": frames, "type": types, "landmark_index": indexes}
            columns |= dict(zip("xyz", points.reshape(-1, 3).T, strict=True))
            path = f"{row['id']}.parquet"
            parquet.write_table(pa.table(columns), folder / path)
            names = {"participant_id": row["signer_id"], "sequence_id": row["id"]}
            index.append({"path": path, **names, "sign": row["label"]})
    write_csv(folder / "train.csv", list(index[0]), index)
    return folder


def write_fingerspelling(
    folder: Path, phrases: Iterable[tuple[str, str, Sequence[Points]]]
) -> Path:
    """Each phrase comes after its participant, and before its points in a picture of 4:3."""
    (folder / "train_landmarks").mkdir(parents=True)
    path, index, tables = "train_landmarks/1.parquet", [], []
    for number, (participant, phrase, frames) in enumerate(phrases):
        found = np.stack(frames)[:, : len(_NAMES)]
        points = np.where(found[..., 3:] > 0, found[..., :3] * (16 / 9, 1, 1), np.nan)
        columns = {
            f"{axis}_{part}_{n}": points[:, point, column].astype(np.float32)
            for column, axis in enumerate("xyz")
            for point, (part, n) in enumerate(_NAMES)
        }
        counts = {"frame": np.arange(len(points)), "sequence_id": np.full(len(points), number)}
        tables.append(pa.table(columns | counts))
        names = {"sequence_id": number, "participant_id": participant}
        index.append({"path": path, "file_id": 1, **names, "phrase": phrase})
    parquet.write_table(pa.concat_tables(tables), folder / path)
    write_csv(folder / "train.csv", list(index[0]), index)
    return folder
