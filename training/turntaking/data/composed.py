"""Composed keypoints for both sides of an annotated dialogue."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sign_translation.common.errors import InputError
from sign_turntaking.recordings.tiers import Sides
from training.turntaking.data.annotations import ActivitySettings, activity, frame_count
from training.turntaking.data.composer import compose, filmed
from training.turntaking.data.dialogues import Dialogue
from training.turntaking.data.motion import Motion
from training.turntaking.data.repertoire import read_repertoire

_SCENE_FRAMES = 1800  # then the camera and the way of resting change

_repertoire = functools.cache(read_repertoire)


def track_videos(dialogues: Sequence[Dialogue], videos: Path, cache: Path, workers: int) -> None:
    """Fill the cache with the keypoints that composing these dialogues needs."""
    for split in sorted({dialogue.split for dialogue in dialogues} - {""}):
        read_repertoire(videos, split, cache / "tracked", workers)


def composed_motion(
    dialogue: Dialogue, sides: Sides, videos: Path, cache: Path, max_frames: int | None = None
) -> Motion:
    """The dialogue's timing with the movement of the videos of the same split."""
    if not dialogue.split:
        raise InputError("composing needs corpus.index with a split, to keep the videos apart too")
    phrases = _repertoire(videos, dialogue.split, cache / "tracked", 1)
    rng = np.random.default_rng(dialogue.seed)
    active = activity(sides, frame_count(sides), ActivitySettings())[:, :max_frames]
    aspects = rng.choice([1.0, 4 / 3, 16 / 9], 2).tolist()
    points = [
        np.concatenate(
            [
                filmed(compose(signer[start : start + _SCENE_FRAMES], phrases, rng), aspect, rng)
                for start in range(0, len(signer), _SCENE_FRAMES)
            ]
        )
        for signer, aspect in zip(active, aspects, strict=True)
    ]
    return Motion(np.stack(points), (aspects[0], aspects[1]))
