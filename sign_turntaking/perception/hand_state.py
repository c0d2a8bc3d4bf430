"""What a signer's hands are doing, from their keypoints so far.

Lengths are in shoulder widths, and depth is the distance below the shoulders.
"""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Hands, Points
from sign_turntaking.perception.arms import BLINK_S, Arms

REST_DEPTH = 1.1  # of the wrist
_PALM_REST_DEPTH = 0.95  # a low wrist with the fingers raised is still signing
_PERCH_DEPTH = 0.7  # below it, hands that stay still lie folded or on a table
_PERCH_S = 1.5
_WINDOW_S = 0.3
_MOVEMENT = 0.07  # within the window
_JUMP_S = 0.07  # in a hold, large steps that last no longer than this are the tracker's
_LOWERING_SPEED = 1.2  # a second
_LOWERING_DEPTH = 0.6
_TRUST_BODY_S = 0.6  # how long the body must put a vanished hand at rest before it is believed
_DIP_S = 1.1  # how long a hand may stay just below the picture before it rests there
_SURE = 0.45  # the confidence that a hand needs to leave its rest

_PALM = [0, 5, 9, 13, 17]
_URGENCY = [Hands.MOVING, Hands.UNSEEN, Hands.HELD, Hands.LOWERING, Hands.RESTING]


@dataclass(frozen=True)
class _Sighting:
    t: float
    on_body: NDArray[np.float32]  # (21, 2)
    in_image: NDArray[np.float32]


class HandState:
    """Follows one signer. Not seen is never taken for resting without a reason."""

    def __init__(self) -> None:
        self._hands = [_Hand(), _Hand()]
        self._arms = Arms()

    def update(self, t: float, points: Points, aspect: float) -> Hands:
        body = kp.in_body_units(points, aspect)
        if body[kp.SHOULDERS[0], 3] == 0:
            return Hands.UNSEEN
        in_image = points[:, :2] * np.array([aspect, 1], np.float32)
        left, right = in_image[kp.SHOULDERS]
        width = math.dist(left, right)
        edge = float(1 - (left[1] + right[1]) / 2) / width
        self._arms.update(t, points, aspect)
        sides = zip(self._hands, self._arms.sides, kp.HANDS, kp.WRISTS, strict=True)
        for hand, arm, part, wrist in sides:
            # A low and doubtful hand is followed, but does not start anything.
            doubtful = body[part, 3].mean() < _SURE and body[part.start, 1] > _LOWERING_DEPTH
            if body[part, 3].min() > 0 and not (doubtful and hand.state == Hands.RESTING):
                hand.see(_Sighting(t, body[part, :2], in_image[part]), width, edge)
            elif arm.parked and hand.state == Hands.UNSEEN:
                hand.state = Hands.RESTING
            elif arm.lost and arm.high and hand.state == Hands.RESTING:
                hand.state = Hands.UNSEEN
            else:
                hand.miss(t, body[wrist], edge)
        states = [hand.state for hand in self._hands]
        if self._arms.overlap:
            visible = [hand.state for hand in self._hands if hand.seen_at == t]
            states = visible or states
        return self._arms.sight(min(states, key=_URGENCY.index)).hands


