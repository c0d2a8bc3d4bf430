"""Composed spelling: real single hands, held one after another by a synthetic signer."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from test.support import footage, puppet
from training.spelling.config import HandSource
from training.spelling.hands import read_hands

_PLACE = (-0.55, 0.3)  # of the wrist, in shoulder widths
_PALM_SIZE = 0.27
_SLIDE = np.array([-0.25, 0])  # between the two of a doubled letter
_MOVE_FRAMES = 7
_SHOULDER_WIDTH = 0.3 * np.array([puppet.SIZE[1] / puppet.SIZE[0], 1])  # in the puppet's picture


@cache
def hands_of(**where: str) -> dict[str, list[NDArray[Any]]]:
    """Each symbol's hands (21, 2) of those rows of `letters/asl`, measured from the wrist."""
    points, symbols = read_hands(HandSource(folder=footage.data() / "letters/asl", where=where))
    hands: dict[str, list[NDArray[Any]]] = {}
    for hand, symbol in zip(points.numpy()[..., :2], symbols, strict=True):
        palm_size = np.linalg.norm(hand[[5, 9, 13, 17]] - hand[0], axis=1).max()
        hands.setdefault(symbol, []).append((hand - hand[0]) * _PALM_SIZE / palm_size)
    return hands


def spelled(
    text: str,
    hands: dict[str, list[NDArray[Any]]],
    rng: Generator,
    hold_s: float | Sequence[float] = 0.8,
    at: tuple[float, float] = _PLACE,
) -> list[Points]:
    """From the rise to the fall. J is an I that draws a hook, and Z a D that draws a zigzag.

    `hold_s` is one time for all symbols, or one for each.
    """
    holds_s = np.broadcast_to(hold_s, len(text))
    keys: list[NDArray[Any]] = []  # the hand at every _MOVE_FRAMES frames
    place = np.array(at)
    for index, symbol in enumerate(text):
        if text[index - 1 : index] == symbol:
            place = place + _SLIDE
        else:
            choices = hands[{"j": "i", "z": "d"}.get(symbol, symbol)]
            shape = choices[rng.integers(len(choices))]
        keys += [place + each for each in _poses(symbol, shape, holds_s[index])]
    down = np.array([0, puppet.DOWN - at[1] - 0.05])
    path = np.array([keys[0] + down, *keys, keys[-1] + down])
    steps = np.linspace(path[:-1], path[1:], _MOVE_FRAMES, endpoint=False, axis=1)
    return [_with_hand(hand + rng.normal(0, 0.002, hand.shape)) for hand in np.vstack(steps)]


def with_hands(hands: NDArray[Any]) -> list[Points]:
    """The synthetic signer with real hands (T, 2, 21, 4) in body units. A missing hand is down."""
    frames = []
    for both in hands:
        places = zip(("left", "right"), both[:, 0], strict=True)
        wrists: dict[str, Any] = {side: tuple(wrist[:2]) for side, wrist in places if wrist[3]}
        points = puppet.pose(**wrists)
        for side in np.flatnonzero(both[:, 0, 3]):
            _put_hand(points, side, both[side, :, :2])
        frames.append(points)
    return frames


def _poses(symbol: str, shape: NDArray[Any], hold_s: float) -> Sequence[NDArray[Any]]:
    if symbol == "z":
        return [shape + step for step in np.array([[0, 0], [-0.25, 0], [0, 0.2], [-0.25, 0.2]])]
    if symbol == "j":
        turns = ((shape @ (1, 1j)) * np.exp(1j * angle) for angle in (0, 0, 0.7, 1.3))
        return [np.c_[each.real, each.imag + 0.03 * n] for n, each in enumerate(turns)]
    return [shape] * (1 + round(hold_s * 30 / _MOVE_FRAMES))


def _with_hand(hand: NDArray[Any]) -> Points:
    points = puppet.pose(tuple(hand[0]))
    _put_hand(points, 1, hand)
    return points


def _put_hand(points: Points, side: int, hand: NDArray[Any]) -> None:
    points[kp.HANDS[side], :2] = points[kp.WRISTS[side], :2] + (hand - hand[0]) * _SHOULDER_WIDTH
    points[kp.HANDS[side], 3] = 1
