"""Finding people who are not tracked yet."""

from dataclasses import dataclass

import cv2
import numpy as np

from sign_turntaking.core.image import Image
from sign_turntaking.perception.tracking.networks import Network
from sign_turntaking.perception.tracking.regions import Pixels, Region

# The centre of each of the detector's 2,254 boxes in its 224-pixel input.
_ANCHORS = np.concatenate(
    [
        ((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) * 224 / cells).repeat(boxes, 0)
        for cells, boxes in ((28, 2), (14, 2), (7, 6))
    ]
).astype(np.float32)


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
