"""What a signer's hands are doing, from their keypoints so far.

Lengths are in shoulder widths, and depth is the distance below the shoulders.
"""

import math
from collections import deque
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Hands, Signer
from sign_turntaking.perception import depths
from sign_turntaking.perception.arms import BLINK_S, Arms

_FOLDED_S = 1.5  # for which a hand must keep still to count as folded
_LOWERING_SPEED = 1.2  # a second
_TRUST_BODY_S = 0.6  # how long the body must put a vanished hand at rest before it is believed
_DIP_S = 1.1  # how long a hand may stay just below the picture before it rests there
_MARGIN = 0.1  # around a depth at which a hand has rested
_CLEAR_OF_REST = 0.18  # a hand that has come so far up from its own rest has left it
_REST_MEMORY_S = 0.7
_LOW_SIGN_S = 0.5  # a hand that moves on below the line within this time is still signing
_SURE = 0.45  # the confidence that a hand needs to leave its rest
_WINDOW_S = 0.3
_MOVEMENT = 0.07  # within the window
_MOVING_POINTS = 4  # one finger is enough, one point is not
_JUMP_S = 0.07  # in a hold, large steps that last no longer than this are the tracker's
_SPEED_OVER_S = 0.1

_PALM = [0, 5, 9, 13, 17]
_PRIORITY = [Hands.MOVING, Hands.UNSEEN, Hands.HELD, Hands.LOWERING, Hands.RESTING]


class _Sample(NamedTuple):
    """Of one hand. A place is x + iy."""

    t: float
    places: NDArray[np.complex64]  # (2, 21): on the body, and in heights of the image
    depth: float  # of the wrist
    palm: complex


class HandState:
    """One signer's. Not seen is never taken for resting without a reason."""

    def __init__(self) -> None:
        self._hands = [_Hand(), _Hand()]
        self._arms = Arms()

    def update(self, t: float, signer: Signer) -> Hands:
        body = signer.body_joints
        if body[kp.SHOULDERS[0]][3] == 0:
            return Hands.UNSEEN
        both = np.array([signer.body, signer.points], np.float32, order="C")
        both[1, :, 0] *= signer.aspect
        places = both.view(np.complex64)[..., 0]
        left, right = places[1].take(kp.SHOULDERS).tolist()
        width = abs(left - right)
        edge = (1 - (left + right).imag / 2) / width  # the depth at which the picture ends
        self._arms.update(t, signer)
        sides = zip(self._hands, self._arms.sides, kp.HANDS, kp.WRISTS, strict=True)
        for hand, arm, part, wrist in sides:
            # A low and doubtful hand is tracked, but does not start anything.
            points = signer.body[part].tolist()
            confidences, depth = [point[3] for point in points], points[0][1]
            doubtful = fmean(confidences) < _SURE and depth > depths.LOWERING_DEPTH
            if min(confidences) > 0 and not (doubtful and hand.state == Hands.RESTING):
                palm = complex(*kp.middle(points, _PALM))
                hand.update(_Sample(t, places[:, part], depth, palm), width, edge)
            elif arm.parked and hand.state == Hands.UNSEEN:
                hand.state = Hands.RESTING
            elif arm.lost and arm.high and hand.state == Hands.RESTING:
                hand.state = Hands.UNSEEN
            else:
                hand.update_missing(t, body[wrist], edge)
        states = [hand.state for hand in self._hands]
        if self._arms.overlap:
            visible = [hand.state for hand in self._hands if hand.motion.seen_at == t]
            states = visible or states
        return self._arms.observation(min(states, key=_PRIORITY.index)).hands


