"""Other tools' keypoints: `.pose` files, and folders of OpenPose's JSON files."""

import json
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from pose_format import Pose
from pydantic import Field

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.stamps import MAX_RATE_HZ
from sign_turntaking.recordings import layouts
from sign_turntaking.recordings.people import identified
from sign_turntaking.recordings.time_line import is_possible_rate, wrong_rate

_LEAST_PIXELS = 4.0  # from shoulder to shoulder
_MARGIN = 0.02  # of the picture; shoulders nearer to its corner were centred on the origin
_CHUNK = 1000  # frames read at a time
_VIDEO = "video.yaml"
_FRAME_FILE = re.compile(r"(.*?)(\d+)(?:_keypoints)?\.json")


@dataclass(frozen=True)
class KeypointFile:
    """`stored` gives each frame's time and people, (people, 137, 4), in the file's own unit."""

    path: Path
    size: tuple[int, int]
    least_hand_confidence: float
    stored: Iterator[tuple[float, Points]]

    def frames(self) -> Iterator[tuple[float, dict[int, Points]]]:
        """Each frame's time, and each person's points by their id. It can be read once."""
        aspect = self.size[0] / self.size[1]
        return identified(self._in_fractions(), aspect, self.least_hand_confidence)

    def _in_fractions(self) -> Iterator[tuple[float, Points]]:
        """No header says whether the points are pixels or fractions. The first shoulders do."""
        picture = None
        while batch := list(islice(self.stored, _CHUNK)):
            everyone = np.concatenate([people for _, people in batch])
            picture = picture or _picture_size(everyone, self.size, self.path)
            scale = np.array([*(picture or self.size), 1, 1], np.float32)
            yield from ((t, people / scale) for t, people in batch)
        if picture is None:
            raise InputError(f"{self.path}: no frame has a person with both shoulders")


def _picture_size(people: Points, size: tuple[int, int], path: Path) -> tuple[int, int] | None:
    """In the unit of the points, or None if they do not show it."""
    both_seen = people[:, kp.SHOULDERS, 3].all(-1)
    if not both_seen.any():
        return None
    shoulders = people[both_seen][:, kp.SHOULDERS, :2]  # (people, 2, 2)
    width = np.median(np.linalg.norm(shoulders[:, 0] - shoulders[:, 1], axis=-1))
    middle = np.median(shoulders.mean(1), axis=0)
    if width >= _LEAST_PIXELS and (middle / size > _MARGIN).all():
        return size
    lowest, highest = np.percentile(shoulders, [10, 90])
    if (middle > _MARGIN).all() and lowest > -0.1 and highest < 1.1:
        return 1, 1
    raise InputError(
        f"{path}: the points are not pixels or fractions of the picture; if they were "
        "normalised to the body, give the keypoints from before that"
    )


def read(path: Path, fps: float | None = None) -> KeypointFile:
    """`fps` overrules the rate that the file states."""
    return _read_openpose(path, fps) if path.is_dir() else _read_pose(path, fps)


def count_frames(path: Path) -> int:
    frames = path.glob("*.json") if path.is_dir() else _read_pose(path, fps=1.0).stored
    return sum(1 for _ in frames)


def _read_pose(path: Path, fps: float | None) -> KeypointFile:
    pose = _read_chunk(path, 0)
    names = [component.name for component in pose.header.components]
    layout = next((layouts.LAYOUTS[name] for name in names if name in layouts.LAYOUTS), None)
    if layout is None:
        raise InputError(
            f"{path}: has no MediaPipe, OpenPose BODY_25 or COCO body, only {', '.join(names)}"
        )
    size = (pose.header.dimensions.width, pose.header.dimensions.height)
    if min(size) <= 1:
        raise InputError(f"{path}: states no image size in pixels")
    rate = fps or float(pose.body.fps)
    if not is_possible_rate(rate):
        raise InputError(f"{path}: {wrong_rate(rate)}")
    people = enumerate(_pose_people(path, pose, layout))
    frames = ((index / rate, points) for index, points in people)
    return KeypointFile(path, size, layout.least_hand_confidence, frames)


