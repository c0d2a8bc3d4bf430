"""Nods and head shakes: a head that swings to and fro in pitch or in yaw.

Each stroke of the swing is evidence, from 0 to 1. It counts fully if it stands clear of the
measurement's error, keeps to its axis, and is quicker and narrower than a look. A gesture is a run
of strokes with enough evidence, so a slow or wide one has to go on for longer.
"""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from sign_translation.inputs.strokes import Stroke, latest_strokes
from sign_turntaking.core.events import Gesture, GestureKind
from sign_turntaking.core.keypoints import Hands, Signer
from sign_turntaking.perception.attention import faces_robot
from sign_turntaking.perception.head_pose import HeadObservation

_WINDOW_S = 5.0
_LOST_S = 0.7
_JUMP = 0.5  # head widths from one frame to the next, which is the track's move and not the head's
_LONGEST_STAND_S = 0.65  # between two strokes; someone who looks away stays there for longer
OVER_S = 0.35  # after a gesture's last stroke
_BLUR_S = 0.2  # the edge of what covers a face bends the mesh before it shows in the colours
_SETTLING = 0.05  # of a wide stroke, by which a head sways on after it
_STOPPED_S, _STILL_GOING = 0.05, 0.15  # the share of a stroke that an unfinished one adds meanwhile
_LEAST_STROKE = math.radians(1.5)

# A stroke's evidence goes from none to full between these ratios of its length to its error.
_CLEAR = [1.0, 4.0]
# It is quick if it lasts under 0.7 s or, when it is as wide as a look, under 0.3 s.
_WIDTHS = (math.radians(15), math.radians(30))
_QUICK_S, _QUICK_IF_WIDE_S, _SLOWING_S = 0.7, 0.3, 0.2
_SLOW_S, _SLOW_EVIDENCE, _TOO_SLOW_S = 1.0, 0.55, 1.25
_ONE_FRAME_S = 0.05  # a head that is measured seldom jumps with each measurement's error


class _Swing(NamedTuple):
    kind: GestureKind
    needed: float  # evidence
    needed_with_a_sign: float
    least_error: float  # a head moves by as much with any signing
    straying: float  # how much a movement along the other axis counts against a stroke


# The head often dips once with a sign, whatever the sign says.
_NOD = _Swing(GestureKind.NOD, 1.7, 3.3, math.radians(0.3), 0.5)
_SHAKE = _Swing(GestureKind.SHAKE, 2.5, 2.5, math.radians(1.2), 1.0)


class HeadGestures:
    """Follows one signer. `recent` are their gestures, of which the last may still be growing."""

    def __init__(self) -> None:
        self.recent: deque[Gesture] = deque(maxlen=64)
        self.may_be_shaking = False  # one more stroke would make it a shake
        self._latest: HeadObservation | None = None  # that was measured, while there are samples
        self._times: list[float] = []
        self._yaws: list[float] = []
        self._pitches: list[float] = []
        self._errors: list[float] = []
        self._signed_at = -math.inf

    def update(
        self, t: float, signer: Signer | None, head: HeadObservation | None
    ) -> Gesture | None:
        """The gesture that this frame has made sure of, if it is a new one."""
        self.may_be_shaking = False
        if signer is None or head is None:
            if self._errors:  # whatever hides them now has bent the last measurement
                self._errors[-1] = math.inf
            return None
        if signer.hands == Hands.MOVING:
            self._signed_at = t
        self._add(t, head)
        times, yaws, pitches, errors = self._times, self._yaws, self._pitches, self._errors
        if not times:
            return None
        for swing, along, across in ((_SHAKE, yaws, pitches), (_NOD, pitches, yaws)):
            evidence = _weigh(_latest_run(times, along), swing, times, across, errors)
            if not evidence:
                continue
            start, end = min(evidence).start, max(evidence).end
            needed = swing.needed_with_a_sign if start <= self._signed_at else swing.needed
            surplus = sum(evidence.values()) - needed
            if surplus >= 0:
                during = slice(bisect_left(times, start), bisect_left(times, end) + 1)
                # The gesture itself turns the head, so it is the mean direction that counts.
                looking = faces_robot(fmean(yaws[during]), fmean(pitches[during]))
                confidence = _confidence(surplus)
                gesture = Gesture(t, swing.kind, signer.id, start, end, confidence, looking)
                return self._note(gesture)
            if swing is _SHAKE:
                self.may_be_shaking = surplus >= -1 and t - end <= OVER_S
        return None

    def _add(self, t: float, head: HeadObservation) -> None:
        if before := self._latest:
            moved_px = abs(head.centre - before.centre) + abs(head.width_px - before.width_px)
            if t - self._times[-1] > _LOST_S or moved_px > _JUMP * before.width_px:
                self._forget(len(self._times))
                self._latest = None
        if math.isfinite(head.error):  # or else no face was measured, and its angles say nothing
            self._latest = head
        if self._latest:
            self._times.append(t)
            self._yaws.append(self._latest.yaw)
            self._pitches.append(self._latest.pitch)
            self._errors.append(head.error)
            while t - self._times[0] > _WINDOW_S:
                self._forget(1)

    def _forget(self, count: int) -> None:
        del self._times[:count], self._yaws[:count], self._pitches[:count], self._errors[:count]

    def _note(self, gesture: Gesture) -> Gesture | None:
        last = self.recent[-1] if self.recent else None
        if last and last.gesture == gesture.gesture and gesture.start <= last.end:
            confidence = max(last.confidence, gesture.confidence)
            end = max(last.end, gesture.end)
            self.recent[-1] = replace(last, end=end, confidence=confidence, looking=gesture.looking)
            return None
        if last and last.gesture == GestureKind.SHAKE and gesture.start < last.end:
            return None  # a head that shakes also bobs
        self.recent.append(gesture)
        return gesture


