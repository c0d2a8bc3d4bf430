"""Frames and decisions to translations: of each utterance, and of each completed turn."""

import math
from collections import deque
from dataclasses import replace

from sign_translation.inputs.crops import PictureSpec
from sign_translation.kinds import load_camera_reader
from sign_translation.reading import Reading, concatenate
from sign_translation.signs.reader import SignReader
from sign_translation.signs.taught_signs import TaughtSigns
from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.events import Action, Decision, Question, Translation, Turn
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.stamps import StampFilter
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.perception.coverage import Coverage
from sign_turntaking.perception.partner import SMALLEST, shoulder_width
from sign_turntaking.words.crop_store import CropStore
from sign_turntaking.words.segments import Segment, Segmenter
from sign_turntaking.words.taught_signs_watcher import TaughtSignsWatcher

_FORGET_S = 5.0
_BRIEF_REST_S = 2.0  # within a turn
_REMEMBERED_UTTERANCES = 2000


class TranslationStage:
    """Frames and decisions come by different ways, so either may be a little ahead of the other."""

    def __init__(self, settings: TranslationSettings) -> None:
        folder = find_model(settings.translation_model)
        self.stamps: StampFilter[Frame] = StampFilter()
        self._settings = settings
        self._reader = load_camera_reader(folder, device=settings.device)
        spec = self._reader.card.features
        self.crops = CropStore(spec) if isinstance(spec, PictureSpec) else None
        self._taught_signs = None
        store = TaughtSigns.named(settings.taught_signs)
        if store and isinstance(self._reader, SignReader):
            self._taught_signs = TaughtSignsWatcher(store, self._reader.lexicon)
        self._t, self._epoch = -math.inf, 0
        self._waiting: list[Decision] = []
        self._segmenters: dict[int, Segmenter] = {}
        self._turns: dict[int, Turn] = {}  # the open ones, by signer
        self._unclaimed: deque[Translation] = deque(maxlen=_REMEMBERED_UTTERANCES)
        self._at_start = True  # the next frame is the first of its stream
        self._interrupted_until = -math.inf  # newcomers until then may be signers who were lost

    @property
    def faults(self) -> list[str]:
        if (
            self.crops is not None
            and not self.crops
            and any(not s.unseen_s for s in self._segmenters.values())
        ):
            return ["no crops arrive; give the pose node the same translation_model"]
        return self._taught_signs.faults if self._taught_signs else []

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
        translations = self._segment(frame) + self._settle(frame.t)
        if self._taught_signs:
            self._taught_signs.update(frame.t)
        if self.crops:
            needed = (segmenter.kept_since for segmenter in self._segmenters.values())
            self.crops.forget_before(min(needed, default=frame.t))
        return translations

    def ask(self, question: Question) -> None:
        self._question = question

    def decide(self, decision: Decision) -> list[Translation]:
        self._waiting.append(decision)
        return self._settle(self._t)

    def flush(self) -> list[Translation]:
        """No more frames are coming: answer the waiting decisions, and read what is open."""
        translations = self._settle(math.inf)
        for signer, segmenter in self._segmenters.items():
            if segmenter.hands_are_up:
                segmenter.coverage.miss(self._t - 1e-3, self._t)
            translations += self._read(signer, segmenter.cut())
        return translations

    def start_over(self, first: Frame) -> list[Translation]:
        """Time starts again at that frame, or the pose stage was reset. Forget everyone."""
        signing = any(each.open_since is not None for each in self._segmenters.values())
        interrupted = signing or any(self._t - said.end < _BRIEF_REST_S for said in self._unclaimed)
        translations = self.flush()
        self._segmenters, self._turns = {}, {}
        self._unclaimed.clear()
        self._at_start, self._epoch = True, first.epoch
        self._interrupted_until = first.t + _FORGET_S if interrupted else -math.inf
        return translations

    def _admit_newcomers(self, frame: Frame) -> None:
        interrupted = frame.t < self._interrupted_until
        for signer in frame.signers:
            if signer.id not in self._segmenters and shoulder_width(signer) >= SMALLEST:
                coverage = Coverage(frame.t, from_the_start=self._at_start, interrupted=interrupted)
                self._segmenters[signer.id] = Segmenter(self._settings, frame.t, coverage)
        self._at_start = False

    def _segment(self, frame: Frame) -> list[Translation]:
        self._admit_newcomers(frame)
        translations = []
        for signer_id, segmenter in list(self._segmenters.items()):
            signer = frame.signer(signer_id)
            translations += self._read(signer_id, segmenter.update(frame.t, signer))
            if signer is None and signer_id in self._turns:
                self._interrupted_until = frame.t + _FORGET_S
            if signer is None and segmenter.unseen_s > _FORGET_S:
                del self._segmenters[signer_id]
        return translations

    def _read(self, signer: int, segment: Segment | None) -> list[Translation]:
        if segment is None:
            return []
        coverage, illustrated = self._segmenters[signer].coverage, True
        if self.crops is not None:
            segment, illustrated = self.crops.illustrated(signer, segment)
        reading = _within(self._reader.read(segment.utterance), segment)
        if not (illustrated and reading.text):
            coverage.miss(segment.start, segment.end)
        if not reading.text:
            return []
        turn = self._turns.get(signer)
        start = min(turn.start, segment.start) if turn else segment.start
        if not coverage.is_whole(start, self._t):
            reading = replace(reading, understood=False)
        translation = Translation(
            t=self._t,
            signer=signer,
            turn_id=turn.id if turn else 0,
            final=False,
            start=segment.start,
            end=segment.end,
            language=self._reader.card.language,
            reading=reading,
        )
        self._unclaimed.append(translation)
        return [translation]

    def _settle(self, t: float) -> list[Translation]:
        """Act on the decisions whose frames have been seen. A repair needs none."""
        translations = []
        for decision in list(self._waiting):
            if decision.t > t + 1e-6 and decision.action != Action.REPAIR:
                continue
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
        said = self._take_said(turn)
        parts = [each.reading for each in said if each.end >= turn.start]
        card = self._reader.card
        reading = concatenate(parts, card.decoding.threshold)
        whole = False
        if segmenter:
            for unanswered in (each for each in said if each.end < turn.start):
                segmenter.coverage.miss(unanswered.start, unanswered.end)
            whole = segmenter.coverage.close_turn(turn.start, t)
        reading = replace(reading, understood=reading.understood and whole)
        final = Translation(
            t, turn.signer, turn.id, True, turn.start, turn.end, card.language, reading
        )
        return [*last, final]

    def _take_said(self, turn: Turn) -> list[Translation]:
        """That signer's utterances since their last complete turn, up to the end of this one."""
        said = [u for u in self._unclaimed if u.signer == turn.signer and u.start <= turn.end]
        for translation in said:
            self._unclaimed.remove(translation)
        return said


def _within(reading: Reading, segment: Segment) -> Reading:
    """A reader also sees the hands rise and fall, which the segment's times leave out."""

    def clamped(t: float) -> float:
        return min(max(t, segment.start), segment.end)

    signs = (replace(s, start=clamped(s.start), end=clamped(s.end)) for s in reading.signs)
    return replace(reading, signs=tuple(signs))
