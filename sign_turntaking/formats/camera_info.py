"""ROS's `CameraInfo`, from rclpy or from a bag."""

import posixpath
from typing import Any

import numpy as np

from sign_turntaking.core.lens import Lens

CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
_COEFFICIENTS = {"plumb_bob": 5, "rational_polynomial": 8, "equidistant": 4}


def info_topic(image_topic: str) -> str:
    """It lies beside the images, as `image_transport` has it."""
    return posixpath.join(posixpath.dirname(image_topic.removesuffix("/compressed")), "camera_info")


def decode_lens(info: Any, image_topic: str) -> Lens | None:
    """For the pictures on that topic, or None if the camera is not calibrated."""
    k, p, d = (np.array(_field(info, name), float) for name in "kpd")
    is_rectified = "rect" in posixpath.basename(image_topic.removesuffix("/compressed")).split("_")
    matrix = p.reshape(3, 4) if is_rectified else k.reshape(3, 3)
    size = np.array([info.roi.width or info.width, info.roi.height or info.height])
    focal_length = matrix.diagonal()[:2]
    if not (np.isfinite([*matrix.flat, *d]).all() and size.all() and (focal_length >= 1).all()):
        return None
    centre = matrix[:2, 2] - (info.roi.x_offset, info.roi.y_offset)
    count = 0 if is_rectified else _COEFFICIENTS.get(info.distortion_model, 0)
    return Lens(
        tuple((focal_length / size).tolist()),
        tuple((centre / size).tolist()),
        tuple(np.pad(d, (0, count))[:count].tolist()),
        is_fisheye=info.distortion_model == "equidistant",
    )


def _field(info: Any, name: str) -> Any:
    """ROS 1 writes the matrices' names in capitals."""
    return getattr(info, name if hasattr(info, name) else name.upper())
