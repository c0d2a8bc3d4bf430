"""`.pose` files of MediaPipe Holistic, OpenPose or COCO WholeBody keypoints."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pose_format import Pose

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.recordings import frame_rate
from sign_turntaking.recordings.pose_layouts import LAYOUTS, Component, Layout
from sign_turntaking.recordings.units import in_fractions

_CHUNK = 1000  # frames read at a time


@dataclass(frozen=True)
class PoseFile:
    path: Path
    pose: Any  # its header and first frames
    size: tuple[int, int]
    layout: Layout
    fps: float

    @classmethod
    def read(cls, path: Path, fps: float | None = None) -> "PoseFile":
        """`fps` overrules the rate that the file states."""
        pose = _read(path, 0)
        names = [component.name for component in pose.header.components]
        layout = next((LAYOUTS[name] for name in names if name in LAYOUTS), None)
        if layout is None:
            raise InputError(
                f"{path}: has no MediaPipe, OpenPose BODY_25 or COCO body, only {', '.join(names)}"
            )
        size = (pose.header.dimensions.width, pose.header.dimensions.height)
        if min(size) <= 1:
            raise InputError(f"{path}: states no image size in pixels")
        fps = fps or float(pose.body.fps)
        if not frame_rate.is_possible(fps):
            raise InputError(f"{path}: {frame_rate.wrong_rate(fps)}")
        return cls(path, pose, size, layout, fps)

    @property
    def least_hand_confidence(self) -> float:
        return self.layout.least_hand_confidence

    def frames(self) -> Iterator[tuple[float, Points]]:
        """Each frame's time and its people's points, (people, 137, 4)."""
        for index, people in enumerate(in_fractions(self._people(), self.size, self.path)):
            yield index / self.fps, people

    def _people(self) -> Iterator[Points]:
        start, body = 0, self.pose.body
        while True:
            more = len(body.data) > _CHUNK and self.pose.header.version > 0
            people = self._convert(np.ma.filled(body.data, 0), body.confidence)
            yield from people[: _CHUNK if more else None]
            if not more:
                return
            start += _CHUNK
            body = _read(self.path, start).body

    def _convert(self, data: Points, confidence: Points) -> Points:
        """(frames, people, 137, 4), with x and y still in the file's own unit."""
        values = np.zeros((*confidence.shape, 4), np.float32)
        axes = min(data.shape[-1], 3)
        values[..., :axes], values[..., 3] = data[..., :axes], np.minimum(confidence, 1)
        values[~np.isfinite(values).all(-1)] = 0
        components, start = {}, 0
        for component in self.pose.header.components:
            end = start + len(component.points)
            components[component.name] = Component(component.points, values[..., start:end, :])
            start = end
        try:
            points = self.layout.convert(components)
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None
        for hand in kp.HANDS:
            # The wrist is a hand's origin of depth; some files are shifted and scaled to pixels.
            depth = points[..., hand, 2] - points[..., hand.start, 2:3]
            points[..., hand, 2] = depth / (self.size[0] if np.abs(depth).max(initial=0) > 1 else 1)
        points[..., kp.BODY, 2] = points[..., kp.FACE, 2] = 0  # their unit is not stated
        return points * (points[..., 3:] > 0)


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
