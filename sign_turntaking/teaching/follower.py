"""Cutting signers' keypoints into utterances, just as the robot does."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from sign_translation.inputs.utterance import Utterance
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.core.segments import ReaderStatus, Span
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.perception.track import Track, Tracks


class Cut(NamedTuple):
    """An utterance, from its first movement to its last. Its frames reach a little beyond both."""

    start: float
    end: float
    utterance: Utterance


class Follower:
    """Of one unbroken stream. Its arguments and results are by signer."""

    def __init__(self, settings: TranslationSettings) -> None:
        self._cutting = ReaderStatus(True, settings.utterance_pause_s, settings.max_utterance_s)
        self._tracks = Tracks()

    def update(self, t: float, signers: Mapping[int, Signer]) -> dict[int, Cut]:
        """The utterances that this frame ends."""
        self._tracks.observe(Frame(t, (0, 0), tuple(replace(s, id=i) for i, s in signers.items())))
        spans = ((track, track.cut_at_pause(self._cutting)) for track in self._tracks.values())
        return {track.id: _cut(track, span) for track, span in spans if span}

    def cut(self) -> dict[int, Cut]:
        """Ends the open utterances."""
        return {i: _cut(track, span) for i, track in self._tracks.items() if (span := track.cut())}

    def longest_holes_s(self, start: float, end: float) -> dict[int, float]:
        return {i: track.coverage.longest_hole_s(start, end) for i, track in self._tracks.items()}


def _cut(track: Track, span: Span) -> Cut:
    return Cut(span.start, span.end, span.of(track.keypoints(span.start)))
