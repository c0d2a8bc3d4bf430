"""Examples of a sign from recordings or a camera, cut out just as the robot cuts utterances."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import MIN_FRAMES, REST_DEPTH, Utterance, raised
from sign_turntaking.core.events import Input, Pictures
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.core.resampling import MAX_BRIDGE_S
from sign_turntaking.core.segments import ReaderStatus, Span
from sign_turntaking.core.stamps import Padding, StampFilter
from sign_turntaking.parameters import PipelineSettings, TranslationSettings
from sign_turntaking.perception.depths import FOLDED_DEPTH, RAISED_DEPTH
from sign_turntaking.perception.partner import nearest
from sign_turntaking.perception.track import Track, Tracks
from sign_turntaking.perception.tracking.tracker import Tracker
from sign_turntaking.recordings.sources import open_recording

MAX_SIGN_S = 10.0
MAX_HOLE_S = 0.6
_LOW_SIGN_TRAVEL = 0.15  # in shoulder widths; low hands that move less lie folded
_COUNTDOWN_S = 3
_PATIENCE_S = 15.0
_TEACHER = 0  # in place of their id, which changes if they are lost for a moment


class Cut(NamedTuple):
    """An utterance, from its first movement to its last. Its frames reach a little beyond both."""

    start: float
    end: float
    utterance: Utterance


class UtteranceCutter:
    """Cuts a stream just as the robot does, and starts afresh at a break. Results are by signer."""

    def __init__(self, settings: TranslationSettings) -> None:
        self._cutting = ReaderStatus(True, settings.utterance_pause_s, settings.max_utterance_s)
        self._tracks = Tracks()
        self._epoch: int | None = None
        self.broken_at = -math.inf

    def update(self, t: float, signers: Iterable[Signer], epoch: int = 0) -> dict[int, Cut]:
        """The utterances that this frame ends."""
        ended = {}
        if self._epoch not in (None, epoch):
            ended, self._tracks, self.broken_at = self.cut(), Tracks(), t
        self._epoch = epoch
        self._tracks.observe(Frame(t, (0, 0), tuple(signers)))
        spans = ((track, track.cut_at_pause(self._cutting)) for track in self._tracks.values())
        return ended | {track.id: _cut(track, span) for track, span in spans if span}

    def cut(self) -> dict[int, Cut]:
        """Ends the open utterances."""
        return {i: _cut(track, span) for i, track in self._tracks.items() if (span := track.cut())}

    def whole(self, signer: int) -> Cut | None:
        """All that has been seen of them, as one utterance."""
        if track := self._tracks.get(signer):
            return Cut(track.first_seen_at, track.seen_at, track.keypoints(track.first_seen_at))
        return None

    def longest_holes_s(self, start: float, end: float) -> dict[int, float]:
        return {i: track.coverage.longest_hole_s(start, end) for i, track in self._tracks.items()}


def _cut(track: Track, span: Span) -> Cut:
    return Cut(span.start, span.end, span.of(track.keypoints(span.start)))


class ExampleCutter:
    def __init__(self, settings: PipelineSettings) -> None:
        # The face is kept for any later model that reads the lips.
        self._settings = settings.model_copy(update={"face": True})

    def from_recording(self, name: str, inputs: Iterable[Input]) -> list[Utterance]:
        """Each time that the hands go up, sign and come down, or all of a trimmed clip."""
        cutter = UtteranceCutter(self._settings)
        examples = [utterance for _, utterance in self._watch(inputs, name, cutter) if utterance]
        whole = cutter.whole(_TEACHER) if len(examples) <= 1 else None
        if whole and _is_trimmed(whole, has_utterance=bool(examples)):
            return [example] if (example := _example(whole, cutter, name)) else examples
        return examples

    def from_file(self, name: str, fps: float | None) -> list[Utterance]:
        """One example at least."""
        if examples := self.from_recording(name, open_recording([name], fps=fps)):
            return examples
        raise InputError(
            f"{name}: no signing was found; show the signer from the waist up, "
            "with the hands in view throughout"
        )

    def from_camera(
        self, name: str, inputs: Iterable[Input], count: int, say: Callable[[str], None]
    ) -> list[Utterance]:
        """Counts down to each example. A sign that ends during the countdown is passed over."""
        examples: list[Utterance] = []
        began, announced = None, None
        for t, utterance in self._watch(inputs, name, UtteranceCutter(self._settings)):
            began = t if began is None else began
            left = max(0, math.ceil(began + _COUNTDOWN_S - t))
            if left != announced:
                prompt = f"Sign, and lower your hands ({len(examples) + 1} of {count})."
                say(f"{left} ..." if left else prompt)
                announced = left
            if utterance and not left:
                examples.append(utterance)
                began = t
                if len(examples) == count:
                    return examples
            elif t > began + _COUNTDOWN_S + _PATIENCE_S:
                break
        raise InputError(
            f"camera {name}: no sign was seen; stand so that it sees you from the waist up"
        )

    @cached_property
    def _tracker(self) -> Tracker:
        return Tracker(self._settings)

    def _frames(self, inputs: Iterable[Input]) -> Iterator[Frame]:
        """Those that the robot's stamp filter passes, without the padding of a slow camera."""
        padding = Padding()
        stamps: StampFilter[Pictures | Frame] = StampFilter()
        timed = (item for item in inputs if isinstance(item, Pictures | Frame))
        passed = (each for item in timed for each, _ in stamps.push(item.t, item))
        for index, item in enumerate(passed):
            if index == 0 and isinstance(item, Pictures):
                self._tracker.reset()
            frame = item if isinstance(item, Frame) else self._tracker.process(item.t, *item.images)
            if not padding.is_padding(frame.t, repeated=frame.repeated):
                yield frame

    def _watch(
        self, inputs: Iterable[Input], name: str, cutter: UtteranceCutter
    ) -> Iterator[tuple[float, Utterance | None]]:
        """Each frame's time, with the sign that it ends. Every recording gives rising times."""
        t = 0.0
        for frame in self._frames(inputs):
            t, teacher = frame.t, frame.partner or nearest(frame)
            ended = cutter.update(
                t, [replace(teacher, id=_TEACHER)] if teacher else [], frame.epoch
            )
            yield t, _example(ended.get(_TEACHER), cutter, name)
        yield t, _example(cutter.cut().get(_TEACHER), cutter, name)


