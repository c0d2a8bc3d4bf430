"""Segments to translations. Whatever the stage remembers is a cache, which changes no reading."""

from dataclasses import replace

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import RATE_HZ
from sign_translation.reader import Evidence
from sign_translation.reading import Doubt, Reading
from sign_translation.signs.reader import SignReader
from sign_turntaking.core.events import Gesture, GestureKind, Question
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.core.segments import (
    FLUENCY_KNOWN_S,
    Purpose,
    ReaderStatus,
    Readout,
    Segment,
    Span,
)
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
        reading = self._answer(segment)
        if self._may_be_a_command(segment):
            reading = self._with_commands(segment, reading)
        language = self.translator.reader.card.language
        return Readout(segment.id, (segment.translation(reading, language),) if reading else ())

    def _may_be_a_command(self, segment: Segment) -> bool:
        """Before a turn is over, only where a find would end it sooner."""
        kind = KINDS[segment.question.kind]
        if not (segment.question.commands and segment.utterances):
            return False
        if segment.purpose == Purpose.TURN:
            return segment.doubt != Doubt.TOO_LONG
        is_sought = kind.has_menu or kind.is_spelled
        return is_sought and isinstance(self.translator.reader, SignReader)

    def _with_commands(self, segment: Segment, answer: Reading | None) -> Reading | None:
        self.translator.refresh()
        examined = [self._examine(segment, span) for span in segment.utterances]
        evidence = [each for each in examined if each is not None]
        reading = self.translator.with_commands(answer or Reading(), evidence, segment)
        if not reading.is_command:
            return reading if answer else None
        reading = with_head(reading, _heads(segment), self.translator.reader, yes_no=False)
        return (
            _unseen(reading, segment) if segment.doubt or len(evidence) < len(examined) else reading
        )

    def _answer(self, segment: Segment) -> Reading | None:
        kind, reader = KINDS[segment.question.kind], self.translator.reader
        if kind.is_spelled:
            return self._letters(segment)
        if segment.purpose == Purpose.PREVIEW and not isinstance(reader, SignReader):
            # It would make a whole sentence of a half, so it only reads ahead what has ended.
            for span in segment.utterances[:-1]:
                self._examine(segment, span)
            return None
        self.translator.refresh()
        examined = [self._examine(segment, span) for span in segment.utterances]
        evidence = [each for each in examined if each is not None]
        if not evidence and segment.purpose != Purpose.TURN:
            return None
        if segment.purpose == Purpose.PREVIEW and not kind.has_menu:
            return self._if_too_fluent(segment, evidence)
        if segment.doubt == Doubt.TOO_LONG:
            return reader.interpret(evidence).doubted(Doubt.TOO_LONG)
        heads = _heads(segment)
        if kind.takes_head and heads and not evidence:
            reading = head_answer(heads)
        elif letters := self.translator.spelling.unasked(segment.keypoints):
            return letters
        else:
            reading = self.translator.read(evidence, segment.question)
            if segment.purpose == Purpose.TURN and reading.doubt == Doubt.UNEXPECTED:
                is_too_fluent = self._is_too_fluent(evidence)
                reading = reading.doubted(Doubt.TOO_LONG) if is_too_fluent else reading
            reading = with_head(reading, heads, reader, yes_no=kind.takes_head)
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

    def _if_too_fluent(self, segment: Segment, evidence: list[Evidence]) -> Reading | None:
        if segment.t - segment.start < FLUENCY_KNOWN_S or not self._is_too_fluent(evidence):
            return None
        if self.translator.spelling.unasked(segment.keypoints):
            return None
        return self.translator.reader.interpret(evidence[-1:]).doubted(Doubt.TOO_LONG)

    def _is_too_fluent(self, turn: list[Evidence]) -> bool:
        """Whether a recogniser cannot follow it."""
        reader = self.translator.reader
        if not isinstance(reader, SignReader):
            return False
        is_unbroken = any(len(spotting.times) / RATE_HZ >= _UNBROKEN_S for spotting in turn)
        return is_unbroken and reader.clarity(turn) < reader.card.decoding.least_clarity

    def _examine(self, segment: Segment, span: Span) -> Evidence | None:
        utterance = span.of(segment.keypoints)
        key = hash((segment.signer, span, utterance.hands.tobytes()))
        if key in self._evidence:
            return self._evidence[key]
        waves = [
            (each.start, each.end)
            for each in segment.gestures
            if each.gesture == GestureKind.WAVE and span.start < each.end <= span.last_frame + 0.02
        ]
        # A reader also sees the hands rise and fall, which the signs' times are to leave out.
        stamps = utterance.times.clip(span.start, span.end)
        crops, examine = self.crops, self.translator.reader.examine
        shown = utterance if crops is None else crops.illustrated(segment.signer, utterance)
        evidence = examine(replace(shown, stamps=stamps), waves) if shown else None
        is_growing = segment.purpose == Purpose.PREVIEW and span == segment.utterances[-1]
        if not is_growing:
            self._evidence[key] = evidence
        if len(self._evidence) > _CACHED_UTTERANCES:
            del self._evidence[next(iter(self._evidence))]
        return evidence


def _heads(segment: Segment) -> list[Gesture]:
    return [each for each in segment.gestures if each.gesture != GestureKind.WAVE]


def _unseen(reading: Reading, segment: Segment) -> Reading:
    """The whole is in doubt, and so is each sign with a hole in it."""
    signs = tuple(
        replace(sign, doubt=Doubt.UNSEEN)
        if any(hole.overlaps(sign.start, sign.end) for hole in segment.holes)
        else sign
        for sign in reading.signs
    )
    return replace(reading, signs=signs).doubted(Doubt.UNSEEN)
