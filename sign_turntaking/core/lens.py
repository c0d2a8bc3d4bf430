"""A camera's calibration, which says in which direction each place of its picture lies."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_USUAL_VIEW = math.radians(65)  # of a webcam, along its picture's longer side


@dataclass(frozen=True)
class Lens:
    """As in `CameraInfo`, but in fractions of the picture's width and height instead of pixels."""

    focal_length: tuple[float, float]
    centre: tuple[float, float] = (0.5, 0.5)
    distortion: tuple[float, ...] = ()  # OpenCV's coefficients
    is_fisheye: bool = False

    @classmethod
    def usual(cls, size: tuple[int, int]) -> "Lens":
        """A guess for a camera that is not calibrated."""
        focal_length_px = max(size) / 2 / math.tan(_USUAL_VIEW / 2)
        return cls((focal_length_px / size[0], focal_length_px / size[1]))

    def rays(self, places: NDArray[Any]) -> NDArray[np.float64]:
        """Places (N, 2) to unit vectors (N, 3), with x to the right, y down and z ahead."""
        on_plane: NDArray[Any] = (places - self.centre) / self.focal_length
        if self.distortion:
            import cv2  # most nodes need no OpenCV

            undistort = cv2.fisheye.undistortPoints if self.is_fisheye else cv2.undistortPoints
            on_plane = undistort(on_plane[:, None], np.eye(3), np.array(self.distortion))[:, 0]
        rays = np.column_stack([on_plane, np.ones(len(places))])
        return rays / np.linalg.norm(rays, axis=1, keepdims=True)
