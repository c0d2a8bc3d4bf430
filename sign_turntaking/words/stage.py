"""Frames and decisions to translations: of each utterance, and of each completed turn."""

import math

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Action, Decision, Question, Translation, Turn
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.stamps import FrameFilter
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.words.crop_store import CropStore
from sign_turntaking.words.questions import Questions
from sign_turntaking.words.segments import Segment
from sign_turntaking.words.signers import Signers
from sign_turntaking.words.translator import Translator
from sign_turntaking.words.turn_reader import TurnReader

_BRIEF_REST_S = 2.0  # within a turn


class TranslationStage:
    """Frames and decisions come by different ways, so either may be a little ahead of the other."""

    def __init__(self, settings: TranslationSettings) -> None:
        self.stamps = FrameFilter()
        self._translator = Translator(settings)
        self._gets_lips = self._translator.reads_lips
        self.crops = CropStore(self._translator.crops) if self._translator.crops else None
        self._t, self._epoch = -math.inf, 0
        self._waiting: list[Decision] = []
        self._questions = Questions()
        self._signers = Signers(settings)
        self._readers: dict[int, TurnReader] = {}  # by signer

    @property
    def faults(self) -> list[str]:
        if self.crops is not None and not self.crops and self._signers.anyone_in_view:
            return ["no crops arrive; give the pose node the same translation_model"]
        return self._translator.taught_signs.faults if self._translator.taught_signs else []

    def ask(self, question: Question) -> None:
        """It holds for each turn that is claimed after the latest frame, until the next question.
        One that cannot be asked raises an `InputError`, and changes nothing."""
        self._translator.check(question)
        self._questions.add(self._t, question)

    def reconfigure(self, settings: TranslationSettings) -> None:
        """Take another model, `vocabulary` or `taught_signs`, from the next turn on.
        A bad value raises an `InputError`, and changes nothing."""
        translator = Translator(settings)
        lacks_lips = translator.reads_lips and not self._gets_lips
        if lacks_lips or translator.crops != self._translator.crops:
            raise InputError(
                f"{translator.name}: needs other inputs from the pose node; "
                "start the nodes again with this translation_model"
            )
        try:
            translator.check(self._questions.latest)
        except InputError as error:
            raise InputError(f"{translator.name}: cannot read the open question: {error}") from None
        self._translator = translator

    def push(self, frame: Frame) -> list[Translation]:
        translations = []
        for passed, restarts in self.stamps.push(frame.t, frame):
            if restarts or passed.epoch != self._epoch:
                translations += self.start_over(passed)
            translations += self.follow(passed)
        return translations

    def follow(self, frame: Frame) -> list[Translation]:
        """`push` for a frame whose stamp and epoch are known to follow the last."""
        self._t = frame.t
        segmenters = self._signers.segmenters
        in_a_turn = {signer for signer, reader in self._readers.items() if reader.in_a_turn}
        translations = []
        for signer, segment in self._signers.update(frame, in_a_turn).items():
            translations += self._read(signer, segment)
        translations += self._settle(frame.t)
        for signer, reader in list(self._readers.items()):
            if signer in segmenters:
                translations += reader.watch(frame.t, segmenters[signer])
            elif not reader.in_a_turn:
                del self._readers[signer]
        if self._translator.taught_signs:
            self._translator.taught_signs.update(frame.t)
        if self.crops:
            needed = (segmenter.kept_since for segmenter in segmenters.values())
            self.crops.forget_before(min(needed, default=frame.t))
        return translations

    def decide(self, decision: Decision) -> list[Translation]:
        self._waiting.append(decision)
        return self._settle(self._t)

    def flush(self) -> list[Translation]:
        """No more frames are coming: answer the waiting decisions, and read what is open."""
        translations = self._settle(math.inf)
        for signer, segmenter in self._signers.segmenters.items():
            if segmenter.hands_are_up:
                segmenter.coverage.miss(self._t - 1e-3, self._t)
            translations += self._read(signer, segmenter.cut())
        return translations

    def start_over(self, first: Frame) -> list[Translation]:
        """Time starts again at that frame, or the pose stage was reset. Forget everyone."""
        ends = (reader.unclaimed_until for reader in self._readers.values())
        paused = any(end is not None and self._t - end < _BRIEF_REST_S for end in ends)
        interrupted = paused or self._signers.anyone_signing
        translations = self.flush()
        self._signers.start_over(first.t, interrupted=interrupted)
        self._questions.start_over()
        self._readers = {}
        self._t, self._epoch = -math.inf, first.epoch
        return translations

    def _reader_of(self, signer: int) -> TurnReader:
        if signer not in self._readers:
            self._readers[signer] = TurnReader(signer, self._questions)
        return self._readers[signer]

    def _read(self, signer: int, segment: Segment | None) -> list[Translation]:
        if segment is None:
            return []
        segmenter = self._signers.segmenters[signer]
        if self.crops is not None:
            segment, illustrated = self.crops.illustrated(signer, segment)
            if not illustrated:
                segmenter.coverage.miss(segment.start, segment.end)
        return self._reader_of(signer).read(self._t, segment, segmenter, self._translator)

    def _settle(self, t: float) -> list[Translation]:
        """Act on the decisions whose frames have been seen. A repair needs none."""
        translations = []
        for decision in list(self._waiting):
            if decision.t > t + 1e-6 and decision.action != Action.REPAIR:
                continue
            self._waiting.remove(decision)
            if decision.turn is None:
                continue
            reader = self._reader_of(decision.turn.signer)
            reader.follow(decision.turn, self._translator)
            if decision.completes_turn:
                translations += self._complete(decision, decision.turn)
            elif decision.action == Action.REPAIR:
                reader.abandon()
        return translations

    def _complete(self, decision: Decision, turn: Turn) -> list[Translation]:
        last = []
        segmenter = self._signers.segmenters.get(turn.signer)
        if segmenter and segmenter.open_since is not None and segmenter.open_since <= turn.end:
            last = self._read(turn.signer, segmenter.cut())
        return [*last, self._reader_of(turn.signer).complete(decision, segmenter)]
