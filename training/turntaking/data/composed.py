"""Composed keypoints for both sides of an annotated dialogue, and real monologues beside them."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_turntaking.core.keypoints import Points
from sign_turntaking.recordings.tiers import Sides
from training.turntaking.data.annotations import ActivitySettings, activity, frame_count
from training.turntaking.data.composer import compose
from training.turntaking.data.dialogues import Dialogue, DialogueCorpus
from training.turntaking.data.filming import filmed
from training.turntaking.data.motion import Motion
from training.turntaking.data.repertoire import read_repertoire
from training.turntaking.data.unlabelled import monologue_sides

_SCENE_FRAMES = 900  # then the camera and the signer's habits change
_ASPECTS = [1.0, 4 / 3, 16 / 9]

_repertoire = functools.cache(read_repertoire)


def track_videos(
    dialogues: Sequence[Dialogue], corpus: DialogueCorpus, cache: Path, workers: int
) -> None:
    """Fill the cache with the keypoints that composing these dialogues needs."""
    for split in sorted({dialogue.split for dialogue in dialogues} - {""}):
        read_repertoire(corpus, split, cache / "tracked", workers)


def composed_motion(
    dialogue: Dialogue,
    sides: Sides,
    corpus: DialogueCorpus,
    cache: Path,
    max_frames: int | None = None,
) -> Motion:
    """The dialogue's timing with the movement of the clips of the same split."""
    if not dialogue.split:
        raise InputError("composing needs corpus.index with a split, to keep the videos apart too")
    repertoire = _repertoire(corpus, dialogue.split, cache / "tracked", 1)
    rng = np.random.default_rng(dialogue.seed)
    active = activity(sides, frame_count(sides), ActivitySettings())[:, :max_frames]
    aspects = rng.choice(_ASPECTS, 2).tolist()
    points = [
        _filmed_scenes((compose(scene, repertoire, rng) for scene in _scenes(signer)), aspect, rng)
        for signer, aspect in zip(active, aspects, strict=True)
    ]
    return Motion(np.stack(points), (aspects[0], aspects[1]))


def monologues(corpus: DialogueCorpus, cache: Path) -> tuple[Sides, Motion]:
    """The training recordings of continuous signing as they are, one after another."""
    body = np.concatenate(_repertoire(corpus, "train", cache / "tracked", 1).recordings)
    aspect = _ASPECTS[1]
    points = _filmed_scenes(_scenes(body), aspect, np.random.default_rng(0))
    return monologue_sides(body), Motion(np.stack([points, 0 * points]), (aspect, aspect))


def _scenes(frames: NDArray[Any]) -> Iterator[NDArray[Any]]:
    return (frames[start : start + _SCENE_FRAMES] for start in range(0, len(frames), _SCENE_FRAMES))


def _filmed_scenes(
    scenes: Iterable[Points], aspect: float, rng: np.random.Generator
) -> np.typing.NDArray[np.float16]:
    return np.concatenate([filmed(scene, aspect, rng) for scene in scenes])
