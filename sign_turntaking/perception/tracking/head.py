"""A head's rotation from the whole face mesh, and how much of that face is covered.

The network fits a mesh to whatever is in front of the face, and is as sure of it as ever. What
gives that away is the picture: the colours under the mesh are no longer this face's.
"""

import math

import cv2
import numpy as np

from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import HeadPose
from sign_turntaking.perception.tracking.regions import Pixels, Region

UNSEEN_HEAD = HeadPose(0.0, 0.0, 0.0, covered=1.0)

_RIGHT_EAR, _LEFT_EAR, _FOREHEAD, _CHIN = 234, 454, 10, 152  # of the mesh
_CROP_SIDE = 32  # so coarse that the mesh's own tremble changes no colour
_INSIDE = 0.85  # the outline's points would take the background's colour
_OTHER_COLOUR = 0.25  # of the face's brightness
_MEMORY_S = 1.0  # in which a change, such as a pair of glasses, becomes a part of the face
_LONGEST_STEP_S = 0.1


class HeadTrack:
    """It learns one person's face as it goes, and keeps it only for as long as their track."""

    def __init__(self) -> None:
        self._shape: Pixels | None = None  # (468, 3), facing the camera
        self._colours: Pixels | None = None  # (468, 3)
        self._t = -math.inf

    def update(self, t: float, image: Image, mesh: Pixels, outline: Region) -> HeadPose:
        centred = mesh - mesh.mean(0)
        if self._shape is None:
            self._shape = centred @ _own_axes(mesh)
        # The rigid rotation that best takes the shape to the mesh (Kabsch).
        u, _, vt = np.linalg.svd(centred.T @ self._shape)
        (across_x, _, _), (across_y, _, _), (across_z, down_z, back_z) = (u @ vt).tolist()
        yaw = math.atan2(across_z, math.hypot(across_x, across_y))
        pitch = math.atan2(down_z, back_z)
        covered = self._covered_share(t, _colours_under(mesh, image, outline))
        return HeadPose(yaw, pitch, math.atan2(across_y, across_x), covered)

    def _covered_share(self, t: float, colours: Pixels) -> float:
        known = colours if self._colours is None else self._colours
        learning_rate = min(t - self._t, _LONGEST_STEP_S) / _MEMORY_S
        self._t, self._colours = t, known + np.float32(learning_rate) * (colours - known)
        return float(np.mean(np.abs(colours - known).max(1) > _OTHER_COLOUR))


def _own_axes(mesh: Pixels) -> Pixels:
    """(3, 3): the head's left, down and back as columns."""
    left = mesh[_LEFT_EAR] - mesh[_RIGHT_EAR]
    back = np.cross(left, mesh[_CHIN] - mesh[_FOREHEAD])
    axes = np.column_stack([left, np.cross(back, left), back])
    return axes / np.linalg.norm(axes, axis=0)


def _colours_under(mesh: Pixels, image: Image, outline: Region) -> Pixels:
    """(468, 3), relative to the face's brightness, so that the light may change."""
    fine = outline.crop(image, 2 * _CROP_SIDE)
    crop = cv2.resize(fine, (_CROP_SIDE, _CROP_SIDE), interpolation=cv2.INTER_AREA)
    places = outline.to_crop(mesh, _CROP_SIDE)
    places = places.mean(0) + _INSIDE * (places - places.mean(0))
    colours = cv2.remap(crop, places[None] - 0.5, None, cv2.INTER_LINEAR)[0]  # type: ignore[call-overload]
    return colours.astype(np.float32) / np.float32(max(np.median(colours), 1))
