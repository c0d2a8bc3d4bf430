"""Which spans that someone has marked in a recording teach which word, and why others do not."""

import hashlib
import math
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from sign_translation.reading import Reading
from sign_translation.signs.taught_signs import Source, clean_word
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Input
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.perception.partner import nearest
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.elan import Span
from sign_turntaking.recordings.tiers import Mark
from sign_turntaking.teaching.example_cutter import (
    MAX_HOLE_S,
    MAX_SIGN_S,
    Cut,
    UtteranceCutter,
    shows_raised_hands,
)
from sign_turntaking.teaching.example_pool import Example, ExamplePool
from sign_turntaking.teaching.word_list import plain

_SLACK_S = 0.3  # a mark that leaves out less of an utterance leaves out only the rise or the fall
_LONGEST_NAME = 3  # in words; a longer text is a sentence


class UnusableSpanError(Exception):
    """Its text says why a span gives no example."""


class MarkedRecording:
    """It is played as `run` played it, so that times and signers are those of its ELAN file."""

    def __init__(
        self, inputs: Iterable[Input], marks: Sequence[Mark], settings: PipelineSettings
    ) -> None:
        # The face is kept for any later model that reads the lips.
        self._settings = settings.model_copy(update={"face": True})
        self._marked_signers = {mark.signer for mark in marks}
        self._spans = sorted({mark.span for mark in marks}, key=lambda span: span.end_s)
        self._open_spans = deque(self._spans)
        self._transcript = Transcript(settings.mode)
        self._cutter = UtteranceCutter(settings)
        self._segments: dict[int, list[Cut]] = defaultdict(list)  # by signer
        self._holes_s: dict[Span, dict[int, float]] = {}  # the longest, by signer
        self._partners: list[tuple[float, int]] = []  # from when
        self._digest = hashlib.sha256()  # of the hands, which a copy or a run's bag has too
        self.seconds = 0.0
        for event in Pipeline(self._settings).run(inputs):
            self._transcript.add(event)
            if isinstance(event, Frame):
                self._update(event)
        self._close_spans(until=math.inf)
        self._keep(self._cutter.cut())

    def source(self, mark: Mark) -> Source:
        recording, span = self._digest.hexdigest()[:16], mark.span
        return Source(recording, mark.signer or "A", span.start_ms, span.end_ms)

    def segments(self, mark: Mark) -> list[Cut] | None:
        """The utterances in its span, or None if the hands were not seen throughout."""
        signer = self._signer(mark)
        if signer is None or self._hole_s(mark.span, signer) > MAX_HOLE_S:
            return None
        return [each for each in self._segments[signer] if _meets(mark.span, each.start, each.end)]

    def example(self, mark: Mark) -> Utterance:
        """An utterance as the robot cuts it or, if the span is only a part of one, that part."""
        span, segments = mark.span, self.segments(mark)
        if segments is None:
            raise UnusableSpanError("the hands were not seen throughout")
        if not segments:
            raise UnusableSpanError("no signing was seen there")
        if len(segments) > 1:
            raise UnusableSpanError("it holds several signs; give each an annotation of its own")
        (segment,) = segments
        if min(span.end_s, segment.end) - max(span.start_s, segment.start) > MAX_SIGN_S:
            raise UnusableSpanError(f"the signing goes on for over {MAX_SIGN_S:g} s; mark one sign")
        start = span.start_s if span.start_s > segment.start + _SLACK_S else -math.inf
        end = span.end_s if span.end_s < segment.end - _SLACK_S else math.inf
        inside = (start <= segment.utterance.times) & (segment.utterance.times <= end)
        example = segment.utterance.at(np.flatnonzero(inside))
        if not shows_raised_hands(example):
            raise UnusableSpanError("it is too short to hold a sign")
        return example

    def readings(self, mark: Mark, *, final: bool) -> list[Reading]:
        """What the robot now makes of the turns, or of the utterances, in that span."""
        span, signer, origin = mark.span, self._signer(mark), self._transcript.origin
        return [
            each.reading
            for each in self._transcript.translations
            if (each.signer, each.final) == (signer, final)
            and _meets(span, each.start - origin, each.end - origin)
        ]

    def _signer(self, mark: Mark) -> int | None:
        """A lone signer is the partner, whichever name their tiers have."""
        span, names = mark.span, self._transcript.names
        is_alone = len(set(names.values())) == len(self._marked_signers) == 1
        if self._transcript.mode == "robot" or not mark.signer or is_alone:
            middle = (span.start_s + span.end_s) / 2
            later = bisect_right(self._partners, middle, key=lambda change: change[0])
            return self._partners[later - 1][1] if later else None
        # Someone who was lost and found again has had several ids, and the best seen counts.
        ids = [signer for signer, name in names.items() if name == mark.signer]
        return min(ids, key=lambda signer: self._hole_s(span, signer), default=None)

    def _update(self, frame: Frame) -> None:
        t = self.seconds = frame.t - self._transcript.origin
        self._keep(self._cutter.update(t, frame.signers, frame.epoch))
        for signer in frame.signers:
            for hand in kp.HANDS:
                self._digest.update(signer.points[hand, :2].astype(np.float32).tobytes())
        partner = frame.partner or nearest(frame)
        if partner and not (self._partners and self._partners[-1][1] == partner.id):
            self._partners.append((t, partner.id))
        self._close_spans(until=t)

    def _hole_s(self, span: Span, signer: int) -> float:
        return self._holes_s[span].get(signer, math.inf)

    def _close_spans(self, until: float) -> None:
        while self._open_spans and self._open_spans[0].end_s <= until:
            span = self._open_spans.popleft()
            self._holes_s[span] = self._cutter.longest_holes_s(span.start_s, span.end_s)

    def _keep(self, ended: Mapping[int, Cut]) -> None:
        for signer, segment in ended.items():
            if any(_meets(span, segment.start, segment.end) for span in self._spans):
                self._segments[signer].append(segment)


