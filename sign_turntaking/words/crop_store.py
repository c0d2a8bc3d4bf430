"""Crops that wait for their utterance to end. They come by another way than the keypoints."""

from collections import deque
from dataclasses import replace

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.utterance import Utterance
from sign_turntaking.core.events import Crops
from sign_turntaking.core.resampling import MAX_BRIDGE_S, nearest_frames

_SLOW_READER_S = 5.0


class CropStore:
    def __init__(self, spec: PictureSpec, max_utterance_s: float) -> None:
        self.are_missing = False  # for the latest utterance
        self._shapes = {part: (*spec.shape(part), 3) for part in spec.parts}
        self._kept_s = max_utterance_s + _SLOW_READER_S
        self._kept: deque[Crops] = deque()

    def add(self, crops: Crops) -> None:
        if {part: picture.shape for part, picture in crops.pictures.items()} != self._shapes:
            raise InputError("the crops are another model's; give both nodes one translation_model")
        while self._kept and self._kept[-1].t > crops.t:  # time has started again
            self._kept.pop()
        self._kept.append(crops)
        while self._kept[0].t < crops.t - self._kept_s:
            self._kept.popleft()

    def illustrated(self, signer: int, utterance: Utterance) -> Utterance | None:
        """With the nearest crops for each frame, or None if a frame has none near it."""
        own = [crops for crops in self._kept if crops.signer == signer]
        self.are_missing = not own
        if not own:
            return None
        times = np.array([crops.t for crops in own])
        chosen = nearest_frames(times, utterance.times)
        if np.abs(times[chosen] - utterance.times).max() > MAX_BRIDGE_S:
            return None
        pictures = tuple(tuple(own[i].pictures[part] for part in self._shapes) for i in chosen)
        return replace(utterance, crops=pictures)
