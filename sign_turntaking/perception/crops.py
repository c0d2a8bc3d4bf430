"""A tracked signer's crops, for a translation model that reads pictures."""

from collections.abc import Iterator

import numpy as np

from sign_translation.inputs.crops import Anchors, PictureSpec, cut
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Crops, Pictures
from sign_turntaking.core.keypoints import Frame, Points
from sign_turntaking.perception.partner import SMALLEST, shoulder_width


def of_frame(spec: PictureSpec, frame: Frame, pictures: Pictures) -> Iterator[Crops]:
    """Of those who are near enough to be read."""
    for signer in frame.signers:
        image, anchors = pictures.images[signer.camera], anchors_of(signer.points, signer.size)
        if image is not None and anchors and shoulder_width(signer) >= SMALLEST:
            cuts = zip(spec.parts, cut(spec, image, anchors), strict=True)
            yield Crops(frame.t, signer.id, dict(cuts))


def anchors_of(points: Points, size: tuple[int, int]) -> Anchors | None:
    """None without both shoulders. A hand that is out of view is taken to be at the edge."""
    if not points[kp.SHOULDERS, 3].all():
        return None
    pixels = points[:, :2] * size
    left, right = (
        np.clip(pixels[hand if points[hand][0, 3] else knuckles].mean(0), 0, size)
        for hand, knuckles in zip(kp.HANDS, kp.KNUCKLES, strict=True)
    )
    return Anchors(pixels[kp.NOSE], (left, right), (pixels[11], pixels[12]))
