"""Crops that wait for their utterance to end. They come by another way than the keypoints."""

from collections import deque
from dataclasses import replace

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.crops import PictureSpec
from sign_turntaking.core.events import Crops
from sign_turntaking.core.resampling import MAX_BRIDGE_S, nearest_frames
from sign_turntaking.words.segments import Segment

_MAX_KEPT = 8000  # also when no keypoints come to say which are spent


class CropStore:
    def __init__(self, spec: PictureSpec) -> None:
        self._shapes = {part: (*spec.shape(part), 3) for part in spec.parts}
        self._kept: deque[Crops] = deque(maxlen=_MAX_KEPT)

    def __len__(self) -> int:
        return len(self._kept)

    def add(self, crops: Crops) -> None:
        if {part: picture.shape for part, picture in crops.pictures.items()} != self._shapes:
            raise InputError("the crops are another model's; give both nodes one translation_model")
        while self._kept and self._kept[-1].t > crops.t:  # time has started again
            self._kept.pop()
        self._kept.append(crops)

    def forget_before(self, t: float) -> None:
        while self._kept and self._kept[0].t < t - MAX_BRIDGE_S:
            self._kept.popleft()

    def illustrated(self, signer: int, segment: Segment) -> tuple[Segment, bool]:
        """With the nearest crops for each frame, and whether every frame had some near it."""
        own = [crops for crops in self._kept if crops.signer == signer]
        if not own:
            return segment, False
        times = np.array([crops.t for crops in own])
        chosen = nearest_frames(times, segment.times)
        pictures = tuple(tuple(own[i].pictures[part] for part in self._shapes) for i in chosen)
        near = bool(np.abs(times[chosen] - segment.times).max() <= MAX_BRIDGE_S)
        return replace(segment, utterance=replace(segment.utterance, crops=pictures)), near
