"""The pictures that a picture model sees of a signer: the whole of them, their hands and mouth.

The boxes are the paper's, which are given for PHOENIX's frames of 210 by 260 pixels.
"""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator

from sign_translation.common.settings import Settings

Picture = NDArray[np.uint8]  # (height, width, 3), RGB
Point: TypeAlias = "NDArray[np.floating[Any]]"  # x and y in pixels; quoted for NumPy 1.21
Part = Literal["frame", "hands", "mouth"]

FRAME_HEIGHT = 260
_SHOULDER_WIDTH = 90  # of a PHOENIX signer, as our tracker measures it
_FRAME_BOX = np.array([-105, -120, 105, 140])  # from midway between the shoulders
_HAND_BOX = np.array([-40, -40, 30, 30])  # from the hand
_MOUTH_BOX = np.array([-30, 0, 30, 30])  # from the nose
_SIDE_DIVISORS = {"frame": (1, 1), "hands": (2, 2), "mouth": (4, 2)}  # height, width


class PictureSpec(Settings):
    kind: Literal["pictures"] = "pictures"
    parts: tuple[Part, ...] = Field(("frame",), min_length=1)
    backbone: str = Field(
        "", description="An image model's name on the hub, or its folder. Empty takes raw pixels."
    )
    fusion: Literal["product", "concatenation", "gated"] = "product"
    side: int = Field(224, ge=32, le=640, multiple_of=4, description="Of the frame, in pixels.")
    frame_step: int = Field(2, ge=1, le=8, description="Take every so many frames of the 30 Hz.")

    @field_validator("parts")
    @classmethod
    def _in_one_order(cls, parts: tuple[Part, ...]) -> tuple[Part, ...]:
        return tuple(sorted(set(parts)))

    def shape(self, part: Part) -> tuple[int, int]:
        """Height and width."""
        down, across = _SIDE_DIVISORS[part]
        return self.side // down, self.side // across


@dataclass(frozen=True, eq=False)
class Anchors:
    """Where a signer is in a picture. Without shoulders, the picture is framed as PHOENIX's."""

    nose: Point
    hands: tuple[Point, Point]
    shoulders: tuple[Point, Point] | None = None


def cut(spec: PictureSpec, picture: Picture, anchors: Anchors) -> tuple[Picture, ...]:
    """A crop for each of the spec's parts. What lies outside the picture is black."""
    if anchors.shoulders is None:
        scale = len(picture) / FRAME_HEIGHT
        frame = np.array([0, 0, picture.shape[1], len(picture)])
    else:
        left, right = anchors.shoulders
        scale = float(np.linalg.norm(left - right)) / _SHOULDER_WIDTH
        frame = np.tile((left + right) / 2, 2) + scale * _FRAME_BOX
    hands = np.tile(anchors.hands, 2) + scale * _HAND_BOX
    boxes = {
        "frame": frame,
        "hands": np.r_[hands[:, :2].min(0), hands[:, 2:].max(0)],
        "mouth": np.tile(anchors.nose, 2) + scale * _MOUTH_BOX,
    }
    return tuple(_resized(picture, boxes[part], spec.shape(part)) for part in spec.parts)


def _resized(picture: Picture, box: Point, shape: tuple[int, int]) -> Picture:
    """Sampled finer and then averaged, so that a near signer's crop is not grainy."""
    import cv2  # the translation node needs this module for its settings alone

    size = np.array(shape[::-1])
    fine = size * int(np.clip(np.ceil(((box[2:] - box[:2]) / size).min()), 1, 4))
    step = (box[2:] - box[:2]) / fine
    matrix = np.column_stack([np.diag(step), box[:2] + step / 2 - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    sampled = cv2.warpAffine(picture, matrix, fine.tolist(), flags=flags)
    return np.asarray(cv2.resize(sampled, size.tolist(), interpolation=cv2.INTER_AREA), np.uint8)
