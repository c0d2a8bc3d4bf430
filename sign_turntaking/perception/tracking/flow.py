"""Carrying a hand's points to the next picture by optical flow, at a tenth of a network's cost."""

import cv2
import numpy as np

from sign_turntaking.core.image import Image
from sign_turntaking.perception.tracking.regions import Pixels, Region

_SIDE = 64
_WINDOW = (9, 9)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.05)
_MISMATCH = 10.0  # grey levels in a point's window, above which the point has changed its look
_ASTRAY = 2.0  # of the crop's pixels, between a point's step and the hand's
_LOST_POINTS = 2


class Flow:
    """Points (N, 4) that were measured in that region of that picture."""

    def __init__(self, image: Image, region: Region, points: Pixels) -> None:
        self._region, self._points = region, points
        self._before = _grey(image, region)

    def carry(self, image: Image, expected_step: Pixels) -> Pixels | None:
        """Where they are now, unless the hand has changed its shape or has blurred."""
        region = self._region.moved(expected_step)
        starts = self._region.to_crop(self._points, _SIDE)
        ends, found, mismatch = cv2.calcOpticalFlowPyrLK(
            self._before, _grey(image, region), starts, starts.copy(), None, None, _WINDOW, 1, _STOP
        )
        steps = ends - starts
        usual = np.median(steps, 0)
        is_astray = np.hypot(*(steps - usual).T) > _ASTRAY
        is_lost = (found[:, 0] == 0) | (mismatch[:, 0] > _MISMATCH) | is_astray
        if np.count_nonzero(is_lost) > _LOST_POINTS:
            return None
        steps[is_lost] = usual
        points = self._points.copy()
        points[:, :2] = region.to_image(starts + steps, _SIDE)
        return points


def _grey(image: Image, region: Region) -> "cv2.typing.MatLike":
    return cv2.cvtColor(region.crop(image, _SIDE), cv2.COLOR_RGB2GRAY)
