"""Videos through our tracker, once: the result is cached."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from sign_translation.common.atomic import atomic_write
from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Frame, Points
from sign_turntaking.core.process_pool import run_in_processes
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.partner import nearest
from sign_turntaking.perception.tracking.tracker import Tracker
from sign_turntaking.recordings.sources import open_recording, video_files
from sign_turntaking.recordings.video import TimedImages, read_video
from training.common.hashes import cache_key, file_hash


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


def read_frames(folder: Path) -> TimedImages:
    """A folder of numbered pictures, taken to be 25 a second as PHOENIX's are."""
    files = [f for f in folder.glob("[!.]*") if f.suffix.lower() in (".png", ".jpg", ".jpeg")]
    if not files:
        raise InputError(f"{folder}: has no PNG or JPEG frames")
    files.sort(key=lambda file: ([int(n) for n in re.findall(r"\d+", file.stem)], file.name))
    for index, file in enumerate(files):
        yield index / 25, next(read_video(file))[1]


def tracked_clips(
    videos: Sequence[Path], folder: Path, workers: int, frame_step: int = 1
) -> Iterator[TrackedClip]:
    return map(TrackedClip.load, tracked_files(videos, folder, workers, frame_step))


def tracked_files(
    videos: Sequence[Path], folder: Path, workers: int, frame_step: int = 1
) -> list[Path]:
    """Each video's file in the cache. A video may also be a folder of frames, or keypoints."""
    for video in videos:
        if not video.exists():
            raise InputError(f"{video}: no such video")
    files = [folder / f"{cache_key(file_hash(video), frame_step)}.npz" for video in videos]
    missing = {file: video for file, video in zip(files, videos, strict=True) if not file.exists()}
    run_in_processes(partial(_track, frame_step), list(missing.items()), workers, "tracking")
    return files


def _track(frame_step: int, job: tuple[Path, Path]) -> None:
    file, video = job
    frames = _frames(video, frame_step)
    points = [signer.points if (signer := nearest(f)) else kp.no_points() for f in frames]
    with atomic_write(file) as temporary:
        np.savez(temporary, times=[frame.t for frame in frames], points=points, size=frames[0].size)


def _frames(video: Path, frame_step: int) -> list[Frame]:
    if not video_files([str(video)]):
        frames = [item for item in open_recording([video]) if isinstance(item, Frame)]
        if not frames:
            raise InputError(f"{video}: holds no keypoints")
        return [replace(frame, t=frame.t - frames[0].t) for frame in frames[::frame_step]]
    tracker = fresh_tracker()
    footage = islice(read_footage(video), 0, None, frame_step)
    return [tracker.process(t, image) for t, image in footage]


@cache
def _tracker() -> Tracker:
    cv2.setNumThreads(1)  # each process has one core
    return Tracker(TrackerSettings(face=True, threads=1))