def _latest_run(times: Sequence[float], angles: Sequence[float]) -> list[Stroke]:
    """The finished strokes that follow each other at once, up to now."""
    run: list[Stroke] = []
    if max(angles) - min(angles) > _LEAST_STROKE:
        for stroke in latest_strokes(times, angles, _LEAST_STROKE):
            stand_s = (run[0].start if run else times[-1]) - stroke.end
            if stand_s > _LONGEST_STAND_S or stroke.end - stroke.start > _TOO_SLOW_S:
                break
            run.insert(0, stroke)
    just_now = max(bisect_left(times, times[-1] - _STOPPED_S) - 1, 0)
    if run and (angles[-1] - angles[just_now]) / run[-1].length > _STILL_GOING:
        run.pop()  # the beginning of a slow and wide stroke looks like a quick and narrow one
    return run


def _weigh(
    run: list[Stroke],
    swing: _Swing,
    times: Sequence[float],
    across: Sequence[float],
    errors: Sequence[float],
) -> dict[Stroke, float]:
    """The evidence of each stroke that has some. `across` are the angles of the other axis."""
    if len(run) < 2:
        return {}
    least_error = swing.least_error + _SETTLING * max(abs(stroke.length) for stroke in run)
    stands_s = [after.start - before.end for before, after in pairwise(run)]
    evidence = {}
    for stroke, stand_s in zip(run, [stands_s[0], *stands_s], strict=True):
        first, last = bisect_left(times, stroke.start), bisect_left(times, stroke.end)
        length = abs(stroke.length) - swing.straying * abs(across[last] - across[first])
        before = bisect_left(times, stroke.start - _BLUR_S)
        after = bisect_left(times, stroke.end + _BLUR_S)
        error = least_error + max(errors[before : after + 1])
        clarity = _ramp(length / error, *_CLEAR)
        evidence[stroke] = clarity * _quickness(stroke, stand_s)
    return {stroke: weight for stroke, weight in evidence.items() if weight}


def _quickness(stroke: Stroke, stand_s: float) -> float:
    if stroke.end - stroke.start < _ONE_FRAME_S < stand_s / 4:
        return 0.0
    quick_s = _QUICK_S - (_QUICK_S - _QUICK_IF_WIDE_S) * _ramp(abs(stroke.length), *_WIDTHS)
    duration_s = stroke.end - stroke.start + stand_s
    if duration_s > _SLOW_S:
        return _SLOW_EVIDENCE * (1 - _ramp(duration_s, _SLOW_S, _TOO_SLOW_S))
    return 1 - (1 - _SLOW_EVIDENCE) * _ramp(duration_s, quick_s, quick_s + _SLOWING_S)


def _ramp(value: float, start: float, end: float) -> float:
    """From 0 at the start to 1 at the end."""
    return 0.0 if value < start else 1.0 if value > end else (value - start) / (end - start)


def _confidence(surplus: float) -> float:
    """Four to one when the evidence is just enough, and each further stroke trebles those odds."""
    odds = 4 * 3**surplus
    return odds / (1 + odds)
