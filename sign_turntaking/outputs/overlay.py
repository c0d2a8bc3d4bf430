"""Skeletons, the floor, the projected bins and the words, drawn on a picture."""

from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby, pairwise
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
LINES = [
    (kp.BODY, _BODY, (230, 230, 230), kp.SEEN),
    (kp.LEFT_HAND, _FINGERS, (230, 159, 0), 0.0),
    (kp.RIGHT_HAND, _FINGERS, (86, 180, 233), 0.0),
    (kp.FACE, _FACE, (240, 228, 66), 0.0),
]
_BANNERS = {Holder.NOBODY: (70, 70, 70), Holder.PERSON: (0, 114, 178), Holder.ROBOT: (106, 81, 163)}
_GROUND = 30
_LABEL_PX = 125  # half the width of the longest
_WORDS_S = 4.0


class Overlay:
    """Keeps the latest events, and draws them on request."""

    def __init__(self) -> None:
        self._floor = Floor(0.0, Holder.NOBODY, None, Framing.NOBODY)
        self._predictions: dict[int, SignerPrediction] = {}
        self._translation: Translation | None = None

    def add(self, event: Event) -> None:
        if isinstance(event, Floor):
            self._floor = event
        elif isinstance(event, Prediction):
            self._predictions = {signer.id: signer for signer in event.signers}
        elif isinstance(event, Translation):
            self._translation = event

    def draw(self, frame: Frame, images: tuple[Image | None, ...] = ()) -> Image:
        """The cameras side by side. Without pictures, the skeletons stand on a dark ground."""
        sizes = {0: frame.size} | {signer.camera: signer.size for signer in frame.signers}
        pictures = {camera: image for camera, image in enumerate(images) if image is not None}
        sizes |= {camera: (image.shape[1], image.shape[0]) for camera, image in pictures.items()}
        panels = []
        for camera, (width, height) in sorted(sizes.items()):
            scaled = min(4 * HEIGHT, max(2, round(HEIGHT * width / max(height, 1))))
            if camera in pictures:
                panel = np.asarray(cv2.resize(pictures[camera], (scaled, HEIGHT)), np.uint8)
            else:
                panel = np.full((HEIGHT, scaled, 3), _GROUND, np.uint8)
            for signer in frame.signers:
                if signer.camera == camera:
                    _draw_skeleton(panel, signer)
                    self._draw_state(panel, signer)
            panels.append(panel)
        picture = np.hstack(panels) if len(panels) > 1 else panels[0]
        self._draw_captions(picture, frame.t)
        return picture

    def _draw_state(self, picture: Image, signer: Signer) -> None:
        width = picture.shape[1]
        middle, _ = kp.middle(signer.joints, kp.SHOULDERS)
        x = round(min(max(middle * width, _LABEL_PX), width - _LABEL_PX))
        role = "partner" if signer.is_partner else "signer"
        label = f"{role} {signer.id}: {signer.hands.name.lower()}"
        if signer.id == self._floor.partner:
            label += ", looking" if self._floor.looking else ", not looking"
        _write(picture, (x, HEIGHT - 82), label, 15)
        if signer.id in self._predictions:
            _draw_bins(picture, x - 50, HEIGHT - 46, self._predictions[signer.id])

    def _draw_captions(self, picture: Image, t: float) -> None:
        floor, width = self._floor, picture.shape[1]
        holder = (
            f"signer {floor.signer}" if floor.holder == Holder.PERSON else floor.holder.name.lower()
        )
        fine = floor.framing in (Framing.READY, Framing.NOBODY)
        advice = "" if fine else f" ({floor.framing.name.lower().replace('_', ' ')})"
        cv2.rectangle(picture, (0, 0), (width, 26), _BANNERS[floor.holder], cv2.FILLED)
        _write(picture, (width // 2, 13), f"floor: {holder}{advice}", 16)
        if ROBOT in self._predictions:
            _write(picture, (width - 58, HEIGHT - 82), "robot", 15)
            _draw_bins(picture, width - 108, HEIGHT - 46, self._predictions[ROBOT])
        if self._translation and 0 <= t - self._translation.t < _WORDS_S:
            reading = self._translation.reading
            text = " ".join(reading.text.split())[-width // 13 :]
            caption = text if reading.understood else f"({text}?)"
            _write(picture, (width // 2, HEIGHT - 22), caption, 24)


def _draw_skeleton(picture: Image, signer: Signer) -> None:
    height, width = picture.shape[:2]
    for part, lines, colour, least in LINES:
        seen = (signer.points[part, 3] > least).tolist()
        if not any(seen):
            continue
        pixels = (signer.points[part, :2] * (width, height)).round().astype(np.int32)
        stretches = [
            pixels.take(list(points), 0)
            for line in lines
            for is_seen, points in groupby(line, seen.__getitem__)
            if is_seen
        ]
        cv2.polylines(picture, stretches, False, colour, 1 if part == kp.FACE else 2)


def _draw_bins(picture: Image, x: int, y: int, prediction: SignerPrediction) -> None:
    """Each bar is as wide as its bin is long."""
    for (left, right), probability in zip(
        pairwise((0, 10, 30, 60, 100)), prediction.bins, strict=True
    ):
        foot = (x + right - 2, y)
        cv2.rectangle(picture, (x + left, y - 24), foot, (20, 20, 20), cv2.FILLED)
        cv2.rectangle(picture, (x + left, y - 24), foot, (200, 200, 200))
        cv2.rectangle(
            picture, (x + left, y - round(24 * probability)), foot, (0, 158, 115), cv2.FILLED
        )


def _write(picture: Image, centre: tuple[int, int], text: str, size: int) -> None:
    """White on a black outline. What reaches past the picture's edge is cut off."""
    outline, letters = _rendered(text, size)
    height, width = outline.shape[:2]
    top, left = centre[1] - height // 2, centre[0] - width // 2
    behind = picture[max(top, 0) : top + height, max(left, 0) : max(left + width, 0)]
    row, column = max(-top, 0), max(-left, 0)
    visible = np.s_[row : row + behind.shape[0], column : column + behind.shape[1]]
    behind[:] = np.maximum(np.minimum(behind, outline[visible]), letters[visible])


@lru_cache(maxsize=64)
def _rendered(text: str, size: int) -> tuple[Image, Image]:
    """Its outline on white, and its letters on black. It is slow to draw, and seldom changes."""
    font = font_of(size)
    width, height = round(font.getlength(text)) + size, 2 * size
    outline, letters = Canvas.new("RGB", (width, height)), Canvas.new("RGB", (width, height))
    for mask, stroke in ((outline, 2), (letters, 0)):
        ImageDraw.Draw(mask).text((width / 2, size), text, "white", font, "mm", stroke_width=stroke)
    return ~np.asarray(outline), np.asarray(letters)


@cache
def font_of(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's font, because those of OpenCV and Pillow have no umlauts."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return ImageFont.truetype(
        Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size
    )
