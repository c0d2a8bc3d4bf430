"""Nods and head shakes, from where the nose is between the ears.

That place changes only when the head turns or pitches. It does not when the head tilts, when the
body sways or when the camera moves. Lengths are in distances between the ears.
"""

import math
from collections import deque
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from sign_translation.inputs.strokes import Stroke, latest_strokes
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import GestureKind
from sign_turntaking.core.keypoints import Hands, Signer

_NOSE_AND_EARS = [kp.NOSE, *kp.EARS]
_IN_FACE = [kp.FACE.start + kp.HEAD_IN_FACE[index] for index in _NOSE_AND_EARS]
_WINDOW_S = 4.0
_STEP = 1e-4
_SETTLING_S = 0.18  # a tracker's first measurements close in on the face
_LOST_S = 0.7
_OVER_S = 0.35  # after a gesture's last stroke
_STROKES_OVER_A_SIGN = 3  # the head often dips once with a sign, whatever the sign says


class _Pattern(NamedTuple):
    kind: GestureKind
    axis: int  # 0 is sideways, 1 is down
    least_strokes: int
    least_stroke: float
    least_largest: float  # one of the strokes is at least so long
    largest_stroke: float
    slowest_stroke_s: float
    longest_stand_s: float  # between two strokes; someone who looks away stays there for longer
    dominance: float  # of the strokes over what they move along the other line
    least_head_px: float = 0.0  # between the ears; the points of a smaller head waver by as much


_PATTERNS = (
    _Pattern(GestureKind.SHAKE, 0, 3, 0.04, 0.09, 0.75, 0.45, 0.35, 3.4),
    _Pattern(GestureKind.NOD, 1, 2, 0.02, 0.04, 0.75, 0.6, 0.35, 1.4, least_head_px=28),
    # A slow shake must be wide and go on, or it might be a look to either side.
    _Pattern(GestureKind.SHAKE, 0, 4, 0.15, 0.4, 1.3, 0.8, 0.55, 5.0),
)


class HeadGesture(NamedTuple):
    kind: GestureKind
    start: float
    end: float

    def is_over(self, t: float) -> bool:
        return t - self.end >= _OVER_S


class HeadGestures:
    """Follows one signer. `recent` are their gestures, of which the last may still be growing."""

    def __init__(self) -> None:
        self.recent: deque[HeadGesture] = deque(maxlen=64)
        self.may_be_shaking = False  # one more stroke would make it a shake
        self._samples: deque[tuple[float, float, float]] = deque()
        self._from_face = False
        self._ears_apart_px = 0.0
        self._found_at = self._seen_at = self._signed_at = -math.inf

    def update(self, t: float, signer: Signer | None) -> HeadGesture | None:
        """The gesture that this frame has made sure of, if it is a new one."""
        self.may_be_shaking = False
        if signer is None or not self._take_sample(t, signer):
            return None
        if signer.hands == Hands.MOVING:
            self._signed_at = t
        times, *axes = zip(*self._samples, strict=True)
        for pattern in _PATTERNS:
            places = axes[pattern.axis]
            if self._ears_apart_px < pattern.least_head_px:
                continue
            if max(places) - min(places) < pattern.least_largest:
                continue
            run = _unbroken(latest_strokes(times, places, pattern.least_stroke), pattern, t)
            if not _fits(run, pattern, times, axes[1 - pattern.axis]):
                continue
            if _only_jumps(run, times, places):
                continue
            with_sign = pattern.kind == GestureKind.NOD and run[0].start <= self._signed_at
            if len(run) >= (_STROKES_OVER_A_SIGN if with_sign else pattern.least_strokes):
                return self._note(HeadGesture(pattern.kind, run[0].start, run[-1].end))
            self.may_be_shaking |= pattern.kind == GestureKind.SHAKE
        return None

    def _take_sample(self, t: float, signer: Signer) -> bool:
        from_face = bool(signer.points[_IN_FACE[0], 3] and signer.points[_IN_FACE, 3].all())
        points = signer.points[_IN_FACE if from_face else _NOSE_AND_EARS]
        nose, left, right = (complex(x * signer.aspect, y) for x, y, _, _ in points.tolist())
        if not points[:, 3].all() or left == right:
            return False
        samples = self._samples
        if from_face != self._from_face or t - self._seen_at > _LOST_S:
            samples.clear()
            self._found_at = t
        self._seen_at = t
        self._from_face, self._ears_apart_px = from_face, abs(left - right) * signer.size[1]
        if t - self._found_at < _SETTLING_S:
            return False
        place = (nose - (left + right) / 2) / (left - right)
        samples.append((t, place.real, place.imag))
        while t - samples[0][0] > _WINDOW_S:
            samples.popleft()
        return True

    def _note(self, gesture: HeadGesture) -> HeadGesture | None:
        last = self.recent[-1] if self.recent else None
        if last and last.kind == gesture.kind and gesture.start <= last.end:
            self.recent[-1] = last._replace(end=max(last.end, gesture.end))
            return None
        if last and last.kind == GestureKind.SHAKE and gesture.start < last.end:
            return None  # a head that shakes also bobs
        self.recent.append(gesture)
        return gesture


def _unbroken(latest_first: Iterable[Stroke], pattern: _Pattern, t: float) -> list[Stroke]:
    """The latest strokes that are quick and follow each other at once, up to now."""
    run: list[Stroke] = []
    for stroke in latest_first:
        stood_s = (run[0].start if run else t) - stroke.end
        is_quick = stroke.end - stroke.start <= pattern.slowest_stroke_s
        is_small = abs(stroke.length) <= pattern.largest_stroke
        if stood_s > pattern.longest_stand_s or not is_quick or not is_small:
            break
        run.insert(0, stroke)
    return run


def _only_jumps(run: list[Stroke], times: tuple[float, ...], places: tuple[float, ...]) -> bool:
    """A head that is measured a few times a second jumps with each measurement's error."""
    during = [place for t, place in zip(times, places, strict=True) if t >= run[0].start]
    steps = sum(abs(after - before) > _STEP for before, after in pairwise(during))
    return steps <= len(run)


def _fits(
    run: list[Stroke], pattern: _Pattern, times: tuple[float, ...], across: tuple[float, ...]
) -> bool:
    if len(run) < 2:
        return False
    lengths = [abs(stroke.length) for stroke in run]
    places = dict(zip(times, across, strict=True))
    astray = sum(abs(places[stroke.end] - places[stroke.start]) for stroke in run)
    return max(lengths) >= pattern.least_largest and sum(lengths) >= pattern.dominance * astray
