"""The one keypoint layout.

A signer's points are a float32 array (137, 4) of x, y, z and confidence: the body, the signer's
own left and right hand, and the face. x and y are fractions of the image, z is in the unit of x,
and a missing point is all zeros.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]
Joints = list[list[float]]  # points as lists, since for a few numbers NumPy is slower

POINT_COUNT = 137
BODY = slice(0, 25)  # MediaPipe's pose points 0-24
LEFT_HAND = slice(25, 46)
RIGHT_HAND = slice(46, 67)
FACE = slice(67, 137)  # OpenPose's 70 points
HANDS = (LEFT_HAND, RIGHT_HAND)
PARTS = {"body": BODY, "left_hand": LEFT_HAND, "right_hand": RIGHT_HAND, "face": FACE}

NOSE = 0
# Pairs of body points, left first.
EYES = [2, 5]
EARS = [7, 8]
SHOULDERS = [11, 12]
ELBOWS = [13, 14]
WRISTS = [15, 16]
KNUCKLES = ([17, 19], [18, 20])  # rough ones, of the little and the index finger of each side
_TO_WRISTS = slice(0, 17)

HEAD = slice(0, 11)  # of the body: the nose, eyes, ears and mouth
HEAD_IN_FACE = [30, 42, 69, 45, 39, 68, 36, 15, 1, 54, 48]  # the same places among a face's points
FACE_EYES = [FACE.start + i for i in (*range(17, 27), *range(36, 48), 68, 69)]  # with the brows
FACE_MOUTH = [FACE.start + i for i in range(48, 68)]

FORGET_S = 5.0  # after which a signer who is out of view is forgotten, by every stage
SEEN = 0.5  # below this confidence a body point is the network's guess
_OWN_TILT, _CAMERA_TILT = np.radians([8, 14])
_LEVEL = math.tan(_OWN_TILT)


class Hands(IntEnum):
    """What a signer's hands are doing."""

    RESTING = 0
    MOVING = 1
    HELD = 2
    LOWERING = 3
    UNSEEN = 4


class HeadPose(NamedTuple):
    """A head's rotation in radians, all 0 when it faces the camera upright."""

    yaw: float  # toward the picture's right
    pitch: float  # down
    roll: float  # clockwise in the picture
    covered: float  # the share of the face that is hidden, or that no longer looks like this face


class Position(NamedTuple):
    """In metres from the camera: to its picture's right, down and ahead."""

    x: float
    y: float
    z: float


@dataclass(frozen=True, eq=False)
class Signer:
    """One person in one frame. `size` is the width and height of their camera's image."""

    id: int
    points: Points
    size: tuple[int, int]
    hands: Hands = Hands.UNSEEN
    is_partner: bool = False
    camera: int = 0
    head: HeadPose | None = None  # only our tracker, which sees the picture, measures it
    face_position: Position | None = None  # only if their camera is calibrated

    @property
    def aspect(self) -> float:
        return self.size[0] / self.size[1]

    @cached_property
    def body(self) -> Points:
        """The points `in_body_units`."""
        return in_body_units(self.points, self.aspect)

    @cached_property
    def joints(self) -> Joints:
        """The body's points as far as the wrists."""
        return self.points[_TO_WRISTS].tolist()

    @cached_property
    def body_joints(self) -> Joints:
        """The joints `in_body_units`."""
        return self.body[_TO_WRISTS].tolist()

    @property
    def shoulders(self) -> Joints:
        return self.joints[SHOULDERS[0] : SHOULDERS[1] + 1]

    def marked(self, *, hands: Hands, is_partner: bool = False) -> "Signer":
        """A copy that keeps what has been computed from the points."""
        signer = object.__new__(Signer)
        vars(signer).update(vars(self), hands=hands, is_partner=is_partner)
        return signer


@dataclass(frozen=True, eq=False)
class Frame:
    """Everyone in view at the image's stamp `t`, in seconds."""

    t: float
    size: tuple[int, int]
    signers: tuple[Signer, ...] = ()
    epoch: int = 0  # rises at each reset
    repeated: bool = False  # the camera only gave its last picture again
    partner_is_set: bool = False  # by `set_partner`, and not by the pose stage's own choice

    def signer(self, signer_id: int | None) -> Signer | None:
        return next((signer for signer in self.signers if signer.id == signer_id), None)

    @property
    def partner(self) -> Signer | None:
        return next((signer for signer in self.signers if signer.is_partner), None)


def middle(joints: Joints, indexes: Sequence[int]) -> tuple[float, float]:
    """The mean x and y of some."""
    x = y = 0.0
    for index in indexes:
        x, y = x + joints[index][0], y + joints[index][1]
    return x / len(indexes), y / len(indexes)


def no_points() -> Points:
    return np.zeros((POINT_COUNT, 4), np.float32)


def in_body_units(points: Points, aspect: float) -> Points:
    """Points (..., 137, 4) measured in shoulder widths from midway between the shoulders.

    y still points down, and a camera's roll is undone. Where a shoulder is missing, every point is.
    """
    scaled = points * np.array([aspect, 1, aspect, 1], np.float32)
    x, y, _, confidence = columns = scaled.T  # each (137, ...)
    left, right = SHOULDERS
    across, down = x[left] - x[right], y[left] - y[right]
    width = np.hypot(across, down)
    is_usable = (confidence[left] > 0) & (confidence[right] > 0) & (width > 1e-3)
    x -= (x[left] + x[right]) / 2
    y -= (y[left] + y[right]) / 2
    columns[:3] /= np.maximum(width, 1e-3)
    if np.count_nonzero(abs(down) > _LEVEL * across):  # as is seldom the case
        _undo_roll(scaled, roll(points, aspect))
    columns *= (confidence > 0) & is_usable
    return scaled


def roll(points: Points, aspect: float) -> NDArray[np.float32]:
    """How far the camera is turned about its axis, in radians, from points (..., 137, 4).

    A shrug or a turn tilts only the shoulders, and a nod only the neck. So this is the smaller of
    their two angles, and 0 where they disagree or a point is missing.
    """
    places = points[..., [*SHOULDERS, NOSE], :2] * np.array([aspect, 1], np.float32)
    left, right, nose = np.moveaxis(places[..., 0] + 1j * places[..., 1], -1, 0)
    shoulders = np.angle(left - right)
    neck = np.angle(1j * (nose - (left + right) / 2))
    upside_down = np.minimum(abs(shoulders), abs(neck)) > np.pi / 2
    agree = (shoulders * neck > 0) | upside_down
    found = (points[..., [*SHOULDERS, NOSE], 3] > 0).all(-1)
    smaller = np.where(abs(shoulders) < abs(neck), shoulders, neck)
    return np.asarray(smaller * agree * found, np.float32)


def _undo_roll(centred: Points, angle: NDArray[np.float32]) -> None:
    """In place. A slight tilt is the signer's own, so the correction fades in."""
    share = np.clip((abs(angle) - _OWN_TILT) / (_CAMERA_TILT - _OWN_TILT), 0, 1)
    places = (centred[..., 0] + 1j * centred[..., 1]) * np.exp(-1j * share * angle)[..., None]
    centred[..., 0], centred[..., 1] = places.real, places.imag


def wrist_depth(body: Points) -> NDArray[np.float32]:
    """How far the higher wrist is below the shoulders, from points `in_body_units`."""
    return body[..., WRISTS, 1].min(-1)
