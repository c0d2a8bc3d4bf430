"""A recording with its first and its last frame held, as by a person who stands still."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core.events import Input, Pictures
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.resampling import RATE_HZ

_SENSOR_NOISE = 2.0  # the standard deviation, in levels of 255
_NOISE_PATTERNS = 9973


def with_holds(items: Iterable[Input], hold_s: float) -> Iterator[Input]:
    """Held pictures get a sensor's noise, or they would be taken for a stream that has frozen."""
    steps = range(round(hold_s * RATE_HZ))
    last = None
    for item in items:
        if isinstance(item, Pictures | Frame):
            if last is None:
                yield from (_held(item, step) for step in steps)
            item = last = replace(item, t=item.t + len(steps) / RATE_HZ)
        yield item
    if last:
        yield from (_held(last, step + 1) for step in steps)


def with_noise(image: Image, seed: int) -> Image:
    """The picture as a camera gives it another time."""
    start = seed * 997 % _NOISE_PATTERNS
    noise = _noise(image.size)[start : start + image.size].reshape(image.shape)
    return np.asarray(cv2.add(image, noise, dtype=cv2.CV_8U), np.uint8)


def _held(item: Pictures | Frame, step: int) -> Pictures | Frame:
    t = item.t + step / RATE_HZ
    if isinstance(item, Frame):
        return replace(item, t=t)
    images = (None if image is None else with_noise(image, step) for image in item.images)
    return replace(item, t=t, images=tuple(images))


@lru_cache(maxsize=2)
def _noise(size: int) -> NDArray[np.int8]:
    """Drawing noise takes longer than a frame lasts, so each picture gets a part of one draw."""
    noise = np.random.default_rng(0).standard_normal(size + _NOISE_PATTERNS, np.float32)
    return np.rint(_SENSOR_NOISE * noise).astype(np.int8)
