"""A wave: one open hand, raised beside the body, that swings to and fro or flaps from the wrist.

Lengths are in shoulder widths, and depth is the distance below the shoulders.
"""

import math
from collections import deque
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from sign_translation.inputs.strokes import strokes
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Joints, Points
from sign_turntaking.perception.depths import IDLE_DEPTH, WAVE_DEPTH

_TIPS, _KNUCKLES = [8, 12, 16, 20], [5, 9, 13, 17]
_OPEN = 1.5  # each fingertip is so many times as far from the wrist as its knuckle
_OPEN_SHARE = 0.85  # of the frames; a hand that opens and closes is making a sign, such as MILK
_BESIDE = 0.35  # from the middle; in front of the face or chest, such movements are signs
_SWING, _SWINGS = 0.1, 4  # of the fingertips, within the window
_WINDOW_S = 1.4
_BLINK_S = 0.2  # a fast hand is often blurred for a frame or two


class Waves:
    """Follows one signer, and reports each wave once, as soon as it is recognised."""

    def __init__(self) -> None:
        self._hands = (_WavingHand(), _WavingHand())

    def update(self, t: float, body: Points) -> float | None:
        """When the wave began that this frame has made sure of, if it has. From body units."""
        hands = [body[part].tolist() for part in kp.HANDS]
        starts = [
            watch.update(t, hand if _could_wave(hand, other) else None)
            for watch, hand, other in zip(self._hands, hands, hands[::-1], strict=True)
        ]
        return next((start for start in starts if start is not None), None)


class _Sample(NamedTuple):
    t: float
    is_open: bool
    sideways: float  # of the fingertips
    flapping: float  # their depth below the wrist


class _WavingHand:
    def __init__(self) -> None:
        self._recent: deque[_Sample] = deque()
        self._reported = False

    def update(self, t: float, hand: Joints | None) -> float | None:
        if self._recent and t - self._recent[-1].t > _BLINK_S:
            self._recent.clear()
            self._reported = False
        if hand is None:
            return None
        x, depth = kp.middle(hand, _TIPS)
        self._recent.append(_Sample(t, _is_open(hand), x, depth - hand[0][1]))
        while t - self._recent[0].t > _WINDOW_S:
            self._recent.popleft()
        if self._reported or not _is_wave(self._recent):
            return None
        self._reported = True
        return self._recent[0].t


def _could_wave(hand: Joints, other: Joints) -> bool:
    alone = not other[0][3] or other[0][1] > IDLE_DEPTH
    if not (hand[0][3] and alone):
        return False
    x, depth = kp.middle(hand, _KNUCKLES)
    upright = depth < hand[0][1]
    return upright and depth < WAVE_DEPTH and abs(x) > _BESIDE


def _is_open(hand: Joints) -> bool:
    wrist = hand[0][:3]
    return all(
        math.dist(hand[tip][:3], wrist) > _OPEN * math.dist(hand[knuckle][:3], wrist)
        for tip, knuckle in zip(_TIPS, _KNUCKLES, strict=True)
    )


def _is_wave(samples: Iterable[_Sample]) -> bool:
    times, is_open, *ways = zip(*samples, strict=True)
    if fmean(is_open) < _OPEN_SHARE:
        return False
    return any(len(strokes(times, way, _SWING)) >= _SWINGS for way in ways)
