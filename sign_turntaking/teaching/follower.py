"""Cutting signers' keypoints into utterances, just as the robot does."""

from collections.abc import Mapping

from sign_turntaking.core.keypoints import Signer
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.perception.coverage import Coverage
from sign_turntaking.words.segments import Segment, Segmenter

_FORGET_S = 5.0  # by when their last utterance has long ended


class Follower:
    """Of one unbroken stream. Its arguments and results are by signer."""

    def __init__(self, settings: TranslationSettings) -> None:
        self._settings = settings
        self._segmenters: dict[int, Segmenter] = {}

    def update(self, t: float, signers: Mapping[int, Signer]) -> dict[int, Segment]:
        """The utterances that this frame ends."""
        for new in signers.keys() - self._segmenters.keys():
            self._segmenters[new] = Segmenter(self._settings, t, Coverage(t, from_the_start=True))
        ended = {}
        for who, segmenter in list(self._segmenters.items()):
            if segment := segmenter.update(t, signers.get(who)):
                ended[who] = segment
            if who not in signers and segmenter.unseen_s > _FORGET_S:
                del self._segmenters[who]
        return ended

    def cut(self) -> dict[int, Segment]:
        """Ends the open utterances."""
        return {who: cut for who, each in self._segmenters.items() if (cut := each.cut())}

    def longest_holes_s(self, start: float, end: float) -> dict[int, float]:
        segmenters = self._segmenters.items()
        return {who: each.coverage.longest_hole_s(start, end) for who, each in segmenters}
