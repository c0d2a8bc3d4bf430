"""All that is known of one signer over time. Nothing else keeps a copy."""

import math
from collections import deque
from collections.abc import Container
from dataclasses import replace
from itertools import takewhile

import numpy as np

from sign_translation.inputs.utterance import RATE_HZ, Times, Utterance
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Gesture, GestureKind
from sign_turntaking.core.keypoints import Frame, Hands, Points, Signer
from sign_turntaking.core.resampling import Resampler
from sign_turntaking.core.segments import ReaderStatus, Span
from sign_turntaking.perception.activity import Activity, Stretch, Trend, WristTrend
from sign_turntaking.perception.arms import BLINK_S
from sign_turntaking.perception.attention import Attention
from sign_turntaking.perception.coverage import Coverage
from sign_turntaking.perception.head import HeadGestures
from sign_turntaking.perception.head_pose import observe_head
from sign_turntaking.perception.wave import Waves

HISTORY_S = 300  # the longest turn that is read whole
_LEAD_S = 0.3  # the hands have been rising for a moment when they first count as moving
_BREAK_S = 1.0  # a hold or a loss this long ends an utterance
_BRIEF_REST_S = 2.0  # within a turn
_READ_POINTS = np.r_[(*kp.HANDS, kp.FACE_MOUTH)]
_NOBODY = Signer(0, kp.no_points(), (1, 1))


def utterance_of(points: Points, aspect: float) -> Utterance:
    """Points (T, 137, 4) as a reader takes them."""
    return _utterance(kp.in_body_units(points, aspect)[:, _READ_POINTS])


def _utterance(points: Points, stamps: Times | None = None) -> Utterance:
    return Utterance(points[:, :42].reshape(-1, 2, 21, 4), points[:, 42:], stamps=stamps)


