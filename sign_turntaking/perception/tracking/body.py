"""One measurement of a person's body."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.image import Image
from sign_turntaking.perception.tracking.networks import Network
from sign_turntaking.perception.tracking.regions import Pixels, Region

KNUCKLES = ([17, 19], [18, 20])  # rough ones, of the little and the index finger of each side
_HIP_CENTRE, _ABOVE_HEAD = 33, 34  # the network's own hints for where to look next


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
