"""Skeletons, the floor, the projected bins and the words, drawn on a picture."""

from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Canvas
from PIL import ImageDraw, ImageFont

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import (
    ROBOT,
    Event,
    Floor,
    Framing,
    Holder,
    Prediction,
    SignerPrediction,
    Translation,
)
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame, Signer

HEIGHT = 480

_BODY = [[15, 13, 11, 12, 14, 16], [2, 0, 5], [9, 10]]  # the arms, the eyes and nose, the mouth
_FINGERS = [[0, *range(first, first + 4)] for first in (1, 5, 9, 13, 17)]
_FACE = [
    *([*range(*ends)] for ends in pairwise((0, 17, 22, 27, 31, 36))),
    *([*range(start, end), start] for start, end in pairwise((36, 42, 48, 60, 68))),
]
_LINES = [
    (kp.BODY, _BODY, (230, 230, 230), kp.SEEN),
    (kp.LEFT_HAND, _FINGERS, (230, 159, 0), 0.0),
    (kp.RIGHT_HAND, _FINGERS, (86, 180, 233), 0.0),
    (kp.FACE, _FACE, (240, 228, 66), 0.0),
]
_BANNERS = {Holder.NOBODY: (70, 70, 70), Holder.PERSON: (0, 114, 178), Holder.ROBOT: (106, 81, 163)}
_GROUND = (30, 30, 30)
_WORDS_S = 4.0


class Overlay:
    """Keeps the latest events, and draws them on request."""

    def __init__(self) -> None:
        self._floor = Floor(0.0, Holder.NOBODY, None, Framing.NOBODY)
        self._predictions: dict[int, SignerPrediction] = {}
        self._said: Translation | None = None

    def add(self, event: Event) -> None:
        if isinstance(event, Floor):
            self._floor = event
        elif isinstance(event, Prediction):
            self._predictions = {signer.id: signer for signer in event.signers}
        elif isinstance(event, Translation):
            self._said = event

    def draw(self, frame: Frame, images: tuple[Image | None, ...] = ()) -> Image:
        """The cameras side by side. Without pictures, the skeletons stand on a dark ground."""
        sizes = {0: frame.size} | {signer.camera: signer.size for signer in frame.signers}
        pictures = {camera: image for camera, image in enumerate(images) if image is not None}
        sizes |= {camera: (image.shape[1], image.shape[0]) for camera, image in pictures.items()}
        panels = []
        for camera, (width, height) in sorted(sizes.items()):
            size = (min(4 * HEIGHT, max(2, round(HEIGHT * width / max(height, 1)))), HEIGHT)
            if camera in pictures:
                panel = Canvas.fromarray(cv2.resize(pictures[camera], size))
            else:
                panel = Canvas.new("RGB", size, _GROUND)
            for signer in frame.signers:
                if signer.camera == camera:
                    self._draw_signer(ImageDraw.Draw(panel), signer, size)
            panels.append(panel)
        canvas = panels[0]
        if len(panels) > 1:
            canvas = Canvas.fromarray(np.hstack([np.asarray(panel) for panel in panels]))
        self._draw_captions(ImageDraw.Draw(canvas), frame.t, canvas.width)
        return np.asarray(canvas)

    def _draw_signer(self, pen: ImageDraw.ImageDraw, signer: Signer, size: tuple[int, int]) -> None:
        for part, lines, colour, least in _LINES:
            if not signer.points[part, 3].any():
                continue
            pixels = (signer.points[part, :2] * size).tolist()
            seen = (signer.points[part, 3] > least).tolist()
            for start, end in (pair for line in lines for pair in pairwise(line)):
                if seen[start] and seen[end]:
                    pen.line(pixels[start] + pixels[end], colour, 1 if part == kp.FACE else 2)
        x = float(np.clip(signer.points[kp.SHOULDERS, 0].mean() * size[0], 70, size[0] - 70))
        role = "partner" if signer.is_partner else "signer"
        label = f"{role} {signer.id}: {signer.hands.name.lower()}"
        _write(pen, (x, HEIGHT - 82), label, 15)
        if signer.id in self._predictions:
            _draw_bins(pen, x - 50, HEIGHT - 46, self._predictions[signer.id])

    def _draw_captions(self, pen: ImageDraw.ImageDraw, t: float, width: int) -> None:
        floor = self._floor
        holder = (
            f"signer {floor.signer}" if floor.holder == Holder.PERSON else floor.holder.name.lower()
        )
        fine = floor.framing in (Framing.READY, Framing.NOBODY)
        advice = "" if fine else f" ({floor.framing.name.lower().replace('_', ' ')})"
        pen.rectangle((0, 0, width, 26), _BANNERS[floor.holder])
        _write(pen, (width / 2, 13), f"floor: {holder}{advice}", 16)
        if ROBOT in self._predictions:
            _write(pen, (width - 58, HEIGHT - 82), "robot", 15)
            _draw_bins(pen, width - 108, HEIGHT - 46, self._predictions[ROBOT])
        if self._said and 0 <= t - self._said.t < _WORDS_S:
            reading = self._said.reading
            text = " ".join(reading.text.split())[-width // 13 :]
            _write(pen, (width / 2, HEIGHT - 22), text if reading.understood else f"({text}?)", 24)


def _draw_bins(pen: ImageDraw.ImageDraw, x: float, y: float, prediction: SignerPrediction) -> None:
    """Each bar is as wide as its bin is long."""
    for (left, right), chance in zip(pairwise((0, 10, 30, 60, 100)), prediction.bins, strict=True):
        pen.rectangle((x + left, y - 24, x + right - 2, y), (20, 20, 20), (200, 200, 200))
        pen.rectangle((x + left, y - 24 * chance, x + right - 2, y), (0, 158, 115))


def _write(pen: ImageDraw.ImageDraw, centre: tuple[float, float], text: str, size: int) -> None:
    outline, letters = _rendered(text, size)
    corner = (round(centre[0] - outline.width / 2), round(centre[1] - outline.height / 2))
    pen.bitmap(corner, outline, "black")
    pen.bitmap(corner, letters, "white")


@lru_cache(maxsize=64)
def _rendered(text: str, size: int) -> tuple[Canvas.Image, Canvas.Image]:
    """The masks of a text with and without its outline. It is slow to draw, and seldom changes."""
    font = _font(size)
    width, height = round(font.getlength(text)) + size, 2 * size
    outline, letters = Canvas.new("L", (width, height)), Canvas.new("L", (width, height))
    for mask, stroke in ((outline, 2), (letters, 0)):
        ImageDraw.Draw(mask).text((width / 2, size), text, 255, font, "mm", stroke_width=stroke)
    return outline, letters


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's font, because those of OpenCV and Pillow have no umlauts."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return ImageFont.truetype(
        Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size
    )
