"""Telling a new picture from a repeat of the last, as padded and frozen streams give them.

A video codec goes on refining a repeated picture, so it is seldom the very same. But it has no
fresh sensor noise, and its movement has stopped dead, whereas real hands slow down.
"""

import cv2
import numpy as np

from sign_turntaking.core.image import Image

_SAMPLES, _CELLS = (256, 192), (32, 24)
# Changes are in levels of 255: the mean of the whole picture, or of the cell that changes most.
_SENSOR_NOISE = 0.9
_CODEC_NOISE = (0.5, 6.0)  # of a cell, after a still picture and after the strongest movement
_SUDDEN_STOP = 0.2  # of the last new picture's change


class Repeats:
    """Follows one camera."""

    def __init__(self) -> None:
        self._latest: Image | None = None  # samples of the last new picture
        self._tolerance = _CODEC_NOISE[0]

    def is_repeat(self, image: Image) -> bool:
        samples = np.asarray(cv2.resize(image, _SAMPLES, interpolation=cv2.INTER_NEAREST), np.uint8)
        if self._latest is not None:
            change = cv2.absdiff(samples, self._latest).astype(np.float32)
            cells = cv2.resize(change, _CELLS, interpolation=cv2.INTER_AREA)
            if cells.mean() < _SENSOR_NOISE and cells.max() < self._tolerance:
                return True
            self._tolerance = float(np.clip(_SUDDEN_STOP * cells.max(), *_CODEC_NOISE))
        self._latest = samples
        return False
