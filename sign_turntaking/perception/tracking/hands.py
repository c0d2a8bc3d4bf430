"""Tracking one hand: from its own last place while that works, else from the body's wrist."""

import math
from dataclasses import replace

import cv2
import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.image import Image
from sign_turntaking.perception.depths import HANGING_DEPTH
from sign_turntaking.perception.tracking.body import Body
from sign_turntaking.perception.tracking.networks import Networks
from sign_turntaking.perception.tracking.regions import Pixels, Region, Snapshot, upright

_PALM = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]
_MIDDLE_KNUCKLE = [5, 9, 9, 13]
_PRESENT = 0.3  # the body vouches for the hand, so less is asked than of a hand on its own
_SURE = 0.6
_SURE_IF_GLOVED = 0.8  # in the colour of skin, more things look like a hand
_SKIN = np.array([1.0, 0.75, 0.62], np.float32)
_NEAR_WRIST = 0.3  # shoulder widths
_AT_WRIST = 0.7  # of the region in which a hand is sought, which a hand about fills
# A hand is calm while less than this fraction of its picture changes. It is then measured less
# often, and beside the other hand its points move by no more than so much of its region.
_CALM_CHANGE, _CALM_PERIOD_S, _CALM_STEP = 0.06, 0.05, 0.04
_TOUCHING = 0.2  # of its region, between the nearest points of two hands
_LEAD = 0.8  # how much of its last step a hand is expected to repeat
_CARRIED_S = 0.055  # after a measurement, for which optical flow may stand in for the next
_Z_SCALE = 2.5  # the network's depth unit, in its pixels

_FLOW_SIDE = 48
_WINDOW = (9, 9)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.05)
_MISMATCH = 16.0  # grey levels in a point's window, above which the point has changed its look
_ASTRAY = 4.0  # of the crop's pixels, between a point's step and the hand's
_LOST_POINTS = 3


