"""How a person looks: a coarse patch of their head and one of their chest, without their arms."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.image import Image
from sign_turntaking.perception.tracking.body import KNUCKLES, Body
from sign_turntaking.perception.tracking.regions import Region, tilt

_CELLS, _SAMPLES = 16, 4  # cells along a patch's side, and samples along a cell
_HEAD_SIZE = 1.7  # of the distance between the ears, so that it holds the hair
_FOREARM, _HAND = 0.26, 0.44  # how wide a stripe they hide, in shoulder widths
_LEAST_SHARED = 0.25  # of the cells, which two pictures must both show to be compared
_BLACK = 0.3  # of the mean level; darker cells differ mostly by noise
# Colours are logarithms, so a change of the light adds the same to every cell.
_CHANNELS = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0, -1, 1]], np.float32)
_LIGHT_CHANGE = np.array([np.inf, 0.2, 0.2], np.float32)  # any brightness, and a slight tint
_OUTLIER = 0.5  # no cell counts for more, so that a small thing in front decides nothing
_NEIGHBOURS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Appearance:
    def __init__(self, image: Image, body: Body) -> None:
        regions = _head_and_chest(body)
        self._visible = np.vstack([_visible_cells(image, body, region) for region in regions])
        self.is_clear = self._visible.mean() >= _LEAST_SHARED
        levels = np.vstack([_cells(image, region) for region in regions])  # (32, 16, 3)
        mean_level = max(cv2.mean(levels, self._visible.astype(np.uint8))[1], 1.0)
        self._colours = np.log(levels / np.float32(mean_level) + np.float32(_BLACK)) @ _CHANNELS.T
        self._lowest = cv2.erode(self._colours, _NEIGHBOURS)
        self._highest = cv2.dilate(self._colours, _NEIGHBOURS)

    def distance(self, other: "Appearance") -> float:
        """From 0 to 0.5, or infinite if too little of the person is visible in both.

        A cell may take the colour of a neighbour, since the patches slip as a person moves.
        Errors are relative to the patches' contrast, which differs from camera to camera.
        """
        shared = self._visible & other._visible
        if shared.mean() < _LEAST_SHARED:
            return math.inf
        ours, theirs = self._colours[shared], other._colours[shared]  # (cells, 3)
        light = (ours - theirs).mean(0).clip(-_LIGHT_CHANGE, _LIGHT_CHANGE)
        contrast = max((ours.std(0) + theirs.std(0)).sum() / 2, 1e-3)
        errors = np.maximum(
            other._excess(self._colours - light), self._excess(other._colours + light)
        )
        return float(np.minimum(errors[shared].sum(-1) / contrast, _OUTLIER).mean())

    def _excess(self, colours: NDArray[np.float32]) -> NDArray[np.float32]:
        """How far each cell's colour lies outside those of this one's cell and its neighbours."""
        return np.abs(colours - colours.clip(self._lowest, self._highest))


def _head_and_chest(body: Body) -> tuple[Region, Region]:
    face = Region.around(body.points[kp.HEAD], tilt(body.points[kp.EYES]))
    x, y = body.centre.tolist()
    shoulders = Region(x, y, body.width, tilt(body.points[kp.SHOULDERS]))
    return face.grown(_HEAD_SIZE, lift=0.17), shoulders.grown(1, lift=-0.35)


def _cells(image: Image, region: Region) -> NDArray[np.float32]:
    crop = region.crop(image, _SAMPLES * _CELLS).astype(np.float32)
    return np.asarray(cv2.resize(crop, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA), np.float32)


def _visible_cells(image: Image, body: Body, region: Region) -> NDArray[np.bool_]:
    """Those inside the picture that no forearm or hand may cover."""
    height, width = image.shape[:2]
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    visible = np.zeros((_CELLS, _CELLS), np.uint8)
    cv2.fillConvexPoly(visible, region.to_crop(corners, _CELLS).astype(np.int32), (1,))
    points = region.to_crop(body.points, _CELLS)
    shoulder_width = body.width * _CELLS / region.size
    for elbow, wrist, knuckles in zip(kp.ELBOWS, kp.WRISTS, KNUCKLES, strict=True):
        fingertips = 2 * points[knuckles].mean(0) - points[wrist]
        for end, breadth in ((points[elbow], _FOREARM), (fingertips, _HAND)):
            start, stop = np.floor([points[wrist], end]).astype(int).tolist()
            cv2.line(visible, start, stop, (0,), round(min(breadth * shoulder_width + 0.5, _CELLS)))
    return visible > 0
