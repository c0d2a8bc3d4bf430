"""Keypoints in pixels, written as other tools' `.pose` files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import PoseHeader, PoseHeaderDimensions
from pose_format.utils.openpose import OpenPose_Components

from sign_turntaking.core.keypoints import Frame, Points
from training.turntaking.data.openpose import to_openpose

SIZE = (640, 480)


def save(
    path: Path, components: Any, values: Points, size: tuple[int, int] = SIZE, fps: float = 30
) -> Path:
    header = PoseHeader(0.2, PoseHeaderDimensions(*size), components)
    with path.open("wb") as file:
        Pose(header, NumPyPoseBody(fps, values[..., :2], values[..., -1])).write(file)
    return path


def save_openpose(
    path: Path, points: Points, size: tuple[int, int] = SIZE, fps: float = 30
) -> Path:
    parts = to_openpose(points)
    values = np.concatenate([parts[component.name] for component in OpenPose_Components], -2)
    return save(path, OpenPose_Components, values, size, fps)


def save_frames(path: Path, frames: Sequence[Frame]) -> Path:
    """Of their first signer."""
    path.parent.mkdir(parents=True, exist_ok=True)
    points = np.array([[frame.signers[0].points] for frame in frames])
    return save_openpose(path, points * (*frames[0].size, 1, 1), frames[0].size)
