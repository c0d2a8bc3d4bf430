"""Who a tracked body is. An id is evidence of the same person; in doubt, it is a new one."""

import math
from collections import deque
from collections.abc import Collection, Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.image import Image
from sign_turntaking.perception.tracking.body import Body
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

# Distances between appearances:
_SAME = 0.16  # below it, somebody who was away is back
_DOUBTFUL = 0.22  # an unbroken track is evidence too, so it ends only after _DOUBT_S above this
DIFFERENT = 0.32  # or at once above this
_DOUBT_S = 0.6
_VIEWS = 8
_NEW_VIEW = 0.06  # a nearer appearance adds nothing to those that are known
_LEARN_PERIOD_S = 0.5  # or somebody who steps in front would be learned bit by bit


class Appearance:
    """How a person looks: a coarse patch of their head and one of their chest, without arms."""

    def __init__(self, image: Image, body: Body) -> None:
        regions = _head_and_chest(body)
        self._visible = np.vstack([_visible_cells(image, body, region) for region in regions])
        self.is_clear = self._visible.mean() >= _LEAST_SHARED
        patches = [region.averaged(image, _CELLS, _SAMPLES, np.float32) for region in regions]
        levels = np.vstack(patches)  # (32, 16, 3)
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


def _visible_cells(image: Image, body: Body, region: Region) -> NDArray[np.bool_]:
    """Those inside the picture that no forearm or hand may cover."""
    height, width = image.shape[:2]
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    visible = np.zeros((_CELLS, _CELLS), np.uint8)
    cv2.fillConvexPoly(visible, region.to_crop(corners, _CELLS).astype(np.int32), (1,))
    points = region.to_crop(body.points, _CELLS)
    shoulder_width = body.width * _CELLS / region.size
    for elbow, wrist, knuckles in zip(kp.ELBOWS, kp.WRISTS, kp.KNUCKLES, strict=True):
        fingertips = 2 * points[knuckles].mean(0) - points[wrist]
        for end, breadth in ((points[elbow], _FOREARM), (fingertips, _HAND)):
            start, stop = np.floor([points[wrist], end]).astype(int).tolist()
            cv2.line(visible, start, stop, (0,), round(min(breadth * shoulder_width + 0.5, _CELLS)))
    return visible > 0


class Identity:
    """One person's id, and a few different views of them."""

    def __init__(self, signer_id: int, t: float, appearance: Appearance) -> None:
        self.id = signer_id
        self.first_seen_at = self.last_seen_at = self._learned_at = t
        self.doubted_since: float | None = None
        self._views = deque([appearance], _VIEWS)

    def distance(self, appearance: Appearance) -> float:
        return min(appearance.distance(view) for view in self._views)

    def verify(self, t: float, appearance: Appearance) -> bool:
        """Whether their track may still be on them. Nothing is learned in doubt."""
        distance = self.distance(appearance)
        if _DOUBTFUL <= distance < math.inf:
            self.doubted_since = t if self.doubted_since is None else self.doubted_since
            return distance < DIFFERENT and t - self.doubted_since < _DOUBT_S
        self.doubted_since = None
        if appearance.is_clear and distance > _NEW_VIEW and t - self._learned_at >= _LEARN_PERIOD_S:
            self._views.append(appearance)
            self._learned_at = t
        return True


class Identities:
    """Everyone whom one camera sees, or saw a moment ago."""

    def __init__(self, ids: Iterator[int]) -> None:
        self._ids = ids
        self._known: list[Identity] = []

    def update(self, t: float, in_view: Collection[Identity]) -> None:
        """Forget those who have been away for too long."""
        for identity in in_view:
            identity.last_seen_at = t
        self._known = [each for each in self._known if t - each.last_seen_at < kp.FORGET_S]

    def identify(
        self,
        t: float,
        appearance: Appearance,
        in_view: Collection[Identity],
        so_far: Identity | None = None,
    ) -> Identity:
        """The absent person who looks like this, or else the identity `so_far`, or a new one.

        Somebody who comes back half hidden is new at first, and gets their old id once they show.
        """
        found = so_far
        absent = {each: each.distance(appearance) for each in self._known if each not in in_view}
        for other in sorted(absent, key=absent.__getitem__):
            if absent[other] < _SAME and (not found or other.last_seen_at <= found.first_seen_at):
                found, other.doubted_since = other, None
        if found is None:
            found = Identity(next(self._ids), t, appearance)
            self._known.append(found)
        return found
