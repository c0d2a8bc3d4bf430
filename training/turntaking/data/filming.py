"""Movement in body units, as a camera and a tracker would have given it."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import RATE_HZ
from training.common import mirroring
from training.turntaking.data.moves import at


def filmed(body: Points, aspect: float, rng: Generator) -> NDArray[np.float16]:
    """The points as some camera would give them, of a right-handed or left-handed signer."""
    width = rng.uniform(0.2, 0.45)
    points = _as_tracked(body, rng)
    shear = np.eye(2) + rng.normal(0, 0.04, (2, 2))
    centre = (aspect * rng.uniform(0.42, 0.58), rng.uniform(0.42, 0.55))
    points[..., :2] = (points[..., :2] @ shear * width + centre) / (aspect, 1)
    points[..., 2] *= width / aspect
    tremble = rng.uniform(0, 0.002)
    points[..., :2] += tremble * rng.standard_normal(points[..., :2].shape, np.float32)
    points[:, kp.BODY, 3] *= np.where(points[:, kp.BODY, 1] > 1, 0.3, 1)
    for hand in kp.HANDS:
        points[points[:, hand, 1].mean(1) > 1, hand] = 0
    points *= points[..., 3:] > 0
    if rng.random() < 0.3:
        points = mirroring.mirrored(points)
    rate = rng.choice([30, 25, 15, 10], p=[0.55, 0.2, 0.2, 0.05])
    if rate < RATE_HZ:
        frames = np.arange(len(points))
        taken = np.arange(0, len(points), RATE_HZ / rate).astype(int)
        points = at(points[taken], np.interp(frames, taken, np.arange(len(taken))))
    return points.astype(np.float16)


def _as_tracked(body: Points, rng: Generator) -> Points:
    """Our tracker lets go of low hands, and measures the body on only some of the frames."""
    points = body.copy()
    longest = rng.choice([1, 3, 5])
    measured = np.cumsum(rng.integers(1, longest + 1, len(body))) - 1
    stale = body[np.r_[0, measured][np.searchsorted(measured, range(len(body)), "right")]]
    points[:, kp.BODY] = stale[:, kp.BODY]
    lowest = rng.uniform(1.1, 1.8)
    for hand, wrist in zip(kp.HANDS, kp.WRISTS, strict=True):
        points[points[:, hand.start, 1] > lowest, hand] = 0
        seen = points[:, hand.start, 3] > 0
        points[seen, wrist, :2] = points[seen, hand.start, :2]
    return points
