"""Segments to translations. Whatever the stage remembers is a cache, which changes no reading."""

from dataclasses import replace

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import RATE_HZ
from sign_translation.reader import Evidence
from sign_translation.reading import Doubt, Reading
from sign_translation.signs.reader import SignReader
from sign_turntaking.core.events import GestureKind, Question
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.core.segments import Purpose, ReaderStatus, Readout, Segment, Span
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.words.crop_store import CropStore
from sign_turntaking.words.head_marks import head_answer, with_head
from sign_turntaking.words.translator import Translator

_CACHED_UTTERANCES = 200
_UNBROKEN_S = 3.0  # with raised hands; one sign at a time is shorter


class ReadingStage:
    def __init__(self, settings: TranslationSettings) -> None:
        self.status = ReaderStatus(True, settings.utterance_pause_s, settings.max_utterance_s)
        self.translator = Translator(settings)
        self._gets_lips = self.translator.reads_lips
        spec = self.translator.crops
        self.crops = CropStore(spec, settings.max_utterance_s) if spec else None
        self._evidence: dict[int, Evidence | None] = {}  # by an utterance's content

    @property
    def faults(self) -> list[str]:
        if self.crops is not None and self.crops.are_missing:
            return ["no crops arrive; give the pose node the same translation_model"]
        return self.translator.taught_signs.faults if self.translator.taught_signs else []

    def reconfigure(self, settings: TranslationSettings, question: Question) -> None:
        """Take another model, `vocabulary` or `taught_signs`, while that question is open.
        A bad value raises an `InputError`, and changes nothing."""
        translator = Translator(settings)
        lacks_lips = translator.reads_lips and not self._gets_lips
        if lacks_lips or translator.crops != self.translator.crops:
            raise InputError(
                f"{translator.name}: needs other inputs from the pose node; "
                "start the nodes again with this translation_model"
            )
        try:
            translator.check(question)
        except InputError as error:
            raise InputError(f"{translator.name}: cannot read the open question: {error}") from None
        self.translator, self._evidence = translator, {}

    def check(self, question: Question) -> Question:
        """With its `alphabet` and `touch_only`. Raises `InputError` if it cannot be asked."""
        self.translator.refresh()
        return self.translator.check(question)

    def read(self, segment: Segment) -> Readout:
        if segment.purpose == Purpose.CHECK:
            try:
                asked = self.check(segment.question)
                return Readout(segment.id, alphabet=asked.alphabet, touch_only=asked.touch_only)
            except InputError as error:
                return Readout(segment.id, refusal=str(error))
        reading = self._reading(segment)
        language = self.translator.reader.card.language
        return Readout(segment.id, (segment.translation(reading, language),) if reading else ())

    def _reading(self, segment: Segment) -> Reading | None:
        if KINDS[segment.question.kind].is_spelled:
            return self._letters(segment)
        if segment.purpose in (Purpose.PREPARE, Purpose.PREVIEW):
            return self._preview(segment)
        self.translator.refresh()
        examined = [self._examine(segment, span) for span in segment.utterances]
        evidence = [each for each in examined if each is not None]
        if not evidence and segment.purpose == Purpose.UTTERANCE:
            return None
        if segment.doubt == Doubt.TOO_LONG:
            return self.translator.reader.interpret(evidence).doubted(Doubt.TOO_LONG)
        kind = KINDS[segment.question.kind]
        heads = [each for each in segment.gestures if each.gesture != GestureKind.WAVE]
        if kind.takes_head and heads and not evidence:
            reading = head_answer(heads)
        elif letters := self.translator.spelling.unasked(segment.keypoints):
            return letters
        else:
            reading = self.translator.read(evidence, segment.question)
            reading = with_head(reading, heads, self.translator.reader, yes_no=kind.takes_head)
        return (
            _unseen(reading, segment) if segment.doubt or len(evidence) < len(examined) else reading
        )

    def _letters(self, segment: Segment) -> Reading | None:
        spelling = self.translator.spelling
        if segment.purpose == Purpose.TURN:
            reading = spelling.answer(segment.keypoints, segment.question)
            return _unseen(reading, segment) if segment.doubt else reading
        reading = spelling.so_far(segment.keypoints, segment.question)
        return reading if reading.text else None

    def _preview(self, segment: Segment) -> Reading | None:
        """Says so if a recogniser cannot follow the signing. It keeps what it has examined, so the
        words are ready sooner after a pause."""
        reader = self.translator.reader
        if not isinstance(reader, SignReader):
            return None
        lattices = [self._examine(segment, span) for span in segment.utterances]
        if segment.purpose == Purpose.PREPARE or lattices[-1] is None:
            return None
        found = [lattice for lattice in lattices if lattice is not None]
        seconds = [len(lattice.times) / RATE_HZ for lattice in found]
        if max(seconds) < _UNBROKEN_S or self.translator.spelling.unasked(segment.keypoints):
            return None
        clarity = np.average([reader.clarity(lattice) for lattice in found], weights=seconds)
        if clarity >= reader.card.decoding.least_clarity:
            return None
        return reader.interpret(found[-1:]).doubted(Doubt.TOO_LONG)

    def _examine(self, segment: Segment, span: Span) -> Evidence | None:
        utterance = span.of(segment.keypoints)
        key = hash((segment.signer, span, utterance.hands.tobytes()))
        if key not in self._evidence:
            waves = [
                (each.start, each.end)
                for each in segment.gestures
                if each.gesture == GestureKind.WAVE
                and span.start < each.end <= span.last_frame + 0.02
            ]
            shown = (
                self.crops.illustrated(segment.signer, utterance)
                if self.crops is not None
                else utterance
            )
            # A reader also sees the hands rise and fall, which the signs' times are to leave out.
            stamps = utterance.times.clip(span.start, span.end)
            examine = self.translator.reader.examine
            self._evidence[key] = examine(replace(shown, stamps=stamps), waves) if shown else None
            if len(self._evidence) > _CACHED_UTTERANCES:
                del self._evidence[next(iter(self._evidence))]
        return self._evidence[key]


def _unseen(reading: Reading, segment: Segment) -> Reading:
    """The whole is in doubt, and so is each sign with a hole in it."""
    signs = tuple(
        replace(sign, doubt=Doubt.UNSEEN)
        if any(hole.overlaps(sign.start, sign.end) for hole in segment.holes)
        else sign
        for sign in reading.signs
    )
    return replace(reading, signs=signs).doubted(Doubt.UNSEEN)
