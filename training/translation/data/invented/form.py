"""What all renditions of one invented sign have in common."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from training.translation.data.invented.hand import Array, Shape, any_shape

WeakHand = Literal["down", "mirrors", "alternates", "joins", "base"]

_WEAK_HANDS: dict[WeakHand, float] = {
    "down": 0.4,
    "mirrors": 0.24,
    "alternates": 0.07,
    "joins": 0.05,
    "base": 0.24,
}
_ON_THE_HEAD = [(-0.05, -0.85), (-0.25, -0.8), (-0.12, -0.68), (0, -0.58), (-0.2, -0.52)]
_AT_THE_MOUTH = [(0, -0.45), (0, -0.35), (-0.02, -0.33), (-0.33, -0.62), (0, -0.15)]
_ON_THE_BODY = [(0, 0.25), (0.25, 0.15), (-0.3, 0.1), (-0.15, 0.35), (0, 0.6)]
_IN_SPACE = [(-0.45, 0.0), (-0.35, 0.25), (-0.3, 0.5), (-0.1, 0.3), (-0.05, 0.1), (-0.5, -0.3)]
_PALM, _FINGERTIP, _THUMB_TIP = 9, 8, 4
_AXES = np.vstack([np.eye(3), -np.eye(3)])
_UP, _INWARD, _FORWARD = np.array([[0, -1.0, 0], [1.0, 0, 0], [0, 0, -1.0]])


@dataclass(frozen=True, eq=False)
class Pose:
    shape: Shape
    fingers: Array  # (3,): where they would point if they were straight
    palm: Array  # (3,): where it faces
    anchor: int  # the point of the hand that is at `place`
    place: Array  # (3,)


@dataclass(frozen=True, eq=False)
class Form:
    pose: Pose
    final_shape: Shape
    twist: Array  # (3,): the hand's turn about its own axes, as a rotation vector
    stroke: Array  # (3,)
    bulge: Array  # (3,): across the stroke, which makes it an arc or a circle
    is_circle: bool
    strokes: int
    weak_hand: WeakHand
    base: Pose  # of the weak hand, as if it were the right one


def invent(rng: Generator) -> Form:
    weak_hand = list(_WEAK_HANDS)[rng.choice(len(_WEAK_HANDS), p=list(_WEAK_HANDS.values()))]
    base = _pose(rng, np.array([*rng.normal((0, 0.4), (0.1, 0.15)), 0]), _PALM)
    pose = _pose(
        rng, _place(rng, weak_hand), rng.choice([_PALM, _FINGERTIP, _FINGERTIP, _THUMB_TIP])
    )
    if weak_hand == "base":
        pose = replace(pose, place=base.place * (-1, 1, 1) + rng.normal((0, -0.1, 0), 0.12))
        base = replace(base, shape=pose.shape) if rng.random() < 0.35 else base
    strokes = int(rng.choice([1, 2, 3], p=[0.5, 0.4, 0.1]))
    length = rng.uniform(0.15, 0.7) if strokes == 1 else rng.uniform(0.05, 0.3)
    stroke = length * _unit(rng.choice(_AXES) + rng.normal(0, 0.35, 3))
    if rng.random() < 0.4:  # the stroke ends at the place instead of beginning there
        pose = replace(pose, place=pose.place - stroke)
    is_circle = rng.random() < 0.13
    bulge = 0.5 * length * _unit(np.cross(stroke, rng.choice(_AXES) + rng.normal(0, 0.1, 3)))
    return Form(
        pose=pose,
        final_shape=any_shape(rng) if rng.random() < 0.25 else pose.shape,
        twist=rng.choice(_AXES) * rng.uniform(0.6, 1.8) * (rng.random() < 0.35),
        stroke=stroke,
        bulge=bulge * (is_circle or rng.random() < 0.25),
        is_circle=is_circle,
        strokes=strokes,
        weak_hand=weak_hand,
        base=base,
    )


def _place(rng: Generator, weak_hand: WeakHand) -> Array:
    zones = [_ON_THE_HEAD, _AT_THE_MOUTH, _ON_THE_BODY, _IN_SPACE]
    shares = [0.28, 0.3, 0.12, 0.3] if weak_hand == "down" else [0.08, 0.07, 0.2, 0.65]
    x, y = rng.choice(zones[rng.choice(len(zones), p=shares)])
    return np.array([x, y, 0]) + rng.normal(0, 0.04, 3)


def _pose(rng: Generator, place: Array, anchor: int) -> Pose:
    """The higher a hand is, the more its forearm points up."""
    height = float(np.clip(0.65 - place[1], 0.1, 1.2))
    up, inward, forward = rng.dirichlet([1.3 * height, 0.5, 0.45])
    fingers = _unit(up * _UP + inward * _INWARD + forward * _FORWARD + rng.normal(0, 0.15, 3))
    palm = rng.choice(_AXES, p=[0.26, 0.2, 0.24, 0.02, 0.1, 0.18]) + rng.normal(0, 0.2, 3)
    palm = _unit(palm - (palm @ fingers) * fingers)
    return Pose(any_shape(rng), fingers, palm, int(anchor), place)


def _unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)
