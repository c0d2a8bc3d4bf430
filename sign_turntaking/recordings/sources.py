"""Any recording or camera as the pipeline's input."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Input, Pictures, Question
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.core.privacy import noting_withheld_lists
from sign_turntaking.core.resampling import MAX_BRIDGE_S
from sign_turntaking.core.stamps import MAX_RATE_HZ, paired
from sign_turntaking.perception.scene import Scene
from sign_turntaking.recordings import bag, keypoint_files
from sign_turntaking.recordings.bag_storage import is_bag
from sign_turntaking.recordings.time_line import is_possible_rate
from sign_turntaking.recordings.video import TimedImages, read_camera, read_video, stated_frames

VIDEO_SUFFIXES = (".mp4", ".mkv", ".mov", ".avi", ".webm", ".mpg", ".mpeg", ".m4v", ".gif")
_COUNTED_TOGETHER = 30

Item = TypeVar("Item")


def is_recording(path: Path) -> bool:
    """Whether a search through a folder takes it. macOS leaves a hidden twin beside each file."""
    if path.name.startswith("._"):
        return False
    return path.suffix.lower() in VIDEO_SUFFIXES or _is_pose(path) or is_bag(path)


def is_camera(name: str) -> bool:
    return name.startswith("/dev/") or (name.isdecimal() and not Path(name).exists())


def open_recording(
    names: Sequence[str | Path], topics: Sequence[str] = (), *, fps: float | None = None
) -> Iterator[Input]:
    """One bag, or one or two of a kind: videos and cameras, or other tools' keypoints.

    `fps` overrules the frame rate that videos and keypoint files state.
    The first item is read at once, so that a bad file fails before any work is done.
    """
    if isinstance(names, str | Path):
        raise InputError(f"{names}: give the inputs as a list, such as [{str(names)!r}]")
    items = _items([str(name) for name in names], topics, fps)
    first = next(items, None)
    if first is None:
        raise InputError(f"{names[0]}: has no frames")
    return chain([first], items)


def length_of(name: str | Path, topics: Sequence[str] = ()) -> tuple[int, bool]:
    """About how many frames it has, or 0 if that is not known, and whether they are pictures."""
    path = Path(name)
    if is_camera(str(name)):
        return 0, True
    if is_bag(path):
        return bag.length_of(path, topics)
    if _is_pose(path):
        return keypoint_files.count_frames(path), False
    return stated_frames(path), True


def counting(items: Iterable[Item], advance: Callable[[int], None]) -> Iterator[Item]:
    """The items, while `advance` is told of their frames a few at a time."""
    frames = 0
    for item in items:
        yield item
        frames += isinstance(item, Frame | Pictures)
        if frames == _COUNTED_TOGETHER:
            advance(frames)
            frames = 0
    advance(frames)


def asking(question: Question | None, inputs: Iterable[Input]) -> Iterator[Input]:
    """The question takes the place of those that a bag has recorded."""
    if question:
        yield question
        yield from (item for item in inputs if not isinstance(item, Question))
    else:
        yield from noting_withheld_lists(inputs)


class Backdrops:
    """The pictures that a bag holds beside its keypoints, if it does."""

    def __init__(self, name: str) -> None:
        topics = bag.image_topics(Path(name))[:2] if is_bag(Path(name)) else []
        items = bag.read_inputs(Path(name), topics) if topics else iter(())
        self._pictures = (item for item in items if isinstance(item, Pictures))
        self._latest = Pictures(-math.inf, ())

    def at(self, t: float) -> tuple[Image | None, ...]:
        while self._latest.t < t - 1e-3:
            self._latest = next(self._pictures, Pictures(math.inf, ()))
        return self._latest.images if self._latest.t - t <= MAX_BRIDGE_S else ()


def video_files(names: Sequence[str]) -> list[Path]:
    paths = [Path(name) for name in names if not is_camera(name)]
    return [path for path in paths if not is_bag(path) and not _is_pose(path)]


def _is_pose(path: Path) -> bool:
    return path.suffix.lower() == ".pose" or keypoint_files.is_openpose_folder(path)


def _items(names: Sequence[str], topics: Sequence[str], fps: float | None) -> Iterator[Input]:
    if not 1 <= len(names) <= 2:
        raise InputError(
            f"{len(names)} inputs were given; give one, or one for each of two signers"
        )
    if fps is not None:
        if not is_possible_rate(fps):
            raise InputError(f"fps {fps:g}: give a frame rate above 0 and up to {MAX_RATE_HZ}")
        for name in names:
            if is_camera(name) or is_bag(Path(name)):
                raise InputError(f"{name}: a camera or bag has times of its own; leave out --fps")
    paths = [Path(name) for name in names if not is_camera(name)]
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file")
        if is_bag(path):
            if len(names) > 1:
                raise InputError(f"{path}: a bag must be the only input")
            return bag.read_inputs(path, topics)
        if path.is_dir() and not _is_pose(path):
            raise InputError(f"{path}: is a folder, but holds no rosbag and no OpenPose files")
        if path.name == "metadata.yaml":
            raise InputError(f"{path}: only describes a bag; give the folder that holds it")
    poses = [path for path in paths if _is_pose(path)]
    if poses and len(poses) < len(names):
        raise InputError(f"{poses[0]}: keypoints go only with other keypoints")
    if poses:
        return _pose_frames([keypoint_files.read(path, fps) for path in poses])
    streams = [
        read_camera(name) if is_camera(name) else _from_zero(read_video(Path(name), fps))
        for name in names
    ]
    return (Pictures(t, images) for t, images in paired(*streams))


def _from_zero(video: TimedImages) -> TimedImages:
    """Results count from the first frame, so a late one is also shown at the file's start."""
    for index, (t, image) in enumerate(video):
        if index == 0 and t > 0:
            yield 0.0, image
        yield t, image


def _pose_frames(files: Sequence[keypoint_files.KeypointFile]) -> Iterator[Input]:
    scene = Scene()
    for t, cameras in paired(*(file.frames() for file in files)):
        signers = [
            Signer(person * len(files) + camera, points, file.size, camera=camera)
            for camera, (file, people) in enumerate(zip(files, cameras, strict=False))
            for person, points in (people or {}).items()
        ]
        yield scene.update(t, files[0].size, signers)
