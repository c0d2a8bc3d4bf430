"""INCLUDE-50 as keypoints: Indian signs, each filmed from rest to rest."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from training.common.index_tables import read_table
from training.common.tracked_videos import TrackedClip

_SIZE, _RATE_HZ = (1920, 1080), 25


def read_include(folder: Path) -> Iterator[tuple[dict[str, str], TrackedClip]]:
    """Each row of `index.csv` with its clip of `clips.npz`: (frames, 67, 2), NaN where missing."""
    rows = read_table(folder / "index.csv", ["id", "label", "split"])
    with np.load(folder / "clips.npz") as clips:
        for row in rows:
            points = _in_our_layout(clips[row["id"]].astype(np.float32))
            yield row, TrackedClip(np.arange(len(points)) / _RATE_HZ, points, _SIZE)


def _in_our_layout(places: Points) -> Points:
    """The two hands come in no sure order, so each goes to the nearer wrist."""
    found = np.dstack([places, np.zeros_like(places[..., 0]), np.ones_like(places[..., 0])])
    found[np.isnan(places).any(-1)] = 0
    points = np.zeros((len(places), kp.POINT_COUNT, 4), np.float32)
    points[:, kp.BODY] = found[:, kp.BODY]
    for slot in kp.HANDS:
        hand = found[:, slot]  # (T, 21, 4)
        distances = np.linalg.norm(found[:, kp.WRISTS, :2] - hand[:, :1, :2], axis=-1)  # (T, 2)
        for side, part in enumerate(kp.HANDS):
            is_this_side = (distances.argmin(1) == side) & (hand[:, 0, 3] > 0)
            points[is_this_side, part] = hand[is_this_side]
    return points
