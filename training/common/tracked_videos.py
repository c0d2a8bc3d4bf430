"""Videos through our tracker, once: the result is cached."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from tqdm import tqdm

from sign_translation.common.atomic import draft_of
from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.partner import nearest
from sign_turntaking.perception.tracking.tracker import Tracker
from sign_turntaking.recordings.video import TimedImages, read_frames, read_video
from training.common.code_version import code_version
from training.common.hashes import file_hash


@dataclass(frozen=True, eq=False)
class TrackedClip:
    """The nearest person of a video."""

    times: np.typing.NDArray[np.float64]
    points: Points  # (T, 137, 4)
    size: tuple[int, int]

    @classmethod
    def load(cls, file: Path) -> "TrackedClip":
        with np.load(file) as arrays:
            width, height = arrays["size"].tolist()
            return cls(arrays["times"], arrays["points"], (width, height))


def fresh_tracker() -> Tracker:
    """This process's tracker, having forgotten its last video."""
    tracker = _tracker()
    tracker.reset()
    return tracker


def read_footage(path: Path) -> TimedImages:
    return read_frames(path) if path.is_dir() else read_video(path)


def tracked_clips(videos: Sequence[Path], folder: Path, workers: int) -> Iterator[TrackedClip]:
    return map(TrackedClip.load, tracked_files(videos, folder, workers))


def tracked_files(videos: Sequence[Path], folder: Path, workers: int) -> list[Path]:
    """Each video's file in the cache. A video may also be a folder of frames."""
    for video in videos:
        if not video.exists():
            raise InputError(f"{video}: no such video")
    version = code_version(__name__)
    files = [folder / f"{file_hash(video)}-{version}.npz" for video in videos]
    missing = {file: video for file, video in zip(files, videos, strict=True) if not file.exists()}
    work_off(_track, list(missing.items()), workers, "tracking")
    return files


def work_off(work: Callable[[Any], None], videos: list[Any], workers: int, title: str) -> None:
    """Call `work` on each, in so many processes."""

    def wait(results: Iterator[None]) -> None:
        list(tqdm(results, title, len(videos), unit="video", disable=None if videos else True))

    if min(workers, len(videos)) <= 1:
        wait(map(work, videos))
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"))
    try:
        wait(pool.map(work, videos))
    finally:
        pool.shutdown(cancel_futures=True)


def _track(job: tuple[Path, Path]) -> None:
    file, video = job
    tracker = fresh_tracker()
    frames = [tracker.process(t, image) for t, image in read_footage(video)]
    points = [signer.points if (signer := nearest(f)) else kp.no_points() for f in frames]
    with draft_of(file) as draft:
        np.savez(draft, times=[frame.t for frame in frames], points=points, size=frames[0].size)


@cache
def _tracker() -> Tracker:
    cv2.setNumThreads(1)  # each process has one core
    return Tracker(TrackerSettings(face=True, threads=1))
