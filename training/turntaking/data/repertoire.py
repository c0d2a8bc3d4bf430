"""Real movement to compose from: rises, signs and falls, and stretches of continuous signing."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.perception.depths import REST_DEPTH
from training.common.include import read_include
from training.common.index_tables import read_table
from training.common.tracked_videos import TrackedClip, tracked_clips
from training.turntaking.data.annotations import runs
from training.turntaking.data.dialogues import DialogueCorpus
from training.turntaking.data.motion import on_grid
from training.turntaking.data.unlabelled import joined

_MOVE_FRAMES = 14  # the longest rise or fall
_CONTINUOUS_FRAME_STEP = 2  # every other frame shows the wrists' way, and takes less time to track
_STRETCH_FRAMES = RATE_HZ  # the least
_EDGE_FRAMES = 6  # of a stretch, in which the hands still rise or already fall


@dataclass(frozen=True, eq=False)
class Phrase:
    """One clip's phases in body units, each (frames, 137, 4). Its last frame is at rest."""

    rise: Points
    sign: Points
    fall: Points


@dataclass(frozen=True, eq=False)
class Repertoire:
    phrases: list[Phrase]
    recordings: list[Points]  # of continuous signing, whole
    stretches: list[Points]  # the parts of those in which the hands stay up


def read_repertoire(corpus: DialogueCorpus, split: str, cache: Path, workers: int) -> Repertoire:
    """The continuous recordings are few, so they all go to the training split."""
    phrases = [
        p for clip in _single_signs(corpus, split, cache, workers) if (p := cut_phrase(clip))
    ]
    if not phrases:
        raise InputError(
            f"{corpus.compose_from}: no {split} video goes from rest to a sign and back"
        )
    recordings = []
    if corpus.continuous_from and split == "train":
        recordings = list(_recordings(corpus.continuous_from, cache, workers))
    return Repertoire(phrases, recordings, [s for each in recordings for s in _stretches(each)])


def _single_signs(
    corpus: DialogueCorpus, split: str, cache: Path, workers: int
) -> Iterator[TrackedClip]:
    if folder := corpus.compose_from:
        rows = read_table(folder / "index.csv", ["video_id", "split"])
        names = [row["video_id"] for row in rows if row["split"].lower() == split]
        yield from tracked_clips([folder / f"{name}.mp4" for name in names], cache, workers)
    if corpus.include_from:
        yield from (
            clip for row, clip in read_include(corpus.include_from) if row["split"] == split
        )


def _recordings(folder: Path, cache: Path, workers: int) -> Iterator[Points]:
    rows = read_table(folder / "index.csv", ["file", "recording"])
    videos = [folder / "videos" / row["file"] for row in rows]
    clips = zip(rows, tracked_clips(videos, cache, workers, _CONTINUOUS_FRAME_STEP), strict=True)
    for _, group in groupby(clips, lambda pair: pair[0]["recording"]):
        if sentences := [body for _, clip in group if len(body := _in_body_units(clip))]:
            yield joined(sentences)


def _stretches(recording: Points) -> Iterator[Points]:
    for start, end in runs(kp.wrist_depth(recording) < REST_DEPTH):
        stretch = recording[start + _EDGE_FRAMES : max(0, end - _EDGE_FRAMES)]
        if len(stretch) >= _STRETCH_FRAMES:
            yield stretch


def _in_body_units(clip: TrackedClip) -> Points:
    """At 30 Hz, without the frames that show nobody."""
    points = on_grid(zip(clip.times, clip.points, strict=True)).astype(np.float32)
    body = kp.in_body_units(points, clip.size[0] / clip.size[1])
    body = body[body[:, kp.SHOULDERS[0], 3] > 0]
    if len(body):
        _smooth_body(body)
    return body


def cut_phrase(clip: TrackedClip) -> Phrase | None:
    body = _in_body_units(clip)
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
    if len(rise) < 2 or kp.wrist_depth(fall[-1]) < REST_DEPTH + 0.05:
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
