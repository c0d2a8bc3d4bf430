"""Composed dialogues as files in the DGS Corpus's layout, to try the whole path without it."""

import csv
import gzip
import json
from pathlib import Path

import numpy as np
from tqdm import tqdm

from sign_translation.common.errors import InputError
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import RATE_HZ, between
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from sign_turntaking.recordings.tiers import Sides
from training.turntaking.data import dgs, openpose
from training.turntaking.data.annotations import read_sides
from training.turntaking.data.composed import composed_motion, track_videos
from training.turntaking.data.dialogues import COMPOSED_NOTE, DialogueCorpus, find_dialogues
from training.turntaking.data.motion import Motion

_HEIGHT = 720


def write_corpus(
    folder: Path, corpus: DialogueCorpus, cache: Path, seconds: int, workers: int
) -> None:
    """With `splits.csv`, which keeps the split of the timing and of the videos."""
    if not corpus.compose_from:
        raise InputError("corpus.compose_from: name the videos to compose from")
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder}: is not empty; name a new folder")
    dialogues, _ = find_dialogues(corpus)
    track_videos(dialogues, corpus, cache, workers)
    for dialogue in tqdm(dialogues, "composing", unit="dialogue", disable=None):
        sides = read_sides(dialogue.annotations, corpus.tiers)
        motion = composed_motion(dialogue, sides, corpus, cache, seconds * RATE_HZ)
        write_dialogue(folder, dialogue.name, sides, motion)
    with (folder / "splits.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("transcript", "split"), *((d.name, d.split) for d in dialogues)]
        )


def write_dialogue(folder: Path, name: str, sides: Sides, motion: Motion) -> None:
    """The annotations are cut where the motion ends."""
    eaf, keypoints = (folder / layout.format(name=name) for layout in (dgs.ELAN, dgs.OPENPOSE))
    for path in (eaf, keypoints):
        path.parent.mkdir(parents=True, exist_ok=True)
    (folder / COMPOSED_NOTE).write_text(
        "These dialogues are composed. They are not the DGS Corpus.\n"
    )
    end_ms = motion.points.shape[1] * 1000 // RATE_HZ
    tiers = {}
    for label, side in zip("AB", sides, strict=True):
        hands: list[list[Span]] = [[], []]
        for span in (span for span in side.glosses if span.end_ms <= end_ms):
            hands[bool(hands[0]) and span.start_ms < hands[0][-1].end_ms].append(span)
        sentences = tuple(span for span in side.sentences if span.end_ms <= end_ms)
        tiers[f"Deutsche_Übersetzung_{label}"] = Tier(sentences, side.participant)
        for hand, spans in zip("rl", hands, strict=True):
            tiers[f"Lexem_Gebärde_{hand}_{label}"] = Tier(tuple(spans), side.participant)
    cameras = [
        {"id": name, "camera": camera, **_camera(points.astype(np.float32), aspect)}
        for camera, points, aspect in zip(
            openpose.SIGNER_CAMERAS, motion.points, motion.aspects, strict=True
        )
    ]
    keypoints.write_bytes(gzip.compress(json.dumps(cameras).encode(), compresslevel=1))
    write_elan(eaf, tiers)


def _camera(points: Points, aspect: float) -> dict[str, object]:
    width = round(_HEIGHT * aspect)
    positions = np.arange(0, len(points) - 1, RATE_HZ / openpose.RATE_HZ)
    before = np.minimum(positions.astype(int), len(points) - 2)
    resampled = between(points[before], points[before + 1], (positions - before)[:, None, None])
    parts = openpose.to_openpose(resampled * np.array([width, _HEIGHT, 1, 1], np.float32))
    flat = {
        name: part.astype(float).round(2).reshape(len(part), -1) for name, part in parts.items()
    }
    frames = {
        str(index): {"people": [{name: values[index].tolist() for name, values in flat.items()}]}
        for index in range(len(resampled))
    }
    return {"width": width, "height": _HEIGHT, "frames": frames}