class _Hand:
    def __init__(self) -> None:
        self.state = Hands.RESTING
        self.motion = _Motion()
        self._moved_at = -math.inf
        self._folded_depth = math.inf  # where this hand last came to rest above REST_DEPTH
        self._hidden_rest_depth = -math.inf  # where the body put the wrist when it rested unseen
        self._rest_depth: float | None = None  # where it lies when it rests
        self._signed_at = self._learned_at = -math.inf
        self._leaving = False  # if it vanishes now, it has most likely gone down
        self._down_since = math.inf

    def update(self, now: _Sample, width: float, edge: float) -> None:
        motion = self.motion
        motion.add(now)
        turned_up_in_the_air = self.state == Hands.UNSEEN and motion.sample_count == 1
        if turned_up_in_the_air or motion.has_moved(width, ignore_jumps=self.state == Hands.HELD):
            self._moved_at = now.t
        depth, speed = now.depth, motion.velocity().imag
        low = depth > min(depths.LOWERING_DEPTH, edge - 0.15)
        self._leaving = low or speed > _LOWERING_SPEED / 3
        self._down_since = math.inf
        if self._is_at_rest(now) and not self._signs_low(now, speed):
            self.state = Hands.RESTING
            self._learn_rest(now.t, depth)
        elif self._moved_at < now.t:
            if motion.sample_count > 2:
                self.state = Hands.HELD
        elif speed > _LOWERING_SPEED and depth > depths.LOWERING_DEPTH:
            self.state = Hands.LOWERING
        else:
            self.state, self._signed_at = Hands.MOVING, now.t

    def update_missing(self, t: float, wrist: list[float], edge: float) -> None:
        """`wrist` is the body's guess, which alone never makes a hand move."""
        depth = wrist[1]
        if self.state == Hands.RESTING:
            self._hidden_rest_depth = max(self._hidden_rest_depth, depth)
            if wrist[3] >= kp.SEEN and depth > depths.REST_DEPTH:
                self._learn_rest(t, depth)
            return
        down, wait_s = self._is_down(wrist, edge)
        self._down_since = min(self._down_since, t) if down else math.inf
        if t - self._down_since >= wait_s:
            self.state, self._hidden_rest_depth = Hands.RESTING, depth
        elif down and self._leaving:
            self.state = Hands.LOWERING
        elif t - self.motion.seen_at > BLINK_S:
            self.state = Hands.UNSEEN

    def _is_at_rest(self, now: _Sample) -> bool:
        """Below the rest line, or back where this hand has lain folded or on a table."""
        depth, palm_depth = now.depth, now.palm.imag
        long_still = self.motion.window_is_full and now.t - self._moved_at > _FOLDED_S
        below_the_line = depth > depths.REST_DEPTH and palm_depth > depths.RAISED_DEPTH
        if below_the_line:
            self._folded_depth = math.inf
        elif long_still and palm_depth > depths.FOLDED_DEPTH:
            self._folded_depth = min(depth, palm_depth)
        is_folded = min(depth, palm_depth) > self._folded_depth - _MARGIN
        return below_the_line or is_folded or self._fidgets(now)

    def _fidgets(self, now: _Sample) -> bool:
        """A hand that lies just below the line crosses it without going anywhere."""
        if self.state != Hands.RESTING or self._rest_depth is None:
            return False
        lowest = min(now.depth, now.palm.imag + _CLEAR_OF_REST)
        return lowest > self._rest_depth - _CLEAR_OF_REST

    def _signs_low(self, now: _Sample, fall_speed: float) -> bool:
        """Someone whose hands hang when they rest may go on signing below the line."""
        if self._rest_depth is None or now.t - self._signed_at > _LOW_SIGN_S:
            return False
        is_clear = now.depth < self._rest_depth - 2 * _CLEAR_OF_REST
        is_falling = fall_speed > _LOWERING_SPEED / 3
        return is_clear and not is_falling and abs(self.motion.velocity()) > _LOWERING_SPEED / 2

    def _learn_rest(self, t: float, depth: float) -> None:
        """A running mean, which leaves out the end of a fall."""
        if t - self._signed_at <= _LOW_SIGN_S:
            return
        known = depth if self._rest_depth is None else self._rest_depth
        share = min(t - self._learned_at, BLINK_S) / _REST_MEMORY_S
        self._rest_depth, self._learned_at = known + share * (depth - known), t

    def _is_down(self, wrist: list[float], edge: float) -> tuple[bool, float]:
        """Whether the body says that a vanished hand is down, and how long it must say so."""
        depth, confidence = wrist[1], wrist[3]
        if confidence == 0:  # some sources give no point out of view
            return self._leaving, 0.0
        rest_depth = min(depths.REST_DEPTH, self._folded_depth)
        if self._hidden_rest_depth > edge:
            rest_depth = min(rest_depth, self._hidden_rest_depth - _MARGIN)
        if depth <= rest_depth:  # just below a close camera's picture, it may only be dipping
            return depth > edge, _DIP_S
        if confidence >= kp.SEEN or self._leaving:
            return True, 0.0
        return depth > edge, _TRUST_BODY_S


class _Motion:
    """How far and how fast one hand has moved in the last 0.3 s."""

    def __init__(self) -> None:
        self.seen_at = -math.inf
        self._recent: deque[_Sample] = deque()

    @property
    def sample_count(self) -> int:
        return len(self._recent)

    @property
    def window_is_full(self) -> bool:
        return self.seen_at - self._recent[0].t >= _WINDOW_S

    def add(self, now: _Sample) -> None:
        if now.t - self.seen_at > 2 * _WINDOW_S:
            self._recent.clear()
        self.seen_at = now.t
        self._recent.append(now)
        while len(self._recent) > 2 and now.t - self._recent[1].t >= _WINDOW_S:
            self._recent.popleft()

    def has_moved(self, shoulder_width: float, *, ignore_jumps: bool) -> bool:
        """On the body and in the picture: one alone is a moving camera, or noisy shoulders."""
        paths = np.array([sample.places for sample in self._recent])  # (T, 2, 21)
        if ignore_jumps:
            paths = _without_jumps(paths, self.seen_at - self._recent[0].t)
        distances = abs(paths - paths[-1])
        has_moved = np.minimum(distances[:, 0], distances[:, 1] / shoulder_width) > _MOVEMENT
        return max(has_moved.sum(1).tolist()) >= _MOVING_POINTS

    def velocity(self) -> complex:
        """Of the palm, in shoulder widths a second."""
        now = self._recent[-1]
        earlier = min(self._recent, key=lambda each: abs(now.t - each.t - _SPEED_OVER_S))
        return (now.palm - earlier.palm) / max(now.t - earlier.t, 1e-3)


def _without_jumps(paths: NDArray[np.complex64], seconds: float) -> NDArray[np.complex64]:
    """Paths (T, 2, 21) less their largest steps: points can jump, but a hand takes its time."""
    steps = paths - np.concatenate([paths[:1], paths[:-1]])
    sizes = abs(steps[:, 0]).max(1)
    count = round((len(sizes) - 1) * _JUMP_S / max(seconds, _WINDOW_S))
    largest = np.argsort(-sizes)[:count]
    steps[largest[sizes[largest] > _MOVEMENT]] = 0
    return steps.cumsum(0)
