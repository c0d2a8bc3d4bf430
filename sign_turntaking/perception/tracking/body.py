"""Finding people who are not tracked yet, and measuring a person's body."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.image import Image
from sign_turntaking.perception.tracking.networks import Network
from sign_turntaking.perception.tracking.regions import Pixels, Region

_HIP_CENTRE, _ABOVE_HEAD = 33, 34  # the network's own hints for where to look next

# The centre of each of the detector's 2,254 boxes in its 224-pixel input.
_ANCHORS = np.concatenate(
    [
        ((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) * 224 / cells).repeat(boxes, 0)
        for cells, boxes in ((28, 2), (14, 2), (7, 6))
    ]
).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Body:
    points: Pixels  # (25, 4)
    next_region: Region

    @cached_property
    def centre(self) -> Pixels:
        return self.points[kp.SHOULDERS, :2].mean(0)

    @cached_property
    def width(self) -> float:
        """Shoulder width. The head bounds it from below, so that it survives turning sideways."""
        left, right = self.points[kp.SHOULDERS, :2]
        neck = np.linalg.norm(self.points[kp.EYES, :2].mean(0) - self.centre)
        return max(float(np.linalg.norm(left - right)), 0.9 * float(neck), 1.0)

    @property
    def reach(self) -> Region:
        """What changes in the picture when this person signs."""
        return Region(self.centre[0], self.centre[1] + 0.4 * self.width, 2.8 * self.width)

    def depth(self, point: Pixels) -> float:
        """How far a point lies below the shoulders, in shoulder widths."""
        return float(point[1] - self.centre[1]) / self.width

    def distance(self, other: "Body") -> float:
        """In shoulder widths."""
        return float(np.linalg.norm(self.centre - other.centre)) / max(self.width, other.width)


def measure_body(network: Network, image: Image, region: Region) -> Body | None:
    raw, presence = network(image, region)
    if presence[0] < 0.5:
        return None
    raw = raw.reshape(-1, 5)
    position = region.to_image(raw[:, :3], network.side)
    visibility = np.maximum(0.5 + 0.5 * np.tanh(raw[:, 3:4] / 2), 1e-3)  # 0 would mean missing
    points = np.hstack([position, visibility])[kp.BODY]
    if points[kp.SHOULDERS, 3].max() < kp.SEEN:
        return None
    next_region = Region.circling(position[_HIP_CENTRE], position[_ABOVE_HEAD]).grown(1.25)
    return Body(points, next_region)


@dataclass(frozen=True)
class Detection:
    face: Pixels
    body: Region


def views(width: int, height: int) -> list[Region]:
    """The whole picture, then squares along it, in which people are larger to the detector."""
    long, short = max(width, height), min(width, height)
    result = [Region(width / 2, height / 2, long)]
    if long > 1.4 * short:
        for along in np.linspace(short / 2, long - short / 2, min(6, round(long / short + 0.6))):
            x, y = (along, height / 2) if width > height else (width / 2, along)
            result.append(Region(x, y, short))
    return result


def detect(network: Network, image: Image, view: Region) -> list[Detection]:
    """The people in that view, the surest first."""
    raw, logits = network(image, view, cv2.BORDER_CONSTANT)
    found = np.flatnonzero(logits > 0)
    found = found[np.argsort(-logits[found])]
    # Each box is a face's centre, its size, the hips, and a point above the head.
    boxes = raw.reshape(-1, 6, 2)[found, :4]
    boxes[:, [0, 2, 3]] += _ANCHORS[found, None]
    people = []
    while len(boxes):
        same = np.linalg.norm(boxes[:, 0] - boxes[0, 0], axis=1) <= abs(boxes[0, 1, 0]) * 0.6
        face, _, hips, top = view.to_image(boxes[same].mean(0), network.side)
        people.append(Detection(face, Region.circling(hips, top).grown(1.25)))
        boxes = boxes[~same]
    return people