class HandTrack:
    """`side` is 0 for the signer's left hand and 1 for the right."""

    def __init__(self, networks: Networks, side: int) -> None:
        self._networks = networks
        self.side = side
        self.points: Pixels | None = None  # (21, 4)
        self._region = Region(0, 0, 0)  # in which the network would look for those points
        self.calm = False
        self._t = 0.0
        self._velocity = np.zeros(2, np.float32)
        self._snapshot: Snapshot | None = None
        self._flow: Flow | None = None
        self._measured_at = -math.inf  # by the network

    def update(self, t: float, image: Image, touches_other: bool) -> None:
        """Look where the hand was heading."""
        assert self.points is not None and self._snapshot is not None
        before, elapsed = self.points, t - self._t
        changed = self._snapshot.changed_fraction(image)
        self.calm = changed < _CALM_CHANGE
        if not changed:
            self._t, self._velocity[:] = t, 0
            return
        if self.calm and elapsed < _CALM_PERIOD_S:
            return
        self._t = t
        step = _LEAD * self._velocity * min(elapsed, 0.1)
        found = None
        if self._flow and t - self._measured_at < _CARRIED_S:
            found = self._flow.carry(image, _LEAD * self._velocity * (t - self._measured_at))
        if found is None:
            found = self._measure(image, self._region.moved(step))
            self._start_flow(t, image, found)
        if self.calm and (touches_other or found is None):
            # Where hands overlap, the network wavers between readings of the very same picture.
            shift = np.zeros_like(before) if found is None else found - before
            limit = _CALM_STEP * self._region.size * changed / _CALM_CHANGE
            found = before + np.clip(shift, -limit, limit)
        self._take(image, found)
        if found is not None:
            self._velocity = (found - before)[_PALM, :2].mean(0) / np.float32(elapsed)

    @property
    def sure(self) -> bool:
        return _is_sure(self.points)

    def worth_seeking(self, body: Body, image: Image) -> bool:
        """Whether the body shows a raised hand where none is tracked with confidence."""
        if self.points is not None and (
            self.calm or (self.sure and self.offset(body) < _NEAR_WRIST)
        ):
            return False
        wrist, knuckles = self._rough_hand(body)
        top = min(wrist, knuckles, key=lambda point: point[1])
        is_up = body.depth(top) < HANGING_DEPTH - 0.15
        return bool(wrist[3] > 0.1 and top[1] < image.shape[0] and is_up)

    def seek(self, t: float, image: Image, body: Body) -> None:
        """Look at the body's wrist, and keep what is there if it beats the tracked hand."""
        wrist, knuckles = self._rough_hand(body)
        rough = Region.circling(knuckles, 2 * knuckles - wrist).grown(2.7, lift=0.1)
        found = self._find(image, replace(rough, size=max(rough.size, 0.6 * body.width)))

        def merit(points: Pixels | None) -> float:
            if points is None:
                return -math.inf
            return points[0, 3] - 2 * math.dist(points[0, :2], wrist[:2]) / body.width

        if merit(found) > merit(self.points):
            self._take(image, found)
            self._start_flow(t, image, found)
            self._t, self.calm = t, False
            self._velocity[:] = 0

    def offset(self, body: Body, side: int | None = None) -> float:
        """How far the hand is from the body's wrist on that side, in shoulder widths."""
        assert self.points is not None
        wrist = body.points[kp.WRISTS[self.side if side is None else side]]
        return math.dist(self.points[0, :2], wrist[:2]) / body.width

    def touches(self, other: "HandTrack") -> bool:
        if self.points is None or other.points is None:
            return False
        apart = np.linalg.norm(self.points[:, None, :2] - other.points[:, :2], axis=-1).min()
        return bool(apart < _TOUCHING * self._region.size)

    def overlaps(self, other: "HandTrack") -> bool:
        """Whether both tracks have settled on one hand."""
        if self.points is None or other.points is None:
            return False
        apart = np.linalg.norm((self.points - other.points)[:, :2], axis=1).mean()
        return bool(apart < 0.08 * self._region.size)

    def _rough_hand(self, body: Body) -> tuple[Pixels, Pixels]:
        pinky, index = body.points[kp.KNUCKLES[self.side]]
        return body.points[kp.WRISTS[self.side]], (2 * index + pinky) / 3

    def _find(self, image: Image, rough: Region) -> Pixels | None:
        finder = self._networks.hand_finder
        crop = rough.crop(image, finder.side)
        (raw,) = finder.infer(crop if _shows_skin(crop) else _skin_coloured(crop))
        centre, bottom = rough.to_image(raw.reshape(2, 2), finder.side)
        found = self._measure(image, Region.circling(centre, 2 * centre - bottom).grown(1, 0.1))
        if not _is_sure(found):  # the finder may take a face or an arm for a part of the hand
            at_wrist = self._measure(image, rough.grown(_AT_WRIST))
            found = at_wrist if _is_sure(at_wrist) else found
        return found

    def _measure(self, image: Image, region: Region) -> Pixels | None:
        network = self._networks.hand
        crop = region.crop(image, network.side)
        raw, presence = network.infer(crop)
        if presence[0] < _SURE_IF_GLOVED and not _shows_skin(crop):
            gloved_raw, gloved_presence = network.infer(_skin_coloured(crop))
            if gloved_presence[0] >= _SURE_IF_GLOVED:
                raw, presence = gloved_raw, gloved_presence
        if presence[0] < _PRESENT:
            return None
        position = region.to_image(raw.reshape(21, 3), network.side)
        position[:, 2] *= _Z_SCALE
        return np.column_stack([position, np.full(21, presence[0])])

    def _start_flow(self, t: float, image: Image, points: Pixels | None) -> None:
        self._measured_at, self._flow = t, None
        if points is not None and points[0, 3] >= _SURE:
            self._flow = Flow(image, Region.around(points, 0).grown(1.5), points)

    def _take(self, image: Image, points: Pixels | None) -> None:
        self.points = points
        if points is not None:
            self._region = _region_of(points)
            self._snapshot = Snapshot(image, Region.around(points, 0).grown(1.2))


def _is_sure(points: Pixels | None) -> bool:
    return points is not None and bool(points[0, 3] >= _SURE)


def _region_of(points: Pixels) -> Region:
    angle = upright(points[0], points[_MIDDLE_KNUCKLE].mean(0))
    return Region.around(points[_PALM], angle).grown(2.0, lift=0.1)


def _shows_skin(crop: Image) -> bool:
    """Skin of every tone is more red than blue, and the hand fills the middle of its crop."""
    third = len(crop) // 3
    red, _, blue = crop[third:-third:4, third:-third:4].mean((0, 1))
    return bool(red > 1.05 * blue)


def _skin_coloured(crop: Image) -> Image:
    """The network knows only bare hands, so a glove is shown to it in their colour."""
    return (crop.max(-1, keepdims=True) * _SKIN).astype(np.uint8)


class Flow:
    """Carries a hand's points to the next picture by optical flow, at a tenth of a network's cost.

    They are (N, 4), and were measured in that region of that picture.
    """

    def __init__(self, image: Image, region: Region, points: Pixels) -> None:
        self._region, self._points = region, points
        self._before = _grey(image, region)

    def carry(self, image: Image, expected_step: Pixels) -> Pixels | None:
        """Where they are now, unless the hand has much changed its shape or has blurred."""
        region = self._region.moved(expected_step)
        starts = self._region.to_crop(self._points, _FLOW_SIDE)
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
        points[:, :2] = region.to_image(starts + steps, _FLOW_SIDE)
        return points


def _grey(image: Image, region: Region) -> "cv2.typing.MatLike":
    return cv2.cvtColor(region.crop(image, _FLOW_SIDE), cv2.COLOR_RGB2GRAY)
