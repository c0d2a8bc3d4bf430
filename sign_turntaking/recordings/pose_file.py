"""`.pose` files of MediaPipe Holistic or OpenPose keypoints."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pose_format import Pose

from sign_translation.errors import InputError
from sign_turntaking import keypoints as kp
from sign_turntaking.keypoints import Points
from sign_turntaking.perception.face import face_from_mesh
from sign_turntaking.recordings import layouts

_CHUNK = 1000  # frames read at a time
_MESH_POINTS = 478


@dataclass(frozen=True)
class PoseFile:
    path: Path
    pose: Any  # its header and first frames
    size: tuple[int, int]
    is_openpose: bool

    @classmethod
    def read(cls, path: Path) -> "PoseFile":
        pose = _read(path, 0)
        names = [component.name for component in pose.header.components]
        if not {"pose_keypoints_2d", "POSE_LANDMARKS"} & set(names):
            raise InputError(f"{path}: has no OpenPose or MediaPipe body, only {', '.join(names)}")
        size = (pose.header.dimensions.width, pose.header.dimensions.height)
        if not (all(size) and pose.body.fps > 0):
            raise InputError(f"{path}: states no image size or no frame rate")
        return cls(path, pose, size, "pose_keypoints_2d" in names)

    def frames(self) -> Iterator[tuple[float, Points]]:
        """Each frame's time and its people's points, (people, 137, 4)."""
        start, body = 0, self.pose.body
        while True:
            more = len(body.data) > _CHUNK and self.pose.header.version > 0
            people = self._convert(np.ma.filled(body.data, 0), body.confidence)
            for index, points in enumerate(people[: _CHUNK if more else None], start):
                yield index / body.fps, points
            if not more:
                return
            start += _CHUNK
            body = _read(self.path, start).body

    def _convert(self, data: Points, confidence: Points) -> Points:
        values = np.zeros((*confidence.shape, 4), np.float32)
        values[..., :2], values[..., 3] = data[..., :2] / self.size, confidence
        if data.shape[-1] > 2:
            values[..., 2] = data[..., 2]
        values[~np.isfinite(values).all(-1)] = 0
        components = self.pose.header.components
        ends = np.cumsum([len(component.points) for component in components])[:-1]
        parts = dict(zip([c.name for c in components], np.split(values, ends, -2), strict=True))
        if self.is_openpose:
            return layouts.from_openpose({name: v[..., [0, 1, 3]] for name, v in parts.items()})
        return _from_holistic(parts, {c.name: c.points for c in components}, self.size[0])


def _read(path: Path, start: int) -> Any:
    """A chunk of frames and one more, which shows whether the file goes on."""
    try:
        with path.open("rb") as file:
            oldest = file.peek(4)[:4] == bytes(4)  # version 0.0 can only be read whole
            return Pose.read(
                file.read() if oldest else file, start_frame=start, end_frame=start + _CHUNK + 1
            )
    except (struct.error, ValueError, TypeError, NotImplementedError, IndexError, EOFError):
        raise InputError(f"{path}: not a whole .pose file") from None


def _from_holistic(parts: dict[str, Points], names: dict[str, list[str]], width: int) -> Points:
    """Points are found by name, because these files are often reduced to some of them."""
    lead = parts["POSE_LANDMARKS"].shape[:-2]
    points = np.zeros((*lead, kp.POINT_COUNT, 4), np.float32)
    for index, name in enumerate(names["POSE_LANDMARKS"]):
        if name in layouts.MEDIAPIPE_BODY:
            points[..., layouts.MEDIAPIPE_BODY.index(name), :] = parts["POSE_LANDMARKS"][
                ..., index, :
            ]
    for name, hand in zip(("LEFT_HAND_LANDMARKS", "RIGHT_HAND_LANDMARKS"), kp.HANDS, strict=True):
        if len(names.get(name, ())) == 21:
            points[..., hand, :] = parts[name]
            # The wrist is a hand's origin of depth; some files are shifted and scaled to pixels.
            depth = points[..., hand, 2] - points[..., hand.start, 2:3]
            points[..., hand, 2] = depth / (width if np.abs(depth).max(initial=0) > 1 else 1)
    if "FACE_LANDMARKS" in parts:
        mesh = np.zeros((*lead, _MESH_POINTS, 4), np.float32)
        mesh[..., [int(name) for name in names["FACE_LANDMARKS"]], :] = parts["FACE_LANDMARKS"]
        points[..., kp.FACE, :] = face_from_mesh(mesh)
        if "NOSE" not in names["POSE_LANDMARKS"]:
            points[..., kp.NOSE, :] = parts["FACE_LANDMARKS"].mean(-2)
    points[..., kp.BODY, 2] = points[..., kp.FACE, 2] = 0  # their unit is not stated
    return points * (points[..., 3:] > 0)
