"""One signer's keypoint stream to utterances."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from sign_translation.inputs.utterance import Utterance
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Hands, Points, Signer
from sign_turntaking.core.resampling import Resampler
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.perception.activity import Activity
from sign_turntaking.perception.coverage import Coverage

_LEAD_S = 0.3  # the hands have been rising for a moment when they first count as moving
_BREAK_S = 1.0  # a hold or a loss this long ends an utterance
_KEPT_HOLD_S = 0.1  # more of a hold adds nothing to the sign


@dataclass(frozen=True, eq=False)
class Segment:
    start: float
    end: float
    utterance: Utterance
    times: tuple[float, ...]  # of its frames


def utterance_of(points: Points, aspect: float) -> Utterance:
    """Points (T, 137, 4) as the translator takes them."""
    return _utterance(kp.in_body_units(points, aspect))


def _utterance(body: Points) -> Utterance:
    return Utterance(np.stack([body[:, hand] for hand in kp.HANDS], axis=1), body[:, kp.FACE_MOUTH])


class Segmenter:
    """It shows each frame to `coverage`, and tells it of movement too brief to be read."""

    def __init__(self, settings: TranslationSettings, t: float, coverage: Coverage) -> None:
        self.coverage = coverage
        self._settings, self._t = settings, t
        self._activity = Activity(t)
        self._resampler = Resampler()
        self._ticks: deque[tuple[float, Points]] = deque()

    @property
    def open_since(self) -> float | None:
        return self._activity.start if self._activity.signing else None

    @property
    def kept_since(self) -> float:
        """No utterance still to come will have an earlier frame."""
        return self._ticks[0][0] if self._ticks else self._t

    @property
    def unseen_s(self) -> float:
        return self._activity.unseen_s

    @property
    def hands_are_up(self) -> bool:
        return self._activity.hands not in (Hands.RESTING, Hands.LOWERING)

    def update(self, t: float, signer: Signer | None) -> Segment | None:
        """The utterance that this frame ends, if any."""
        activity, self._t = self._activity, t
        sight = self.coverage.observe(t, signer)
        activity.update(t, sight.hands, arm_moves=sight.arm_moves)
        if activity.false_start:
            self.coverage.miss(t, t)
        body = kp.in_body_units(signer.points, signer.aspect) if signer else kp.no_points()
        ticks = self._resampler.push(t, body)
        if not (activity.signing and activity.still_s > _KEPT_HOLD_S):
            self._ticks += ticks
        if not activity.signing:
            oldest = (activity.start if activity.stirring else t) - _LEAD_S
            while self._ticks and self._ticks[0][0] < oldest:
                self._ticks.popleft()
            return None
        if (
            activity.rested_s >= self._settings.utterance_pause_s
            or max(activity.still_s, activity.unseen_s) >= _BREAK_S
            or t - activity.start >= self._settings.max_utterance_s
        ):
            return self.cut()
        return None

    def cut(self) -> Segment | None:
        """End the open utterance now."""
        activity = self._activity
        if not activity.signing:
            return None
        times, points = zip(*self._ticks, strict=True)
        utterance = _utterance(np.stack(points))
        segment = Segment(activity.start, activity.end, utterance, times)
        activity.finish()
        self._ticks.clear()
        return segment
