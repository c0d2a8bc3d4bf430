"""Videos through our tracker, once: the result is cached."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from tqdm import tqdm

from sign_turntaking import keypoints as kp
from sign_turntaking.keypoints import Points
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.partner import nearest
from sign_turntaking.perception.tracker import Tracker
from sign_turntaking.recordings.video import read_video


@dataclass(frozen=True, eq=False)
class TrackedClip:
    """The nearest person of a short video."""

    times: np.typing.NDArray[np.float64]
    points: Points  # (T, 137, 4)
    size: tuple[int, int]


def fresh_tracker() -> Tracker:
    """This process's tracker, having forgotten its last video."""
    tracker = _tracker()
    tracker.reset()
    return tracker


def tracked_clips(videos: Sequence[Path], cache_folder: Path, workers: int) -> list[TrackedClip]:
    cache_folder.mkdir(parents=True, exist_ok=True)
    files = {
        v: cache_folder / f"{hashlib.sha256(v.read_bytes()).hexdigest()[:16]}.npz" for v in videos
    }
    missing = [video for video in videos if not files[video].exists()]
    if missing:
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            done = pool.map(partial(_cache_clip, files), missing)
            list(tqdm(done, "tracking", len(missing), unit="video", disable=None))
    clips = []
    for video in videos:
        with np.load(files[video]) as arrays:
            width, height = arrays["size"].tolist()
            clips.append(TrackedClip(arrays["times"], arrays["points"], (width, height)))
    return clips


def _cache_clip(files: dict[Path, Path], video: Path) -> None:
    tracker = fresh_tracker()
    frames = [tracker.process(t, image) for t, image in read_video(video)]
    points = [signer.points if (signer := nearest(f)) else kp.no_points() for f in frames]
    draft = files[video].with_suffix(".part.npz")
    np.savez(draft, times=[frame.t for frame in frames], points=points, size=frames[0].size)
    draft.replace(files[video])


@cache
def _tracker() -> Tracker:
    return Tracker(TrackerSettings(face=True, threads=1))
