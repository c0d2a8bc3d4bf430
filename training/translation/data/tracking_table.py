"""A table of hand and nose positions in pixels, such as PHOENIX's tracking ground truth."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from sign_translation.common.errors import InputError
from training.common.index_tables import read_table
from training.translation.data.clip import Clip, Footage
from training.translation.data.identity import bare_name

POINT_COLUMNS = [f"{point}_{axis}" for point in ("nose", "left", "right") for axis in "xy"]
_OTHER_NAMES = {"video": "clip", "name": "clip"} | {p.replace("_", "-"): p for p in POINT_COLUMNS}


def with_tracking(clips: list[Clip], path: Path) -> list[Clip]:
    """The clips that the table has. It names them as the corpus does, or without their folder."""
    tracks: dict[str, list[list[float]]] = defaultdict(list)
    for row in read_table(path, ["clip", "frame", *POINT_COLUMNS], _OTHER_NAMES):
        try:
            numbers = [float(row[name].replace(",", ".")) for name in ("frame", *POINT_COLUMNS)]
            tracks[row["clip"]].append(np.asarray_chkfinite(numbers).tolist())
        except ValueError:
            raise InputError(f"{path}: {row['clip']}, frame {row['frame']}: not a number") from None
    named: dict[str, list[Clip]] = defaultdict(list)
    for clip in clips:
        for name in {clip.name.casefold(), bare_name(clip.name)}:
            named[name].append(clip)
    tracked = []
    for name, rows in tracks.items():
        found = named.get(name.casefold()) or named[bare_name(name)]
        if len(found) != 1 or not isinstance(source := found[0].source, Footage):
            raise InputError(f"{path}: the corpus has {len(found)} videos named {name}")
        table = np.array(sorted(rows), np.float32)
        if (np.diff(table[:, 0]) != 1).any():
            raise InputError(f"{path}: {name}: a frame is missing or stands twice")
        positions = table[:, 1:].reshape(-1, 3, 2)
        tracked.append(replace(found[0], source=replace(source, tracking=positions)))
    return tracked
