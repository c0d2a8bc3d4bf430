"""Frames and decisions to translations: of each utterance, and of each completed turn."""

import math
from collections import deque
from dataclasses import replace
from pathlib import Path

from sign_translation.crops import PictureSpec
from sign_translation.reading import joined
from sign_translation.signs import SignReader
from sign_translation.translator import Translator
from sign_turntaking.bundled import find_model
from sign_turntaking.events import Action, Decision, Translation, Turn
from sign_turntaking.keypoints import Frame
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.perception.partner import SMALLEST, shoulder_width
from sign_turntaking.segments import Segmenter, Utterance
from sign_turntaking.stages.crop_store import CropStore
from sign_turntaking.stages.taught import TaughtWatch
from sign_turntaking.stamps import StampFilter

_FORGET_S = 5.0
_REMEMBERED_UTTERANCES = 2000
_SLACK_S = 0.5  # how far the start of a turn and of its first utterance may differ


class TranslationStage:
    """Frames and decisions come by different ways, so either may be a little ahead of the other."""

    def __init__(self, settings: TranslationSettings) -> None:
        folder = find_model(settings.translation_model)
        self.stamps: StampFilter[Frame] = StampFilter()
        self._settings = settings
        self._translator = Translator.load_for_camera(folder, device=settings.device)
        spec, reader = self._translator.card.features, self._translator.reader
        self.crops = CropStore(spec) if isinstance(spec, PictureSpec) else None
        self._taught = None
        if isinstance(reader, SignReader) and settings.taught_signs:
            self._taught = TaughtWatch(Path(settings.taught_signs).expanduser(), reader.lexicon)
        self._t, self._epoch = -math.inf, 0
        self._waiting: list[Decision] = []
        self._restart()

    @property
    def faults(self) -> list[str]:
        if (
            self.crops is not None
            and not self.crops
            and any(not s.unseen_s for s in self._segmenters.values())
        ):
            return ["no crops arrive; give the pose node the same translation_model"]
        return self._taught.faults if self._taught else []

    def push(self, frame: Frame) -> list[Translation]:
        translations = []
        for passed, restarts in self.stamps.push(frame.t, frame):
            if restarts or passed.epoch != self._epoch:
                translations += self.flush()
                self._restart()
            self._t, self._epoch = passed.t, passed.epoch
            translations += self._segment(passed) + self._settle(passed.t)
            if self._taught:
                self._taught.update(passed.t)
            if self.crops:
                needed = (segmenter.kept_since for segmenter in self._segmenters.values())
                self.crops.forget_before(min(needed, default=passed.t))
        return translations

    def decide(self, decision: Decision) -> list[Translation]:
        self._waiting.append(decision)
        return self._settle(self._t)

    def flush(self) -> list[Translation]:
        """No more frames are coming: answer the waiting decisions, and read what is open."""
        translations = self._settle(math.inf)
        for signer, segmenter in self._segmenters.items():
            translations += self._read(signer, segmenter.cut())
        return translations

    def _restart(self) -> None:
        self._segmenters: dict[int, Segmenter] = {}
        self._turns: dict[int, Turn] = {}  # the open ones, by signer
        # Each with whether all of it was seen.
        self._said: deque[tuple[Translation, bool]] = deque(maxlen=_REMEMBERED_UTTERANCES)

    def _segment(self, frame: Frame) -> list[Translation]:
        for signer in frame.signers:
            if signer.id not in self._segmenters and shoulder_width(signer) >= SMALLEST:
                self._segmenters[signer.id] = Segmenter(self._settings, frame.t)
        translations = []
        for signer_id, segmenter in list(self._segmenters.items()):
            translations += self._read(
                signer_id, segmenter.update(frame.t, frame.signer(signer_id))
            )
            if segmenter.unseen_s > _FORGET_S:
                del self._segmenters[signer_id]
        return translations

    def _read(self, signer: int, utterance: Utterance | None) -> list[Translation]:
        if utterance is None:
            return []
        if self.crops is not None:
            utterance = self.crops.illustrated(signer, utterance)
        reading = self._translator.translate(utterance.signing)
        turn = self._turns.get(signer)
        translation = Translation(
            t=self._t,
            signer=signer,
            turn_id=turn.id if turn else 0,
            final=False,
            start=utterance.start,
            end=utterance.end,
            language=self._translator.card.language,
            reading=reading if utterance.whole else replace(reading, understood=False),
        )
        self._said.append((translation, utterance.whole))
        return [translation] if reading.text else []

    def _settle(self, t: float) -> list[Translation]:
        """Act on the decisions whose frames have been seen."""
        translations = []
        for decision in [each for each in self._waiting if each.t <= t + 1e-6]:
            self._waiting.remove(decision)
            if decision.turn is None:
                continue
            self._turns[decision.turn.signer] = decision.turn
            if decision.completes_turn:
                translations += self._complete(decision.t, decision.turn)
            if decision.completes_turn or decision.action == Action.REPAIR:
                del self._turns[decision.turn.signer]
        return translations

    def _complete(self, t: float, turn: Turn) -> list[Translation]:
        last = []
        segmenter = self._segmenters.get(turn.signer)
        if segmenter and segmenter.open_since is not None and segmenter.open_since <= turn.end:
            last = self._read(turn.signer, segmenter.cut())
        parts = [
            (said, whole)
            for said, whole in self._said
            if said.signer == turn.signer and said.end >= turn.start and said.start <= turn.end
        ]
        card = self._translator.card
        reading = joined([part.reading for part, _ in parts], card.decoding.threshold)
        came_late = parts and parts[0][0].start > turn.start + _SLACK_S
        if came_late or not all(whole for _, whole in parts):  # a lost part may have no words
            reading = replace(reading, understood=False)
        final = Translation(
            t, turn.signer, turn.id, True, turn.start, turn.end, card.language, reading
        )
        return [*last, final]
