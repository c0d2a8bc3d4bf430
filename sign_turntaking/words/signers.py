"""Everyone in view, each with a segmenter of their own."""

import math
from collections.abc import Container

from sign_turntaking.core.keypoints import Frame
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.perception.coverage import Coverage
from sign_turntaking.perception.partner import SMALLEST, shoulder_width
from sign_turntaking.words.segments import Segment, Segmenter

_FORGET_S = 5.0


class Signers:
    def __init__(self, settings: TranslationSettings) -> None:
        self.segmenters: dict[int, Segmenter] = {}
        self._settings = settings
        self._at_start = True  # the next frame is the first of its stream
        self._interrupted_until = -math.inf  # newcomers until then may be signers who were lost

    @property
    def anyone_in_view(self) -> bool:
        return any(not segmenter.unseen_s for segmenter in self.segmenters.values())

    @property
    def anyone_signing(self) -> bool:
        return any(segmenter.open_since is not None for segmenter in self.segmenters.values())

    def update(self, frame: Frame, in_a_turn: Container[int]) -> dict[int, Segment]:
        """The utterances that this frame ends, by signer."""
        self._admit_newcomers(frame)
        ended = {}
        for signer_id, segmenter in list(self.segmenters.items()):
            signer = frame.signer(signer_id)
            if segment := segmenter.update(frame.t, signer):
                ended[signer_id] = segment
            elif signer is None and segmenter.unseen_s > _FORGET_S:
                del self.segmenters[signer_id]
            if signer is None and signer_id in in_a_turn:
                self._interrupted_until = frame.t + _FORGET_S
        return ended

    def start_over(self, t: float, *, interrupted: bool) -> None:
        self.segmenters, self._at_start = {}, True
        self._interrupted_until = t + _FORGET_S if interrupted else -math.inf

    def _admit_newcomers(self, frame: Frame) -> None:
        interrupted = frame.t < self._interrupted_until
        for signer in frame.signers:
            if signer.id not in self.segmenters and shoulder_width(signer) >= SMALLEST:
                coverage = Coverage(frame.t, from_the_start=self._at_start, interrupted=interrupted)
                self.segmenters[signer.id] = Segmenter(self._settings, frame.t, coverage)
        self._at_start = False