class _Hand:
    def __init__(self) -> None:
        self.state = Hands.RESTING
        self.seen_at = -math.inf
        self._recent: deque[_Sighting] = deque()
        self._moved_at = -math.inf
        self._perch = math.inf  # the depth at which this hand last settled above REST_DEPTH
        self._hidden_rest = -math.inf  # where the body put the wrist when it last rested unseen
        self._leaving = False
        self._down_since = math.inf

    def see(self, now: _Sighting, width: float, edge: float) -> None:
        self._recent.append(now)
        while len(self._recent) > 2 and now.t - self._recent[1].t >= _WINDOW_S:
            self._recent.popleft()
        if now.t - self.seen_at > 2 * _WINDOW_S:
            self._recent = deque([now])
        moved = self._movement(width) > _MOVEMENT
        # A hand that turns up in the air has moved there, unless it is the first sight of it.
        if moved or (self.state == Hands.UNSEEN and len(self._recent) == 1):
            self._moved_at = now.t
        self.seen_at, self._down_since = now.t, math.inf
        depth, palm_depth = float(now.on_body[0, 1]), float(now.on_body[_PALM, 1].mean())
        speed = self._fall_speed()
        # If it vanishes now, the body is believed at once when it says that the hand is down.
        self._leaving = speed > _LOWERING_SPEED / 3 or depth > min(_LOWERING_DEPTH, edge - 0.15)
        watched = now.t - self._recent[0].t >= _WINDOW_S
        if depth > REST_DEPTH + 0.1:
            self._perch = math.inf
        elif palm_depth > _PERCH_DEPTH and watched and now.t - self._moved_at > _PERCH_S:
            self._perch = palm_depth
        if (depth > REST_DEPTH and palm_depth > _PALM_REST_DEPTH) or palm_depth > self._perch - 0.1:
            self.state = Hands.RESTING
        elif self._moved_at < now.t:
            self.state = Hands.HELD if len(self._recent) > 2 else self.state
        elif speed > _LOWERING_SPEED and depth > _LOWERING_DEPTH:
            self.state = Hands.LOWERING
        else:
            self.state = Hands.MOVING

    def miss(self, t: float, wrist: NDArray[np.float32], edge: float) -> None:
        """`wrist` is the body's guess, which alone never makes a hand move."""
        depth = float(wrist[1])
        if self.state == Hands.RESTING:
            self._hidden_rest = max(self._hidden_rest, depth)
            return
        visible = wrist[3] >= kp.SEEN
        own_rest = self._hidden_rest - 0.1 if self._hidden_rest > edge else math.inf
        if wrist[3] == 0:  # some sources give no point out of view
            down, wait_s = self._leaving, 0.0
        elif depth > min(REST_DEPTH, self._perch, own_rest):
            sure = visible or self._leaving
            down, wait_s = sure or depth > edge, 0.0 if sure else _TRUST_BODY_S
        else:  # just below a close camera's picture, the hand may only be dipping
            down, wait_s = depth > edge, _DIP_S
        self._down_since = min(self._down_since, t) if down else math.inf
        if t - self._down_since >= wait_s:
            self.state, self._hidden_rest = Hands.RESTING, depth
        elif down and self._leaving:
            self.state = Hands.LOWERING
        elif t - self.seen_at > BLINK_S:
            self.state = Hands.UNSEEN

    def _movement(self, width: float) -> float:
        """On the body and in the picture: one alone is a moving camera, or noisy shoulders."""
        on_body = np.array([sighting.on_body for sighting in self._recent])
        in_image = np.array([sighting.in_image for sighting in self._recent]) / width
        paths = np.stack([on_body, in_image])
        if self.state == Hands.HELD:
            paths = _without_jumps(paths, self._recent[-1].t - self._recent[0].t)
        distances = np.linalg.norm(paths - paths[:, -1:], axis=-1).min(0)
        return float(np.sort(distances)[:, -4].max())  # one finger is enough, one point is not

    def _fall_speed(self) -> float:
        now = self._recent[-1]
        earlier = min(self._recent, key=lambda sighting: abs(now.t - sighting.t - 0.1))
        drop = (now.on_body - earlier.on_body)[_PALM, 1].mean()
        return float(drop) / max(now.t - earlier.t, 1e-3)


def _without_jumps(paths: NDArray[np.float32], seconds: float) -> NDArray[np.float32]:
    """Paths (2, T, 21, 2) less their largest steps: points can jump, but a hand takes its time."""
    steps = np.diff(paths, axis=1, prepend=paths[:, :1])
    sizes = np.linalg.norm(steps[0], axis=-1).max(-1)
    count = round((len(sizes) - 1) * _JUMP_S / max(seconds, _WINDOW_S))
    largest = np.argsort(-sizes)[:count]
    steps[:, largest[sizes[largest] > _MOVEMENT]] = 0
    return steps.cumsum(1)