class Track:
    """It says only where an utterance begins and ends, and keeps every frame, held or not. Which
    of them the network sees is the reader's choice, as in training."""

    def __init__(self, signer_id: int, t: float, coverage: Coverage) -> None:
        self.id = signer_id
        self.signer: Signer | None = None  # in the latest frame
        self.first_seen_at = self.seen_at = t
        self.first_rest_at, self.moved_at = math.inf, -math.inf
        self.coverage = coverage
        self.activity = Activity(t)
        self.trend = Trend.SETTLED
        self.head = HeadGestures()
        self.attention = Attention()
        self.utterances: deque[Span] = deque(maxlen=500)  # that have ended, until a turn takes them
        self._utterance = Stretch(t)
        self._cut_at = -math.inf
        self._wrists, self._wave_watch = WristTrend(), Waves()
        self._waves: deque[Gesture] = deque(maxlen=16)
        self._resampler = Resampler()
        self._history: deque[tuple[float, Points]] = deque(maxlen=HISTORY_S * RATE_HZ)

    @property
    def is_in_mid_turn(self) -> bool:
        """They are signing, or have only just paused without an answer."""
        has_paused = self.utterances and self.activity.t - self.utterances[-1].end < _BRIEF_REST_S
        return self._utterance.signing or bool(has_paused)

    def update(self, t: float, signer: Signer | None, *, in_a_turn: bool = False) -> list[Gesture]:
        """Take in a frame, and give the gestures that it has made sure of."""
        self.signer = signer
        self.seen_at = t if signer else self.seen_at
        is_signing = in_a_turn or self._utterance.moved_s > BLINK_S
        seen = self.coverage.observe(t, signer, is_signing=is_signing)
        self.activity = self.activity.after(t, seen.hands, arm_moves=seen.arm_moves)
        if self.activity.moving:
            self.moved_at = t
        if self.activity.rested_s >= _LEAD_S:  # a new signer's hands rest until they prove raised
            self.first_rest_at = min(self.first_rest_at, t)
        self._utterance.update(self.activity, in_view=signer is not None)
        if self._utterance.false_start:
            self.coverage.miss(t, t)
        shown = signer or _NOBODY
        self.trend = self._wrists.update(t, shown.body_joints)
        self._history += self._resampler.push(t, shown.body.take(_READ_POINTS, 0))
        head = observe_head(signer) if signer else None
        self.attention.update(t, signer, head)
        gestures = [found] if (found := self.head.update(t, signer, head)) else []
        if (waving_since := self._wave_watch.update(t, shown.body)) is not None:
            wave = Gesture(t, GestureKind.WAVE, self.id, waving_since, t)
            self._waves.append(replace(wave, looking=self.attention.looking))
            gestures.append(self._waves[-1])
        return gestures

    def cut_at_pause(self, reader: ReaderStatus) -> Span | None:
        """The utterance that the latest frame ends, if any."""
        activity = self.activity
        is_over = (
            activity.rested_s >= reader.utterance_pause_s
            or max(activity.still_s, activity.unseen_s) >= _BREAK_S
            or activity.t - self._utterance.start >= reader.max_utterance_s
        )
        return self.cut() if is_over else None

    def cut(self) -> Span | None:
        """End the open utterance now."""
        if span := self.open_utterance():
            self._utterance.finish()
            self._cut_at = span.last_frame
            self.utterances.append(span)
        return span

    def cut_short(self) -> Span | None:
        """No more frames are coming, so raised hands have not been seen to finish."""
        if self.activity.hands not in (Hands.RESTING, Hands.LOWERING):
            self.coverage.miss(self.activity.t - 1e-3, self.activity.t)
        return self.cut()

    def open_utterance(self) -> Span | None:
        """As far as it goes."""
        stretch, last_frame = self._utterance, self._history[-1][0]
        first_frame = max(stretch.start - _LEAD_S, self._cut_at + 0.5 / RATE_HZ)
        if not stretch.signing or last_frame < first_frame:
            return None
        return Span(stretch.start, stretch.end, first_frame, last_frame)

    def keypoints(self, since: float) -> Utterance:
        """Every frame from just before that time until now."""
        first_frame = since - _LEAD_S - 1e-3
        ticks = [*takewhile(lambda tick: tick[0] >= first_frame, reversed(self._history))][::-1]
        points = np.array([each for _, each in ticks], np.float32)
        return _utterance(points.reshape(-1, len(_READ_POINTS), 4), np.array([t for t, _ in ticks]))

    def gestures(self, since: float) -> tuple[Gesture, ...]:
        return tuple(each for each in (*self.head.recent, *self._waves) if each.end > since)


class Tracks(dict[int, Track]):
    """Everyone who is in view or just was, by id. Any of them may wave, or soon be the partner."""

    def __init__(self) -> None:
        super().__init__()
        self._new_picture_at = math.inf
        self._at_start = True  # the next frame is the first of its stream
        self._interrupted_until = -math.inf  # newcomers until then may be signers who were lost

    def observe(self, frame: Frame, in_a_turn: Container[int] = ()) -> list[Gesture]:
        t = frame.t
        for track in list(self.values()):
            if t - track.seen_at > kp.FORGET_S and track.id not in in_a_turn:
                del self[track.id]
        for signer in frame.signers:
            if signer.id not in self:
                interrupted = t < self._interrupted_until
                coverage = Coverage(t, from_the_start=self._at_start, interrupted=interrupted)
                self[signer.id] = Track(signer.id, t, coverage)
        self._at_start = False
        gestures = []
        for track in self.values():
            gestures += track.update(t, frame.signer(track.id), in_a_turn=track.id in in_a_turn)
        if not frame.repeated:
            for track in self.values():
                track.coverage.note_stillness(max(self._new_picture_at, track.first_seen_at), t)
            self._new_picture_at = t
        if any(track.signer is None and track.id in in_a_turn for track in self.values()):
            self._interrupted_until = t + kp.FORGET_S
        return gestures

    def start_over(self, t: float, *, interrupted: bool) -> None:
        """Forget everyone, since the stream starts again at `t`."""
        self.clear()
        self._new_picture_at, self._at_start = math.inf, True
        self._interrupted_until = t + kp.FORGET_S if interrupted else -math.inf
