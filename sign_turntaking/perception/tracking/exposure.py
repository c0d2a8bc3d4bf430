"""Brightening a dim camera's pictures, since the networks learned from well-lit ones."""

from collections.abc import Sequence

import cv2
import numpy as np

from sign_turntaking.core.image import Image
from sign_turntaking.perception.tracking.regions import Region

# A picture's level is the brightness, of 255, that its highlights reach.
_HIGHLIGHTS = 0.95
_WANTED_LEVEL, _DIM_LEVEL, _DARK_LEVEL = 200, 120, 45
_MAX_GAIN = 12.0
_NOISY_GAIN = 2.0  # from here on, the sensor's noise is smoothed too
_STEADY_RATIO = 1.25  # smaller changes of the light leave the gain alone, or all would flicker
_SAMPLES = 24  # along each side of a region


class Exposure:
    """One camera's gain. It is 1 in ordinary light, so that those pictures stay as they are."""

    def __init__(self) -> None:
        self.too_dark = False
        self._gain = 1.0
        self._level: float | None = None

    def correct(self, image: Image, people: Sequence[Region]) -> Image:
        """The light is measured on the people, if there are any: a window may be behind them."""
        height, width = image.shape[:2]
        regions = people or [Region(width / 2, height / 2, min(width, height))]
        level = max(_level(image, region) for region in regions)
        if self._level is None or not 1 / _STEADY_RATIO < level / self._level < _STEADY_RATIO:
            self._level = level
            self._gain = min(_WANTED_LEVEL / level, _MAX_GAIN) if level < _DIM_LEVEL else 1.0
            self.too_dark = level < _DARK_LEVEL
        if self._gain == 1:
            return image
        brighter = cv2.convertScaleAbs(image, alpha=self._gain)
        if self._gain >= _NOISY_GAIN:
            brighter = cv2.blur(brighter, (3, 3))
        return np.asarray(brighter, np.uint8)


def _level(image: Image, region: Region) -> float:
    red, green, blue = cv2.split(region.crop(image, _SAMPLES))
    brightness = np.sort(cv2.max(cv2.max(red, green), blue), axis=None)
    return max(float(brightness[round(_HIGHLIGHTS * len(brightness))]), 1.0)