def _pose_people(path: Path, pose: Any, layout: layouts.Layout) -> Iterator[Points]:
    """`pose` holds the file's header and its first chunk."""
    for start in count(_CHUNK, _CHUNK):
        people = _converted(path, pose, layout)
        if len(people) <= _CHUNK or pose.header.version == 0:
            yield from people
            return
        yield from people[:_CHUNK]
        pose = _read_chunk(path, start)


def _converted(path: Path, pose: Any, layout: layouts.Layout) -> Points:
    """(frames, people, 137, 4), with x and y still in the file's own unit."""
    data, confidence = np.ma.filled(pose.body.data, 0), pose.body.confidence
    values = np.zeros((*confidence.shape, 4), np.float32)
    axes = min(data.shape[-1], 3)
    values[..., :axes], values[..., 3] = data[..., :axes], np.minimum(confidence, 1)
    values[~np.isfinite(values).all(-1)] = 0
    components, start = {}, 0
    for component in pose.header.components:
        end = start + len(component.points)
        components[component.name] = layouts.Component(component.points, values[..., start:end, :])
        start = end
    try:
        points = layout.convert(components)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    width = pose.header.dimensions.width
    for hand in kp.HANDS:
        # The wrist is a hand's origin of depth; some files are shifted and scaled to pixels.
        depth = points[..., hand, 2] - points[..., hand.start, 2:3]
        points[..., hand, 2] = depth / (width if np.abs(depth).max(initial=0) > 1 else 1)
    points[..., kp.BODY, 2] = points[..., kp.FACE, 2] = 0  # their unit is not stated
    return points * (points[..., 3:] > 0)


def _read_chunk(path: Path, start: int) -> Any:
    """A chunk of frames and one more, which shows whether the file goes on."""
    try:
        with path.open("rb") as file:
            oldest = file.peek(4)[:4] == bytes(4)  # version 0.0 can only be read whole
            return Pose.read(
                file.read() if oldest else file, start_frame=start, end_frame=start + _CHUNK + 1
            )
    except (struct.error, ValueError, TypeError, NotImplementedError, IndexError, EOFError):
        raise InputError(f"{path}: not a whole .pose file") from None


class _Video(Settings):
    """What OpenPose's files do not say of the video that they came from."""

    fps: float = Field(gt=0, le=MAX_RATE_HZ)
    width: int = Field(gt=1)
    height: int = Field(gt=1)


def is_openpose_folder(path: Path) -> bool:
    first = next(_frame_files(path), None)
    return first is not None and b'"people"' in (path / first.string).read_bytes()


def _read_openpose(path: Path, fps: float | None) -> KeypointFile:
    """A folder of JSON files, one for each frame."""
    found = sorted(_frame_files(path), key=lambda match: int(match[2]))
    if len({match[1] for match in found}) > 1:
        raise InputError(f"{path}: holds OpenPose files of several videos; give each a folder")
    try:
        video = _Video.parse(yaml.safe_load((path / _VIDEO).read_bytes()), path / _VIDEO)
    except (FileNotFoundError, yaml.YAMLError):
        raise InputError(
            f"{path}: OpenPose's JSON files state no frame rate or picture size; put the "
            f"video's into {_VIDEO} in that folder, as {{fps: 25, width: 640, height: 480}}"
        ) from None
    files = {int(match[2]): path / match.string for match in found}
    first, rate = min(files), fps or video.fps
    frames = (((number - first) / rate, _openpose_people(file)) for number, file in files.items())
    return KeypointFile(path, (video.width, video.height), layouts.LEAST_OPENPOSE_HAND, frames)


def _frame_files(folder: Path) -> Iterator[re.Match[str]]:
    return filter(None, (_FRAME_FILE.fullmatch(file.name) for file in folder.glob("[!.]*.json")))


def _openpose_people(file: Path) -> Points:
    try:
        people = [layouts.from_openpose_json(p) for p in json.loads(file.read_bytes())["people"]]
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{file}: not a whole OpenPose file") from None
    return np.array(people, np.float32).reshape(-1, kp.POINT_COUNT, 4)
