"""Examples from the spans that someone has marked in a recording."""

import hashlib
import math
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from sign_translation.inputs.utterance import Utterance
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.perception.partner import nearest
from sign_turntaking.teaching.example_cutter import MAX_HOLE_S, MAX_SIGN_S, shows_raised_hands
from sign_turntaking.teaching.follower import Follower
from sign_turntaking.words.segments import Segment

NO_SIGNING = "no signing was seen there"
_SLACK_S = 0.3  # a mark that leaves out less of an utterance leaves out only the rise or the fall


class Interval(NamedTuple):
    """In seconds since the recording's first frame."""

    start: float
    end: float

    def meets(self, start: float, end: float) -> bool:
        """Whether the two share more than the blur of a boundary."""
        shared_s = min(self.end, end) - max(self.start, start)
        return shared_s > min(_SLACK_S, (self.end - self.start) / 2, (end - start) / 2)


class UnusableSpanError(Exception):
    """Its text says why a span gives no example."""


class SpanCutter:
    """Give it every frame, call `finish`, and then ask for each span's example."""

    def __init__(self, settings: TranslationSettings, spans: Iterable[Interval]) -> None:
        self._settings = settings
        self._spans = sorted(set(spans), key=lambda span: span.end)
        self._open_spans = deque(self._spans)
        self._follower = Follower(settings)
        self._segments: dict[int, list[Segment]] = defaultdict(list)  # by signer
        self._holes_s: dict[Interval, dict[int, float]] = {}  # the longest, by signer
        self._partners: list[tuple[float, int]] = []  # from when
        self._digest = hashlib.sha256()
        self._origin: float | None = None
        self._epoch = 0
        self.seconds = 0.0

    @property
    def recording(self) -> str:
        """Names the recording by its hands, which a copy or a run's bag of it has too."""
        return self._digest.hexdigest()[:16]

    def push(self, frame: Frame) -> None:
        self._origin = frame.t if self._origin is None else self._origin
        t = self.seconds = frame.t - self._origin
        if frame.epoch != self._epoch:
            self._keep(self._follower.cut())
            self._follower, self._epoch = Follower(self._settings), frame.epoch
        self._keep(self._follower.update(t, {signer.id: signer for signer in frame.signers}))
        for signer in frame.signers:
            for hand in kp.HANDS:
                self._digest.update(signer.points[hand, :2].astype(np.float32).tobytes())
        partner = frame.partner or nearest(frame)
        if partner and not (self._partners and self._partners[-1][1] == partner.id):
            self._partners.append((t, partner.id))
        self._close_spans(until=t)

    def finish(self) -> None:
        self._close_spans(until=math.inf)
        self._keep(self._follower.cut())

    def partner_in(self, span: Interval) -> int | None:
        middle = (span.start + span.end) / 2
        later = bisect_right(self._partners, middle, key=lambda change: change[0])
        return self._partners[later - 1][1] if later else None

    def best_seen(self, span: Interval, signers: Iterable[int]) -> int | None:
        """Someone who was lost and found again has had several ids."""
        return min(signers, key=lambda signer: self._hole_s(span, signer), default=None)

    def example(self, span: Interval, signer: int | None) -> Utterance:
        """An utterance as the robot cuts it or, if the span is only a part of one, that part."""
        if signer is None or self._hole_s(span, signer) > MAX_HOLE_S:
            raise UnusableSpanError("the hands were not seen throughout")
        segments = [each for each in self._segments[signer] if span.meets(each.start, each.end)]
        if not segments:
            raise UnusableSpanError(NO_SIGNING)
        if len(segments) > 1:
            raise UnusableSpanError("it holds several signs; give each an annotation of its own")
        (segment,) = segments
        if min(span.end, segment.end) - max(span.start, segment.start) > MAX_SIGN_S:
            raise UnusableSpanError(f"the signing goes on for over {MAX_SIGN_S:g} s; mark one sign")
        start = span.start if span.start > segment.start + _SLACK_S else -math.inf
        end = span.end if span.end < segment.end - _SLACK_S else math.inf
        inside = (start <= segment.times) & (segment.times <= end)
        example = segment.utterance.at(np.flatnonzero(inside))
        if not shows_raised_hands(example):
            raise UnusableSpanError("it is too short to hold a sign")
        return example

    def _hole_s(self, span: Interval, signer: int) -> float:
        return self._holes_s[span].get(signer, math.inf)

    def _close_spans(self, until: float) -> None:
        while self._open_spans and self._open_spans[0].end <= until:
            span = self._open_spans.popleft()
            self._holes_s[span] = self._follower.longest_holes_s(*span)

    def _keep(self, ended: Mapping[int, Segment]) -> None:
        for signer, segment in ended.items():
            if any(span.meets(segment.start, segment.end) for span in self._spans):
                self._segments[signer].append(segment)
