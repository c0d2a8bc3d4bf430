"""Whether a person faces the robot, and where the robot finds their face.

A head's rotation is measured from how it looks, and so from the line between it and the camera,
not from the camera's axis. Whoever faces the robot from the picture's edge has a rotation of 0.
"""

import math
from enum import Enum, auto

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import LookAt
from sign_turntaking.core.keypoints import Signer
from sign_turntaking.core.lens import Lens
from sign_turntaking.perception.head_pose import HeadObservation
from sign_turntaking.perception.steady import Steady

# The eyes turn too, and a robot's face or screen is not at its camera, so these are wide.
_MAX_YAW, _MAX_PITCH = math.radians(20), math.radians(25)
_LEEWAY = 1.3  # somebody who has been looking may turn so much further
_LOOKS_AFTER_S = 0.3
_STOPS_AFTER_S = 0.6  # a wide shake stays at either side for less
_TURNED_AWAY_S = 3.0  # for less it is a glance, or a thought

_MARKS = [kp.NOSE, *kp.EARS, *kp.SHOULDERS]
_SPANS_M = {1: 0.15, 3: 0.34}  # from that mark to the next: an adult's ears, and their shoulders
_FARTHEST_M = 20.0
_LOOK_AT_PERIOD_S = 0.09


class Facing(Enum):
    UNSEEN = auto()
    ROBOT = auto()
    AWAY = auto()


def faces_robot(yaw: float, pitch: float, leeway: float = _LEEWAY) -> bool:
    return math.hypot(yaw / _MAX_YAW, pitch / _MAX_PITCH) <= leeway


class Attention:
    """Follows one person. Whoever's head is not seen is neither `looking` nor `has_turned_away`."""

    def __init__(self) -> None:
        self.looking = False
        self.has_turned_away = False  # for longer than a glance
        self._facing: Steady[Facing] = Steady()
        self._away_since = math.inf

    def update(self, t: float, signer: Signer | None, head: HeadObservation | None) -> None:
        settle_s = _STOPS_AFTER_S if self.looking else _LOOKS_AFTER_S
        facing = self._facing.update(t, self._facing_now(signer, head), settle_s)
        self._away_since = min(self._away_since, t) if facing == Facing.AWAY else math.inf
        self.looking = facing == Facing.ROBOT
        self.has_turned_away = t - self._away_since >= _TURNED_AWAY_S

    def _facing_now(self, signer: Signer | None, head: HeadObservation | None) -> Facing:
        if signer is None or head is None:
            return Facing.UNSEEN
        shows_their_back = signer.body_joints[kp.SHOULDERS[0]][0] < 0
        is_facing = faces_robot(head.yaw, head.pitch, _LEEWAY if self.looking else 1.0)
        return Facing.ROBOT if is_facing and not shows_their_back else Facing.AWAY


def locate_face(signer: Signer, lens: Lens) -> kp.Position | None:
    """The distance is from the span of the ears or of the shoulders, whichever is turned less."""
    marks = signer.points[_MARKS]
    found, rays = (marks[:, 3] > 0).tolist(), lens.rays(marks[:, :2]).tolist()
    angles_of_a_metre = [
        math.dist(rays[left], rays[left + 1]) / span_m
        for left, span_m in _SPANS_M.items()
        if found[left] and found[left + 1]
    ]
    angle_of_a_metre = max(angles_of_a_metre, default=0.0)
    if not (found[0] and angle_of_a_metre > 1 / _FARTHEST_M):
        return None
    return kp.Position(*(each / angle_of_a_metre for each in rays[0]))


class FaceFinder:
    """Tells the robot where to look, about ten times a second."""

    def __init__(self) -> None:
        self._told_at = -math.inf

    def update(self, t: float, signer: Signer | None) -> list[LookAt]:
        """A header names the first camera's frame, so somebody on the second gives nothing."""
        if signer is None or signer.camera or abs(t - self._told_at) < _LOOK_AT_PERIOD_S:
            return []
        self._told_at = t
        point = signer.face_position or locate_face(signer, Lens.usual(signer.size))
        return [LookAt(t, point)] if point else []
