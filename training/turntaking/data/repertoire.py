"""Real rises, signs, falls and rests, cut from videos of single signs, to compose from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.perception.hand_state import REST_DEPTH
from training.common.index_tables import read_table
from training.common.tracked_videos import TrackedClip, tracked_clips
from training.turntaking.data.motion import on_grid

_MOVE_FRAMES = 14  # the longest rise or fall


@dataclass(frozen=True, eq=False)
class Phrase:
    """One clip's phases in body units, each (frames, 137, 4). Its last frame is at rest."""

    rise: Points
    sign: Points
    fall: Points


def read_repertoire(folder: Path, split: str, cache: Path, workers: int) -> list[Phrase]:
    """`folder` has an `index.csv` with each video's id and split, and the videos as ID.mp4."""
    rows = read_table(folder / "index.csv", ["video_id", "split"])
    videos = [folder / f"{row['video_id']}.mp4" for row in rows if row["split"].lower() == split]
    phrases = [p for clip in tracked_clips(videos, cache, workers) if (p := cut_phrase(clip))]
    if not phrases:
        raise InputError(f"{folder}: no {split} video goes from rest to a sign and back")
    return phrases


def cut_phrase(clip: TrackedClip) -> Phrase | None:
    points = on_grid(zip(clip.times, clip.points, strict=True)).astype(np.float32)
    body = kp.in_body_units(points, clip.size[0] / clip.size[1])
    body = body[body[:, kp.SHOULDERS[0], 3] > 0]
    if len(body):
        _smooth_body(body)
    depth = kp.wrist_depth(body)
    raised = np.flatnonzero(depth < REST_DEPTH)
    if len(raised) < 10 or raised[0] < 1 or raised[-1] > len(body) - 4:
        return None
    # The sign is what lies between the last frame of going up and the first of going down.
    start, end = raised[0], raised[-1]
    while start < end and depth[start] - depth[start + 1] > 0.02:
        start += 1
    while end > start and depth[end] - depth[end - 1] > 0.02:
        end -= 1
    if end - start < 6:
        return None
    rise = body[max(0, start - _MOVE_FRAMES, raised[0] - 4) : start]
    fall = body[end + 1 : raised[-1] + 8]
    if not len(rise) or kp.wrist_depth(fall[-1]) < REST_DEPTH + 0.05:
        return None
    return Phrase(rise, body[start : end + 1], fall)


def _smooth_body(body: Points) -> None:
    """Undo, in place, the steps of a body that the tracker measures only now and then."""
    for index in kp.WRISTS:
        path = body[:, index, :2]
        moved = np.r_[True, np.abs(np.diff(path, axis=0)).max(1) > 1e-3]
        fresh = np.flatnonzero(moved | np.roll(moved, -3))  # a step is spread over three frames
        for axis in path.T:
            axis[:] = np.interp(range(len(axis)), fresh, axis[fresh])
