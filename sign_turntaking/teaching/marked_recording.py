"""A recording played as `run` played it, so that times and signers are those of its ELAN file."""

from collections.abc import Iterable, Sequence

from sign_translation.inputs.utterance import Utterance
from sign_translation.reading import Reading
from sign_translation.signs.taught_signs import Source
from sign_turntaking.core.events import Input
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.marked_words import Mark
from sign_turntaking.teaching.span_cutter import Interval, SpanCutter


class MarkedRecording:
    def __init__(
        self, inputs: Iterable[Input], marks: Sequence[Mark], settings: PipelineSettings
    ) -> None:
        # The face is kept for any later model that reads the lips.
        settings = settings.model_copy(update={"face": True})
        self._transcript = Transcript(settings.mode)
        self._cutter = SpanCutter(settings, map(interval_of, marks))
        self._marked_signers = {mark.signer for mark in marks}
        for event in Pipeline(settings).run(inputs):
            self._transcript.add(event)
            if isinstance(event, Frame):
                self._cutter.push(event)
        self._cutter.finish()
        self.seconds = self._cutter.seconds

    def source(self, mark: Mark) -> Source:
        span = mark.span
        return Source(self._cutter.recording, mark.signer or "A", span.start_ms, span.end_ms)

    def example(self, mark: Mark) -> Utterance:
        return self._cutter.example(interval_of(mark), self._signer(mark))

    def readings(self, mark: Mark, *, final: bool) -> list[Reading]:
        """What the robot now makes of the turns, or of the utterances, in that span."""
        span, signer, origin = interval_of(mark), self._signer(mark), self._transcript.origin
        return [
            said.reading
            for said in self._transcript.translations
            if (said.signer, said.final) == (signer, final)
            and span.meets(said.start - origin, said.end - origin)
        ]

    def _signer(self, mark: Mark) -> int | None:
        """A lone signer is the partner, whichever name their tiers have."""
        span, names = interval_of(mark), self._transcript.names
        is_alone = len(set(names.values())) == len(self._marked_signers) == 1
        if self._transcript.mode == "robot" or not mark.signer or is_alone:
            return self._cutter.partner_in(span)
        return self._cutter.best_seen(span, (i for i in names if names[i] == mark.signer))


def interval_of(mark: Mark) -> Interval:
    return Interval(mark.span.start_ms / 1000, mark.span.end_ms / 1000)
