"""What the body's wrists tell of hands that were not found.

Gloves, blur and dim light hide a hand long before they hide its arm. Lengths are in shoulder
widths, and depth is the distance below the shoulders.
"""

import math
from collections import deque
from typing import NamedTuple

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Hands, Signer
from sign_turntaking.perception.depths import FOLDED_DEPTH, RAISED_DEPTH

# A hand that is missing for less is not lost yet. At just three frames, rounding would decide.
BLINK_S = 0.11
_COVERED = 0.55  # between the wrists, when one hand may hide the other
_VISIBLE = 0.65  # less sure wrists jump about beside a hand that is below the picture
_STEP = 0.2  # the body's wrists tremble by less
_MOVING_S = 0.4  # after each step
_PARKED_S = 3.0  # an arm that stays still and handless for so long holds a bag, or a chin
_PASSING_S, _PASSING_STEP = 0.2, 0.35  # a body that moves so far in that time is walking by
_JUST_SIGNED_S = 1.0
_SHOULDERS_AND_WRISTS = [*kp.SHOULDERS, *kp.WRISTS]


class HandView(NamedTuple):
    """What one frame shows of a signer's hands and arms together."""

    hands: Hands
    arm_moves: bool = False  # an arm is up and moving, but its hand is lost
    hand_missing: bool = False  # an arm is at work, and this frame has no points for its hand


OUT_OF_VIEW = HandView(Hands.UNSEEN)


class _Wrist(NamedTuple):
    on_body: tuple[float, float]
    in_image: tuple[float, float]  # in heights of the image


class Arm:
    """One wrist, and when its hand was last found."""

    def __init__(self) -> None:
        self.found = self.high = self.moving = self.parked = self.at_work = self.lost = False
        self._anchor: _Wrist | None = None  # where its last step ended
        self._moved_at = self._found_at = -math.inf

    def update(self, t: float, wrist: _Wrist | None, shoulder_width: float, *, found: bool) -> None:
        """`wrist` is None where the body network only guesses it."""
        if wrist:
            self._note_step(t, wrist, shoulder_width, slipped=self.found and not found)
        if found:
            self._found_at = t
        depth = wrist.on_body[1] if wrist else math.inf
        self.found, self.high = found, depth < FOLDED_DEPTH
        self.moving = depth < RAISED_DEPTH and t - self._moved_at < _MOVING_S
        self.parked = wrist is not None and t - max(self._moved_at, self._found_at) >= _PARKED_S
        self.at_work = self.moving or (self.high and not self.parked)
        self.lost = self.at_work and t - self._found_at > BLINK_S

    def _note_step(self, t: float, wrist: _Wrist, shoulder_width: float, *, slipped: bool) -> None:
        if self._anchor is None:
            self._anchor, self._moved_at = wrist, t - _MOVING_S
        if slipped:  # the body puts the wrist a little away from where the hand had it
            self._anchor = wrist
        # A step on the body alone is noise in the shoulders, and one in the image a moving camera.
        on_body = math.dist(wrist.on_body, self._anchor.on_body)
        in_image = math.dist(wrist.in_image, self._anchor.in_image) / shoulder_width
        if min(on_body, in_image) > _STEP:
            self._anchor, self._moved_at = wrist, t


class Arms:
    """One signer's, the left first."""

    def __init__(self) -> None:
        self.sides = (Arm(), Arm())
        self.overlap = False  # one hand may hide the other
        self._path: deque[tuple[float, float]] = deque()  # of the shoulders across the picture
        self._worked_at = -math.inf
        self._on_passer_by = False

    def update(self, t: float, signer: Signer) -> None:
        points, body = signer.joints, signer.body_joints
        aspect = signer.aspect
        in_image = {i: (points[i][0] * aspect, points[i][1]) for i in _SHOULDERS_AND_WRISTS}
        shoulders = [in_image[index] for index in kp.SHOULDERS]
        width = math.dist(*shoulders)
        for arm, index, hand in zip(self.sides, kp.WRISTS, kp.HANDS, strict=True):
            x, y, _, confidence = body[index]
            is_visible = confidence >= _VISIBLE and in_image[index][1] < 1
            wrist = _Wrist((x, y), in_image[index]) if is_visible else None
            arm.update(t, wrist, width, found=min(signer.points[hand, 3].tolist()) > 0)
        left, right = (body[index] for index in kp.WRISTS)
        self.overlap = bool(left[3] and right[3]) and math.dist(left[:2], right[:2]) < _COVERED
        self._detect_passer_by(t, (shoulders[0][0] + shoulders[1][0]) / 2, width)

    def observation(self, hands: Hands) -> HandView:
        """`hands` is what the found hands do. While an arm's hand is lost, that is not all."""
        left, right = self.sides
        any_found = left.found or right.found
        arm_moves = (left.lost and left.moving) or (right.lost and right.moving)
        hidden_by_other = self.overlap and any_found and not arm_moves
        lost = (left.lost or right.lost) and not hidden_by_other
        if lost and not (hands == Hands.MOVING and any_found):
            hands = Hands.UNSEEN
        if self._on_passer_by and hands == Hands.RESTING:
            hands = Hands.UNSEEN
        missing = any(arm.at_work and not arm.found for arm in self.sides) and not hidden_by_other
        missing = missing or (hands in (Hands.MOVING, Hands.HELD) and not any_found)
        return HandView(hands, arm_moves, missing)

    def _detect_passer_by(self, t: float, x: float, width: float) -> None:
        """The track lands on whoever passes in front, so a signer seems to drop their hands and
        rush off sideways. Those resting hands are somebody else's."""
        self._path.append((t, x))
        while t - self._path[0][0] > _PASSING_S:
            self._path.popleft()
        places = [place for _, place in self._path]
        rushing = max(places) - min(places) > _PASSING_STEP * width
        self._on_passer_by = rushing and t - self._worked_at < _JUST_SIGNED_S
        if self._on_passer_by or any(arm.at_work for arm in self.sides):
            self._worked_at = t
