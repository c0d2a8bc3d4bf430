"""Poor conditions, made synthetically from clean video."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.perception.partner import nearest, shoulder_width
from test.support.footage import Clip

_SENSOR_NOISE = 4.0  # levels of 255
_GLOVE = np.array([0.25, 0.55, 1.45])  # a nitrile blue, relative to the brightness of the skin
_PASSING_S = 1.2


@dataclass(frozen=True)
class Take:
    """A clean clip, with what is needed to spoil it."""

    clip: Clip
    frames: Sequence[Frame]  # as tracked in the clean clip
    middle_s: float  # of the signing
    stranger: Image  # a picture of somebody else


def dim(take: Take, brightness: float) -> Iterator[Image]:
    shape = take.clip[0][1].shape
    noise = np.random.default_rng(0).normal(0, _SENSOR_NOISE, (7, *shape)).astype(np.float32)
    for index, (_, image) in enumerate(take.clip):
        grain = np.roll(noise[index % len(noise)], 37 * index, axis=0)
        yield (image * np.float32(brightness) + grain).clip(0, 255).astype(np.uint8)


def blurred(take: Take) -> Iterator[Image]:
    """Out of focus by 1% of the picture's height, and exposed for the length of two frames."""
    before = take.clip[0][1]
    for _, image in take.clip:
        smeared = cv2.addWeighted(image, 0.5, before, 0.5, 0)
        yield np.asarray(cv2.GaussianBlur(smeared, (0, 0), len(image) / 100), np.uint8)
        before = image


def gloved(take: Take) -> Iterator[Image]:
    """The skin on and around each tracked hand turns blue."""
    for (_, image), frame in zip(take.clip, take.frames, strict=True):
        glove = np.zeros(image.shape[:2], np.uint8)
        if signer := nearest(frame):
            margin = max(1, round(0.14 * shoulder_width(signer) * len(image)))
            for hand in (signer.points[part] for part in kp.HANDS if signer.points[part].any()):
                outline = cv2.convexHull((hand[:, :2] * signer.size).astype(np.int32))
                cv2.fillConvexPoly(glove, outline, (1,))
                cv2.polylines(glove, [outline], isClosed=True, color=(1,), thickness=margin)
        skin = (glove > 0) & (image[..., 0] > image[..., 2].astype(int) + 12)
        picture = image.copy()
        picture[skin] = (image[skin].mean(-1, keepdims=True) * _GLOVE).clip(0, 255)
        yield picture


def distant(take: Take, scale: float) -> Iterator[Image]:
    return (_filmed(image, scale=scale) for _, image in take.clip)


def rolled(take: Take, degrees: float) -> Iterator[Image]:
    return (_filmed(image, degrees=degrees) for _, image in take.clip)


def shaken(take: Take) -> Iterator[Image]:
    """The camera sways by 6% of the picture and by 3 degrees, as on a robot that drives."""
    for t, image in take.clip:
        sway = len(image) * np.array([0.06 * np.sin(4 * t), 0.03 * np.sin(7 * t)])
        yield _filmed(image, degrees=3 * np.sin(5 * t), shift=sway)


def passed_by(take: Take) -> Iterator[Image]:
    """The middle of a picture of somebody else crosses in front, halfway through the signing."""
    height, width = take.clip[0][1].shape[:2]
    quarter = take.stranger.shape[1] // 4
    figure = cv2.resize(take.stranger[:, quarter:-quarter], (round(0.7 * height), height))
    breadth = figure.shape[1]
    for t, image in take.clip:
        progress = np.clip(0.5 + (t - take.middle_s) / _PASSING_S, 0, 1)
        left = round(progress * (width + breadth))
        stage = np.pad(image, ((0, 0), (breadth, breadth), (0, 0)))
        stage[:, left : left + breadth] = figure
        yield np.ascontiguousarray(stage[:, breadth:-breadth])


def _filmed(
    image: Image,
    *,
    degrees: float = 0.0,
    scale: float = 1.0,
    shift: np.typing.ArrayLike = (0, 0),
) -> Image:
    height, width = image.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, scale)
    matrix[:, 2] = matrix[:, 2] + np.asarray(shift)
    filmed = cv2.warpAffine(image, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(filmed, np.uint8)


CONDITIONS: dict[str, Callable[[Take], Iterator[Image]]] = {
    "clean": lambda take: (image for _, image in take.clip),
    "light 0.35": partial(dim, brightness=0.35),
    "light 0.2": partial(dim, brightness=0.2),
    "blur": blurred,
    "gloves": gloved,
    "distance": partial(distant, scale=0.4),
    "roll": partial(rolled, degrees=20),
    "moving camera": shaken,
    "passer-by": passed_by,
}