def _example(segment: Cut | None, cutter: UtteranceCutter, name: str) -> Utterance | None:
    """An example is one sign by itself, so only a hole within it matters.

    A sign that begins just after a break in the stream may have lost its beginning there.
    """
    if segment is None or segment.start < cutter.broken_at + MAX_BRIDGE_S:
        return None
    if cutter.longest_holes_s(segment.start, segment.end).get(_TEACHER, math.inf) > MAX_HOLE_S:
        return None
    if segment.end - segment.start > MAX_SIGN_S:
        raise InputError(f"{name}: the signing goes on for over {MAX_SIGN_S:g} s; show one sign")
    return segment.utterance if shows_raised_hands(segment.utterance) else None


def _is_trimmed(clip: Cut, *, has_utterance: bool) -> bool:
    """Dictionaries cut off the rise and the fall. What is left may move too little to begin an
    utterance, or begin one only halfway, and a letter does not move at all."""
    up, frames = raised(clip.utterance, RAISED_DEPTH)
    if clip.end - clip.start > MAX_SIGN_S or 2 * len(up) <= len(clip.utterance):
        return False
    dominant = up.hands[up.hands[:, 1, 0, 3] > 0, 1]  # (T, 21, 4)
    is_high = dominant[:, 0, 1] < FOLDED_DEPTH
    if has_utterance:
        return bool(frames[0] == 0 and is_high[0])
    return bool(is_high.any() or np.ptp(dominant[..., :2], axis=0).max() > _LOW_SIGN_TRAVEL)


def shows_raised_hands(utterance: Utterance) -> bool:
    if len(utterance) < MIN_FRAMES:
        return False
    return len(raised(utterance, REST_DEPTH)[0]) >= MIN_FRAMES
