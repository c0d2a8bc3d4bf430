"""Tracking a face, and reducing MediaPipe's mesh to OpenPose's 70 points."""

import math

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.image import Image
from sign_turntaking.perception.tracking.body import Body
from sign_turntaking.perception.tracking.head import UNSEEN_HEAD, HeadTrack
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
        self.pose = UNSEEN_HEAD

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
        self.pose = UNSEEN_HEAD
