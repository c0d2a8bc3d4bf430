"""The turned squares of a picture that the networks look at."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import DTypeLike, NDArray

from sign_turntaking.core.image import Image

Pixels = NDArray[np.float32]  # (..., 2 or more): x and y in pixels, then z and confidence

_THUMBNAIL, _SAMPLES = 16, 4  # cells along a side, and samples along a cell
_CHANGE_LEVELS = 10  # of 255, in the mean over a thumbnail's cell: well above sensor noise
_TREMBLE = np.float32(0.2)  # an edge may move by this fraction of a cell without counting


@dataclass(frozen=True)
class Region:
    """A square around (x, y), turned clockwise by `angle` radians."""

    x: float
    y: float
    size: float
    angle: float = 0.0

    @classmethod
    def around(cls, points: Pixels, angle: float) -> "Region":
        """The smallest square at that angle that holds the points."""
        axes = cls(0, 0, 1, angle).axes
        turned = points[:, :2] @ axes
        low, high = turned.min(0), turned.max(0)
        x, y = axes @ (low + high) / 2
        return cls(float(x), float(y), float((high - low).max()), angle)

    @classmethod
    def circling(cls, centre: Pixels, top: Pixels) -> "Region":
        """The square of the circle around `centre` through `top`, with `top` uppermost."""
        size = 2 * math.dist(centre[:2], top[:2])
        return cls(float(centre[0]), float(centre[1]), size, upright(centre, top))

    @property
    def axes(self) -> Pixels:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[cos, -sin], [sin, cos]], np.float32)

    def grown(self, scale: float, lift: float = 0.0) -> "Region":
        """Moved toward its own top by `lift` of its size, then scaled."""
        step = lift * self.size
        x, y = self.x + step * math.sin(self.angle), self.y - step * math.cos(self.angle)
        return Region(x, y, self.size * scale, self.angle)

    def moved(self, offset: Pixels) -> "Region":
        return replace(self, x=self.x + float(offset[0]), y=self.y + float(offset[1]))

    def crop(self, image: Image, side: int, border: int = cv2.BORDER_REPLICATE) -> Image:
        cos, sin = math.cos(self.angle) * self.size, math.sin(self.angle) * self.size
        x, y = self.x - (cos - sin) / 2, self.y - (sin + cos) / 2  # of its first corner
        matrix = np.array([[cos / side, -sin / side, x], [sin / side, cos / side, y]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpAffine(image, matrix, (side, side), flags=flags, borderMode=border)
        return np.asarray(crop, np.uint8)

    def averaged(self, image: Image, side: int, samples: int, dtype: DTypeLike = np.uint8) -> Any:
        """A crop in which each cell is the mean of `samples` by `samples` places."""
        fine = self.crop(image, samples * side).astype(dtype, copy=False)
        return cv2.resize(fine, (side, side), interpolation=cv2.INTER_AREA)

    def to_crop(self, points: Pixels, side: int) -> Pixels:
        """(N, 2): where points of the picture lie in a crop with that side."""
        offsets = points[:, :2] - np.array([self.x, self.y], np.float32)
        return offsets @ self.axes * np.float32(side / self.size) + np.float32(side / 2)

    def to_image(self, points: Pixels, side: int) -> Pixels:
        """Points (N, 2 or 3) of a crop with that side, in the picture's pixels."""
        result = points * np.float32(self.size / side)
        result[:, :2] = (result[:, :2] - self.size / 2) @ self.axes.T + (self.x, self.y)
        return result


class Snapshot:
    """How a region looked, to tell at little cost whether a network would see anything new."""

    def __init__(self, image: Image, region: Region) -> None:
        self._region = region
        self._thumbnail = region.averaged(image, _THUMBNAIL, _SAMPLES)
        contrast = cv2.morphologyEx(self._thumbnail, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        self._tolerance = _CHANGE_LEVELS + _TREMBLE * contrast

    def changed_fraction(self, image: Image, outside: Iterable[Region] = ()) -> float:
        """Of its cells, leaving out those within the upright regions `outside`."""
        own = self._region
        difference = cv2.absdiff(own.averaged(image, _THUMBNAIL, _SAMPLES), self._thumbnail)
        changed = (difference > self._tolerance).any(2)
        for other in outside:
            offsets = ((np.arange(_THUMBNAIL) + 0.5) / _THUMBNAIL - 0.5) * own.size
            across, down = (
                abs(offsets + d) < other.size / 2 for d in (own.x - other.x, own.y - other.y)
            )
            changed &= ~np.outer(down, across)
        return np.count_nonzero(changed) / changed.size

    def differs(self, image: Image) -> bool:
        return self.changed_fraction(image) > 0


def upright(bottom: Pixels, top: Pixels) -> float:
    """The angle of a region whose up runs from `bottom` to `top`."""
    return math.atan2(top[0] - bottom[0], bottom[1] - top[1])


def tilt(pair: Pixels) -> float:
    """The angle of a region that is level with a person's left and right point, (2, 2 or more)."""
    left, right = pair
    return math.atan2(left[1] - right[1], left[0] - right[0])
