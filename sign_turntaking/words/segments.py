"""One signer's keypoint stream to utterances."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from sign_translation.inputs.utterance import RATE_HZ, HandArray, Times, Utterance
from sign_translation.reader import Wave
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Hands, Points, Signer
from sign_turntaking.core.resampling import Resampler
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.perception.activity import Activity
from sign_turntaking.perception.coverage import Coverage
from sign_turntaking.perception.head import HeadGestures
from sign_turntaking.perception.wave import Waves

_LEAD_S = 0.3  # the hands have been rising for a moment when they first count as moving
_HISTORY_S = 120  # the longest spelling
_HAND_POINTS = np.r_[kp.HANDS].reshape(2, 21)
_BREAK_S = 1.0  # a hold or a loss this long ends an utterance


@dataclass(frozen=True, eq=False)
class Segment:
    """An utterance, from its first movement to its last. Its frames reach a little beyond both."""

    start: float
    end: float
    utterance: Utterance
    waves: tuple[Wave, ...] = ()

    @property
    def times(self) -> Times:
        return self.utterance.times


def utterance_of(points: Points, aspect: float) -> Utterance:
    """Points (T, 137, 4) as a reader takes them."""
    return _utterance(kp.in_body_units(points, aspect))


def _utterance(body: Points, stamps: Times | None = None) -> Utterance:
    hands = np.stack([body[:, hand] for hand in kp.HANDS], axis=1)  # (T, 2, 21, 4)
    return Utterance(hands, body[:, kp.FACE_MOUTH], stamps=stamps)


class Segmenter:
    """It says only where an utterance begins and ends, and keeps every frame between, held or not.
    Which of them the network sees is the reader's choice, as in training.

    It shows each frame to `coverage`, and tells it of movement too brief to be read.
    """

    def __init__(self, settings: TranslationSettings, t: float, coverage: Coverage) -> None:
        self.coverage = coverage
        self._settings, self._t = settings, t
        self._activity = Activity(t)
        self._resampler = Resampler()
        self._ticks: deque[tuple[float, Points]] = deque()
        self._wave_watch = Waves()
        self._waves: deque[Wave] = deque(maxlen=16)
        self.head = HeadGestures()
        self._history: deque[tuple[float, HandArray]] = deque(maxlen=_HISTORY_S * RATE_HZ)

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
    def rested_s(self) -> float:
        return self._activity.rested_s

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
        body = signer.body if signer else kp.no_points()
        ticks = self._resampler.push(t, body)
        self._ticks += ticks
        self._history += [(tick, points[_HAND_POINTS]) for tick, points in ticks]
        self.head.update(t, signer)
        if (waving_since := self._wave_watch.update(t, body)) is not None:
            self._waves.append((waving_since, t))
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

    def hands_between(self, start: float, end: float) -> Utterance:
        """Every frame of that time, across the holds that part one utterance from the next."""
        ticks = [tick for tick in self._history if start - _LEAD_S <= tick[0] <= end + 1e-6]
        hands = np.array([hands for _, hands in ticks], np.float32).reshape(-1, 2, 21, 4)
        return Utterance(hands, stamps=np.array([t for t, _ in ticks]))

    def remembers(self, t: float) -> bool:
        return len(self._history) < _HISTORY_S * RATE_HZ or self._history[0][0] <= t

    def peek(self, since: float = -math.inf) -> Segment | None:
        """The open utterance so far, or its part since that time."""
        activity = self._activity
        ticks = [(t, points) for t, points in self._ticks if t >= since - _LEAD_S]
        if not activity.signing or not ticks:
            return None
        times, points = zip(*ticks, strict=True)
        utterance = _utterance(np.stack(points), np.array(times))
        start = min(max(activity.start, since), activity.end)
        waves = tuple((first, last) for first, last in self._waves if last > start)
        return Segment(start, activity.end, utterance, waves)

    def cut(self) -> Segment | None:
        """End the open utterance now."""
        segment = self.peek()
        if segment:
            self._activity.finish()
            self._ticks.clear()
        return segment
