"""Tracking a face: OpenPose's 70 points from MediaPipe's mesh, and the head's pose."""

import math

import cv2
import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import HeadPose
from sign_turntaking.perception.tracking.body import Body
from sign_turntaking.perception.tracking.networks import Network
from sign_turntaking.perception.tracking.regions import Pixels, Region, Snapshot, tilt

# Each contour starts on the person's right, which is the picture's left.
_JAW = [127, 234, 93, 58, 172, 136, 149, 148, 152, 377, 378, 365, 397, 288, 323, 454, 356]
_BROWS = [70, 63, 105, 66, 107, 336, 296, 334, 293, 300]
_NOSE = [168, 197, 5, 4, 98, 97, 2, 326, 327]
_RIGHT_EYE = [33, 160, 158, 133, 153, 144]
_LEFT_EYE = [362, 385, 387, 263, 373, 380]
_OUTER_LIPS = [61, 40, 37, 0, 267, 270, 291, 321, 314, 17, 84, 91]
_INNER_LIPS = [78, 81, 13, 311, 308, 402, 14, 178]
_CONTOURS = _JAW + _BROWS + _NOSE + _RIGHT_EYE + _LEFT_EYE + _OUTER_LIPS + _INNER_LIPS

_UNSEEN_HEAD = HeadPose(0.0, 0.0, 0.0, covered=1.0)

_RIGHT_EAR, _LEFT_EAR, _FOREHEAD, _CHIN = 234, 454, 10, 152  # of the mesh
_CROP_SIDE = 32  # so coarse that the mesh's own tremble changes no colour
_INSIDE = 0.85  # the outline's points would take the background's colour
_OTHER_COLOUR = 0.25  # of the face's brightness
_MEMORY_S = 1.0  # in which a change, such as a pair of glasses, becomes a part of the face
_LONGEST_STEP_S = 0.1


def face_from_mesh(mesh: Pixels) -> Pixels:
    """(..., 468 or more, C) to (..., 70, C). The eyes' centres stand in for the pupils."""
    pupils = [mesh[..., eye, :].mean(-2, keepdims=True) for eye in (_RIGHT_EYE, _LEFT_EYE)]
    return np.concatenate([mesh[..., _CONTOURS, :], *pupils], axis=-2)


class FaceTrack:
    """The face is measured only where its picture has changed, and at most every `period_s`."""

    def __init__(self, network: Network, period_s: float) -> None:
        self._network, self._period_s = network, period_s
        self._region: Region | None = None
        self._snapshot: Snapshot | None = None
        self._measured_at = -math.inf
        self._head = HeadTrack()
        self.points: Pixels | None = None  # (70, 4)
        self.pose = _UNSEEN_HEAD

    def update(self, t: float, image: Image, body: Body) -> None:
        if t - self._measured_at < self._period_s:
            return
        if self._snapshot and not self._snapshot.differs(image):
            return
        rough = Region.around(body.points[kp.HEAD], tilt(body.points[kp.EYES])).grown(1.9)
        region = self._region or rough
        if math.dist((region.x, region.y), (rough.x, rough.y)) > rough.size / 2:
            region = rough
        raw, presence = self._network(image, region)
        self.forget()
        self._measured_at = t
        if presence[0] > 0:
            mesh = region.to_image(raw.reshape(-1, 3), self._network.side)
            outline = Region.around(mesh, tilt(mesh[[263, 33]]))
            self._region = outline.grown(1.5)
            self.pose = self._head.update(t, image, mesh, outline)
            # A mesh that was fitted from a region far off is poor, so it is measured again.
            has_settled = (
                math.dist((region.x, region.y), (outline.x, outline.y)) < 0.1 * outline.size
            )
            self._snapshot = Snapshot(image, outline.grown(0.8)) if has_settled else None
            self.points = np.column_stack([face_from_mesh(mesh), np.ones(70, np.float32)])

    def forget(self) -> None:
        self.points = self._region = self._snapshot = None
        self.pose = _UNSEEN_HEAD


class HeadTrack:
    """A head's rotation from the whole face mesh, and how much of that face is covered.

    The network fits a mesh to whatever is in front of the face, and is as sure of it as ever. What
    gives that away is the picture: the colours under the mesh are no longer this face's. They are
    learned as it goes, and kept only for as long as the person's track.
    """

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
        covered = self._covered_fraction(t, _colours_under(mesh, image, outline))
        return HeadPose(yaw, pitch, math.atan2(across_y, across_x), covered)

    def _covered_fraction(self, t: float, colours: Pixels) -> float:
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
    crop = outline.averaged(image, _CROP_SIDE, samples=2)
    places = outline.to_crop(mesh, _CROP_SIDE)
    places = places.mean(0) + _INSIDE * (places - places.mean(0))
    colours = cv2.remap(crop, places[None] - 0.5, None, cv2.INTER_LINEAR)[0]  # type: ignore[call-overload]
    return colours.astype(np.float32) / np.float32(max(np.median(colours), 1))