def _meets(span: Span, start: float, end: float) -> bool:
    """Whether the two share more than the blur of a boundary."""
    shared_s = min(span.end_s, end) - max(span.start_s, start)
    return shared_s > min(_SLACK_S, (span.end_s - span.start_s) / 2, (end - start) / 2)


class Lesson:
    """Gives the pool the marks that teach something."""

    def __init__(
        self,
        recording: MarkedRecording,
        marks: Sequence[Mark],
        pool: ExamplePool,
        known_words: Sequence[str],
        *,
        replace: bool,
    ) -> None:
        self._recording, self._marks, self._pool, self._replace = recording, marks, pool, replace
        self._spellings = {plain(word): word for word in known_words}
        self._glosses = {mark: recording.source(mark) for mark in marks if mark.is_gloss}

    def learn(self) -> dict[Mark, str]:
        """Gives the reason for each mark that is passed over."""
        passed_over: dict[Mark, str] = {}
        taken: dict[Source, Mark] = {}
        examples: dict[str, list[Example]] = defaultdict(list)
        for mark in self._marks:
            source = self._recording.source(mark)
            try:
                word = self._word(mark)
                self._check_other_tiers(mark)
                self._check_is_news(mark, word)
                utterance = self._recording.example(mark)
                self._check_is_one_sign(mark, word)
                if any(map(source.is_same_as, taken)):
                    raise UnusableSpanError("another tier marks the same signing")
            except UnusableSpanError as error:
                passed_over[mark] = str(error)
                continue
            taken[source] = mark
            spelling = self._spellings.setdefault(plain(word), word)
            examples[spelling].append(Example(utterance, source))
        for word, new in examples.items():
            refused = self._pool.add(word, new, replace=self._replace)
            passed_over |= {taken[source]: reason for source, reason in refused.items()}
        return passed_over

    def _word(self, mark: Mark) -> str:
        """As the robot will report it: a known word keeps its spelling, and a GLOSS is lowered."""
        text = mark.span.text
        if text.startswith("?"):
            raise UnusableSpanError("it is still a guess; remove the ? once the word is right")
        if not text[0].isalnum():
            raise UnusableSpanError("it is a remark or a code, not a word")
        try:
            word = clean_word(text.rstrip(".,;:!?"))
        except InputError:
            raise UnusableSpanError("it is too long or unprintable for a word") from None
        is_capitals = mark.is_gloss and word.isupper()
        return self._spellings.get(plain(word), word.lower() if is_capitals else word)

    def _check_other_tiers(self, mark: Mark) -> None:
        source = self._recording.source(mark)
        for gloss, glossed in self._glosses.items():
            if not source.is_same_as(glossed):
                continue
            if not mark.is_gloss:
                raise UnusableSpanError("its glosses are read instead")
            if plain(gloss.span.text) != plain(mark.span.text):
                raise UnusableSpanError("another tier gives the same signing another word")

    def _check_is_news(self, mark: Mark, word: str) -> None:
        """A text that the robot gives by itself may never have been checked."""
        if self._replace and self._pool.is_taught(word):
            return
        if self._pool.holds(word, self._recording.source(mark)):
            raise UnusableSpanError("it was learned before")
        for final in (True, False):
            readings = self._recording.readings(mark, final=final)
            text = " ".join(reading.text for reading in readings)
            agrees = plain(word) in map(plain, [text, *text.split("|")])  # as in "toilet|bathroom"
            if agrees and not mark.is_gloss and all(each.understood for each in readings):
                raise UnusableSpanError("the robot understands it already")

    def _check_is_one_sign(self, mark: Mark, word: str) -> None:
        """A text of several words may be one sign, as "living room" is, or several in a row."""
        length = len(word.split())
        if mark.is_gloss or length == 1 or plain(word) in self._spellings:
            return
        signs = sum(len(each.glosses) for each in self._recording.readings(mark, final=False))
        if signs > 1 or length > _LONGEST_NAME:
            raise UnusableSpanError(
                "it seems to hold several signs; mark each sign on a tier named gloss_A or gloss_B"
            )
