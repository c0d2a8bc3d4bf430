"""CopyCat's phrases as the recordings of a desk: `.pose` files with ELAN files beside them.

The hands are real. The still body and the rests between the phrases are synthetic. No frame depends
on a later one, so nothing in it gives the end of a turn away. Only the annotations look ahead.
"""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.perception.depths import REST_DEPTH
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from test.support import footage, pose_files
from training.common.index_tables import read_table
from training.common.result_tables import write_csv

Hands = NDArray[np.float32]  # (T, 2, 21, 2) in shoulder widths, and NaN where one is lost

SIZE = (1280, 720)
_SHOULDER_PIXELS, _ORIGIN = 210, (640, 250)
_TREMBLE_PIXELS = 0.2
_KEPT_FRAMES = 15  # for so long, a lost hand stays where it was last seen
_FALLING = 0.03  # shoulder widths a frame
_REST_FRAMES = (30, 60)  # between two clips, which begin and end at rest themselves
_PHRASES_PER_FILE = 20


class Phrase(NamedTuple):
    """Its moments are frames of the clip, found by rule from the higher wrist."""

    clip: str
    hands: Hands
    rises: int  # past the rest line, for the first time
    falls: int  # the last sign is over, and the wrist only falls from here on
    is_down: int  # past the rest line, for good


def phrases(split: str) -> list[Phrase]:
    folder = footage.data() / "copycat"
    rows = read_table(folder / "index.csv", ["clip", "split"])
    with np.load(folder / "clips.npz") as clips:
        found = (
            annotated(row["clip"], clips[row["clip"]].astype(np.float32))
            for row in rows
            if row["split"] == split
        )
        return [phrase for phrase in found if phrase]


def annotated(clip: str, hands: Hands) -> Phrase | None:
    """None unless the hands are seen to rise and to come down."""
    depth = median_filter(np.minimum(*map(_bridged, hands[:, :, 0, 1].T)), 5, mode="nearest")
    up = np.flatnonzero(depth < REST_DEPTH)
    if not len(up) or up[-1] == len(depth) - 1:
        return None
    falls = is_down = int(up[-1]) + 1
    while falls > up[0] + 2 and depth[falls] - depth[falls - 2] > 2 * _FALLING:
        falls -= 1
    return Phrase(clip, hands, int(up[0]), falls, is_down)


def filmed(phrase: Phrase, rest_frames: int) -> Points:
    """(T, 137, 4) as fractions of the picture. The clip's last frame is held as a rest."""
    hands = _kept(np.concatenate([phrase.hands, *[phrase.hands[-1:]] * rest_frames]))
    places = np.full((len(hands), kp.POINT_COUNT, 2), np.nan, np.float32)
    places[:, [kp.NOSE, *kp.SHOULDERS]] = (0, -0.6), (0.5, 0), (-0.5, 0)
    places[:, np.r_[kp.HANDS]] = hands.reshape(len(hands), -1, 2)
    places[:, kp.WRISTS] = hands[:, :, 0]
    found = np.isfinite(places[..., 0])
    rng = np.random.default_rng(zlib.crc32(phrase.clip.encode()))
    tremble = rng.normal(0, _TREMBLE_PIXELS, (found.sum(), 2))
    points = np.zeros((*found.shape, 4), np.float32)
    points[found, :2] = (places[found] * _SHOULDER_PIXELS + _ORIGIN + tremble) / SIZE
    points[found, 3] = 1
    return points


def write_corpus(folder: Path) -> None:
    """With `index.csv`, which keeps CopyCat's split by signer."""
    rng = np.random.default_rng(0)
    rows = []
    for split in ("train", "val", "test"):
        chosen = phrases(split)
        order = rng.permutation(len(chosen))
        for number, start in enumerate(range(0, len(order), _PHRASES_PER_FILE)):
            name = f"{split}_{number:02}"
            some = [chosen[index] for index in order[start : start + _PHRASES_PER_FILE]]
            _write_recording(folder / name, some, rng)
            rows.append({"transcript": name, "split": split})
    write_csv(folder / "index.csv", ["transcript", "split"], rows)


def _write_recording(path: Path, some: Sequence[Phrase], rng: np.random.Generator) -> None:
    parts = [filmed(phrase, int(rng.integers(*_REST_FRAMES))) for phrase in some]
    starts = np.cumsum([0, *map(len, parts)]).tolist()
    turns = tuple(
        Span(*(1000 * (start + frame) // RATE_HZ for frame in (phrase.rises, phrase.falls)))
        for start, phrase in zip(starts, some, strict=False)
    )
    write_elan(path.with_suffix(".eaf"), {"turn_A": Tier(turns)})
    pixels = np.concatenate(parts)[:, None] * np.array([*SIZE, 1, 1], np.float32)
    pose_files.save_openpose(path.with_suffix(".pose"), pixels, SIZE)


def _bridged(depths: NDArray[np.float32]) -> NDArray[np.float64]:
    """One wrist's, with lines across its gaps. Before and after it is seen, it is down."""
    seen = np.flatnonzero(np.isfinite(depths))
    down = 2 * REST_DEPTH
    if not len(seen):
        return np.full(len(depths), down)
    return np.interp(np.arange(len(depths)), seen, depths[seen], left=down, right=down)


def _kept(hands: Hands) -> Hands:
    """The set's old tracker loses a hand every few frames, which ours would follow."""
    frames = np.arange(len(hands))[:, None]
    last_seen = np.maximum.accumulate(np.where(np.isfinite(hands[:, :, 0, 0]), frames, 0))
    source = np.where(frames - last_seen <= _KEPT_FRAMES, last_seen, frames)
    return hands[source, [0, 1]]
