"""The cache of a dialogue corpus: a folder per dialogue, whose points are memory-mapped."""

import json
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np

from sign_translation.common.atomic import atomic_write, write_json
from sign_translation.common.errors import InputError
from sign_turntaking.core.keypoints import FACE, Points
from sign_turntaking.core.process_pool import run_in_processes
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.recordings.elan import Span
from sign_turntaking.recordings.tiers import Side, Sides
from training.common.hashes import cache_key
from training.turntaking.data.annotations import frame_count, read_sides, runs
from training.turntaking.data.composed import composed_motion, monologues, track_videos
from training.turntaking.data.dialogues import Dialogue, DialogueCorpus, find_dialogues
from training.turntaking.data.motion import Motion, has_two_cameras, read_motion

_MONOLOGUES = "unlabelled monologues"  # they are cached and trained on as one more dialogue


@dataclass(frozen=True)
class Prepared:
    """One cached dialogue. It holds no arrays, so a corpus of any size costs no memory."""

    name: str
    folder: Path
    split: str
    frames: int
    aspects: tuple[float, float]
    participants: tuple[str, str]
    with_robot: bool

    @property
    def has_points(self) -> bool:
        return (self.folder / "points.npy").exists()

    @property
    def has_faces(self) -> bool:
        each_second = np.load(self.folder / "points.npy", mmap_mode="r")[:, ::RATE_HZ]
        return bool(each_second[:, :, FACE, 3].any())

    def points(self, start: int, end: int) -> Points:
        """(2, end - start, 137, 4). The map is let go at once, and its pages with it."""
        return np.load(self.folder / "points.npy", mmap_mode="r")[:, start:end].astype(np.float32)

    def sides(self) -> Sides:
        first, second = (
            Side(
                side["label"],
                side["participant"],
                *(tuple(Span(**span) for span in side[kind]) for kind in ("glosses", "sentences")),
            )
            for side in json.loads((self.folder / "sides.json").read_bytes())
        )
        return first, second


def prepare(
    corpus: DialogueCorpus, cache: Path, workers: int
) -> tuple[list[Prepared], dict[str, str]]:
    """Cache what is new or changed. Returns the dialogues, and why the others were skipped."""
    dialogues, skipped = find_dialogues(corpus)
    if corpus.continuous_from:
        dialogues.append(Dialogue(_MONOLOGUES, corpus.continuous_from, (), "train"))
    folders = {dialogue: cache / "dialogues" / _key(corpus, dialogue) for dialogue in dialogues}
    pending = [dialogue for dialogue in dialogues if not folders[dialogue].exists()]
    if corpus.compose_from:
        track_videos(pending, corpus, cache, workers)
    run_in_processes(partial(_cache_dialogue, corpus, cache), pending, workers, "preparing")
    prepared = []
    for dialogue, folder in folders.items():
        about = json.loads((folder / "about.json").read_bytes())
        if "skipped" in about:
            skipped[dialogue.name] = about["skipped"]
        else:
            about = {key: tuple(v) if isinstance(v, list) else v for key, v in about.items()}
            prepared.append(Prepared(dialogue.name, folder, dialogue.split, **about))
    if not prepared:
        name, cause = list(skipped.items())[-1]
        raise InputError(f"{corpus.folder}: no dialogue is usable; {name}: {cause}")
    return prepared, skipped


def _key(corpus: DialogueCorpus, dialogue: Dialogue) -> str:
    """It changes when a source file or a setting that the content depends on does."""
    files = [dialogue.annotations, *dialogue.keypoints]
    files += filter(None, [corpus.compose_from, corpus.include_from, corpus.continuous_from])
    files = [
        part for file in files for part in (sorted(file.iterdir()) if file.is_dir() else [file])
    ]
    states = [(f.name, f.exists() and (f.stat().st_size, f.stat().st_mtime_ns)) for f in files]
    composing = corpus.compose_from and (corpus.compose_from.name, dialogue.split)
    return f"{dialogue.name}-{cache_key(states, corpus.tiers, composing)}"


def _cache_dialogue(corpus: DialogueCorpus, cache: Path, dialogue: Dialogue) -> None:
    """A failure is cached too, since finding it may take reading a large file to its end."""
    with atomic_write(cache / "dialogues" / _key(corpus, dialogue)) as folder:
        try:
            sides, motion = _read(corpus, cache, dialogue)
        except InputError as error:
            write_json(folder / "about.json", {"skipped": str(error)})
            return
        write_json(folder / "sides.json", [asdict(side) for side in sides])
        about = {
            "frames": motion.points.shape[1] if motion else frame_count(sides),
            "aspects": motion.aspects if motion else (1.0, 1.0),
            "participants": [side.participant for side in sides],
            "with_robot": sides[1].label == "robot",
        }
        write_json(folder / "about.json", about)
        if motion:
            np.save(folder / "points.npy", motion.points)


def _read(corpus: DialogueCorpus, cache: Path, dialogue: Dialogue) -> tuple[Sides, Motion | None]:
    if dialogue.name == _MONOLOGUES:
        return monologues(corpus, cache)
    files = dialogue.keypoints
    alone = len(files) == 1 and not has_two_cameras(files[0])
    sides = read_sides(dialogue.annotations, corpus.tiers, alone=alone)
    if corpus.compose_from:
        return sides, composed_motion(dialogue, sides, corpus, cache)
    if not files:
        return sides, None
    with_robot = sides[1].label == "robot"
    motion = read_motion(files, robot=with_robot, origins_ms=dialogue.origins_ms())
    if not all(side.any() for side in motion.points[: 1 if with_robot else 2]):
        raise InputError("a signer is never seen in its keypoints")
    if motion.robot_active is not None and not sides[1].glosses:
        reports = runs(motion.robot_active)
        spans = tuple(Span(1000 * a // RATE_HZ, 1000 * b // RATE_HZ) for a, b in reports)
        sides = (sides[0], Side("robot", "", spans, spans))
    return sides, motion
