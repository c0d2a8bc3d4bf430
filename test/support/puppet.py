"""A synthetic signer, whose hands go wherever a test puts them."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Frame, Points, Signer
from sign_turntaking.perception.scene import Scene

SIZE = (640, 480)
DOWN = 1.5


def pose(
    right: tuple[float, float] = (-0.4, DOWN),
    left: tuple[float, float] = (0.4, DOWN),
    *,
    hidden: Collection[int] = (),
    x: float = 0.5,
    y: float = 0.4,
    width: float = 0.3,
) -> Points:
    """Wrists are in shoulder widths. A side in `hidden` has a body wrist but no hand."""
    body = kp.no_points()
    for index, place in {kp.NOSE: (0, -0.55), 11: (0.5, 0), 12: (-0.5, 0)}.items():
        body[index] = (*place, 0, 1)
    fingers = np.c_[np.linspace(-0.1, 0.1, 21), np.linspace(0, -0.2, 21)] - (-0.1, 0)
    for side, wrist in enumerate((left, right)):
        body[kp.WRISTS[side]] = (*wrist, 0, 1)
        if wrist[1] < DOWN and side not in hidden:
            body[kp.HANDS[side]] = np.c_[fingers + wrist, np.zeros(21), np.ones(21)]
    body[:, :2] = body[:, :2] * width * np.array([SIZE[1] / SIZE[0], 1]) + (x, y)
    return body * (body[:, 3:] > 0)


def resting(seconds: float, **options: Any) -> list[Points]:
    return [pose(**options)] * round(30 * seconds)


def signing(seconds: float, **options: Any) -> list[Points]:
    angles = np.arange(round(30 * seconds)) / 3
    return [pose((-0.3 + 0.2 * np.cos(a), 0.3 + 0.15 * np.sin(a)), **options) for a in angles]


def lowering(seconds: float = 0.3, to: float = DOWN, **options: Any) -> list[Points]:
    return [pose((-0.3, y), **options) for y in np.linspace(0.3, to, round(30 * seconds))]


def holding(seconds: float, depth: float = 0.3, **options: Any) -> list[Points]:
    return [pose((-0.3, depth), **options)] * round(30 * seconds)


def frames(*people: Sequence[Points | None], step: int = 1) -> list[Frame]:
    """Each person is a list of points at 30 Hz, with None where they are out of view."""
    scene = Scene()
    return [
        scene.update(
            index / 30, SIZE, [Signer(i, p, SIZE) for i, p in enumerate(now) if p is not None]
        )
        for index, now in list(enumerate(zip(*people, strict=True)))[::step]
    ]
