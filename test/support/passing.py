"""Composed video of somebody who walks between a still person and the camera."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from sign_turntaking.core.image import Image
from sign_turntaking.recordings.holds import with_noise
from test.support.footage import Clip

_LEAD_S, _TAIL_S = 1.0, 1.2
_SKIN_TONES = [(55, 40, 30), (140, 95, 70), (215, 165, 140)]


def pass_in_front(visitor: Image, stranger: Image, rng: Generator) -> Clip:
    """The passer-by is drawn, or cut out of the picture of the `stranger`. Their size, height,
    speed, direction and gait, and the frame rate, are random."""
    height, width = visitor.shape[:2]
    figure, outline = _figure(stranger, round(height * rng.uniform(0.9, 1.3)), rng)
    top, bob = height * rng.uniform(0.05, 0.3), height * rng.uniform(0, 0.02)
    seconds, rate_hz = rng.uniform(0.8, 3.5), rng.choice([15, 30])
    way = rng.permutation([-figure.shape[1], width])

    def pictures() -> Iterator[tuple[float, Image]]:
        for index, t in enumerate(np.arange(0, _LEAD_S + seconds + _TAIL_S, 1 / rate_hz)):
            x = np.interp(t, [_LEAD_S, _LEAD_S + seconds], way)
            shift = np.array([[1, 0, x], [0, 1, top + bob * np.sin(4 * np.pi * t)]])
            picture = visitor.copy()
            placed, mask = (cv2.warpAffine(a, shift, (width, height)) for a in (figure, outline))
            cv2.copyTo(placed, mask, picture)
            yield float(t), with_noise(picture, index)

    return list(pictures())


def _figure(stranger: Image, height: int, rng: Generator) -> tuple[Image, Image]:
    """Its picture, and the mask of its head and body."""
    width = round(0.55 * height)
    head = ((width / 2, 0.13 * height), (0.2 * height, 0.26 * height), 0)
    body = ((width / 2, 0.85 * height), (0.52 * height, 1.2 * height), 0)
    outline = np.zeros((height, width), np.uint8)
    figure = np.zeros((height, width, 3), np.uint8)
    skin, clothes = rng.choice(_SKIN_TONES).tolist(), rng.uniform(20, 220, 3).tolist()
    for part, colour in ((body, clothes), (head, skin)):
        cv2.ellipse(outline, part, (255,), cv2.FILLED)
        cv2.ellipse(figure, part, colour, cv2.FILLED)
    if rng.random() < 0.5:
        rows, columns = stranger.shape[:2]
        person = stranger[round(0.15 * rows) :, round(0.32 * columns) : round(0.68 * columns)]
        figure = np.asarray(cv2.resize(person, (width, height)), np.uint8)
    return figure, outline
