"""Footage to the vectors of its crops, cached. Flip and contrast act on the pictures."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args

import numpy as np
import torch

from sign_translation.common.atomic import atomic_write
from sign_translation.common.errors import InputError
from sign_translation.inputs.backbone import Backbone
from sign_translation.inputs.crops import Anchors, Part, Picture, PictureSpec, cut
from sign_turntaking.core.process_pool import run_in_processes
from sign_turntaking.core.resampling import RATE_HZ, nearest_frames
from sign_turntaking.perception.crops import anchors_of
from training.common.hashes import cache_key, file_hash
from training.common.tracked_videos import TrackedClip, read_footage, tracked_files
from training.translation.data.clip import Footage

PARTS = get_args(Part)  # all are cached, so that the body-part settings share the work
_CONTRAST = 1.5

Look = Callable[[Picture], Picture]
LOOKS: dict[str, Look] = {
    "plain": lambda crop: crop,
    "flipped": lambda crop: crop[:, ::-1],
    "contrast": lambda crop: np.clip(128 + _CONTRAST * (crop - 128.0), 0, 255).astype(np.uint8),
}


@dataclass(frozen=True)
class _Job:
    """All that is wanted of one video, which is then decoded once."""

    spec: PictureSpec
    tracked: Path | None
    files: dict[Footage, dict[str, Path]]  # by look
    device: str


def vector_files(
    wanted: Sequence[tuple[Footage, str]],
    spec: PictureSpec,
    cache_folder: Path,
    *,
    workers: int,
    device: str,
) -> list[Path]:
    """For each footage and look, a `.npy` file (T, 3 parts, size); T is 0 if nobody was seen."""
    spec = spec.model_copy(update={"parts": PARTS, "fusion": "product"})
    folder = Path(spec.backbone).expanduser()
    weights = [file_hash(file) for file in sorted(folder.glob("*.safetensors")) if spec.backbone]
    files = []
    missing: dict[Path, dict[Footage, dict[str, Path]]] = defaultdict(lambda: defaultdict(dict))
    for footage, look in wanted:
        if not footage.path.exists():
            raise InputError(f"{footage.path}: no such video")
        tracking = None if footage.tracking is None else footage.tracking.tobytes()
        about = spec, weights, file_hash(footage.path), footage.start_s, footage.end_s, tracking
        files.append(cache_folder / "pictures" / f"{cache_key(about, look)}.npy")
        if not files[-1].exists():
            missing[footage.path][footage][look] = files[-1]
    if missing:
        backbone(spec.backbone, "cpu")  # so that a wrong name fails at once
    videos = [video for video, each in missing.items() if any(f.tracking is None for f in each)]
    tracked = dict(zip(videos, tracked_files(videos, cache_folder / "clips", workers), strict=True))
    jobs = [_Job(spec, tracked.get(video), dict(each), device) for video, each in missing.items()]
    run_in_processes(_encode, jobs, workers, "encoding crops")
    return files


@cache
def backbone(name: str, device: str) -> Backbone:
    return Backbone.fetch(name).to(device)


@contextmanager
def _one_thread() -> Iterator[None]:
    """Each worker has one core. A single worker is the process that trains afterwards."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@_one_thread()
def _encode(job: _Job) -> None:
    for footage, frames in crops_of(job.spec, list(job.files), job.tracked):
        for look, file in job.files[footage].items():
            vectors: Any = np.zeros((0, len(PARTS), 0))
            if frames:
                shown = [[LOOKS[look](crop) for crop in crops] for crops in frames]
                flat = backbone(job.spec.backbone, job.device).vectors(shown)
                vectors = flat.reshape(len(frames), len(PARTS), -1)
            with atomic_write(file) as temporary:
                np.save(temporary, vectors.astype(np.float16))


def crops_of(
    spec: PictureSpec, parts: list[Footage], tracked_file: Path | None
) -> Iterator[tuple[Footage, list[tuple[Picture, ...]]]]:
    """Each of these parts of one video, with its crops at the model's rate."""
    tracked = TrackedClip.load(tracked_file) if tracked_file else None
    open_parts: dict[Footage, dict[float, tuple[Picture, ...]]] = {part: {} for part in parts}
    counts = dict.fromkeys(parts, 0)

    def finish(part: Footage) -> tuple[Footage, list[tuple[Picture, ...]]]:
        if part.tracking is not None and len(part.tracking) != counts[part]:
            raise InputError(
                f"{part.path}: has {counts[part]} frames, but {len(part.tracking)} are tracked"
            )
        crops = open_parts.pop(part)
        times = list(crops)
        ticks: Any = (
            np.arange(times[0], times[-1] + 1e-6, spec.frame_step / RATE_HZ) if times else []
        )
        return part, [crops[times[index]] for index in nearest_frames(times, ticks)]

    for index, (t, picture) in enumerate(read_footage(parts[0].path)):
        for part in [part for part in open_parts if part.start_s <= t]:
            if t >= part.end_s:
                yield finish(part)
                continue
            anchors = None
            if part.tracking is not None:
                nose, left, right = part.tracking[min(counts[part], len(part.tracking) - 1)]
                anchors = Anchors(nose, (left, right))
            elif tracked:
                anchors = anchors_of(tracked.points[index], tracked.size)
            counts[part] += 1
            if anchors:
                open_parts[part][t] = cut(spec, picture, anchors)
    yield from map(finish, list(open_parts))
