"""A wave: one open hand, raised beside the body, that swings to and fro or flaps from the wrist.

Lengths are in shoulder widths, and depth is the distance below the shoulders.
"""

from collections import deque

import numpy as np

from sign_translation.inputs.strokes import strokes
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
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
        hands = [body[part] for part in kp.HANDS]
        starts = [
            watch.update(t, hand if _could_wave(hand, other) else None)
            for watch, hand, other in zip(self._hands, hands, hands[::-1], strict=True)
        ]
        return next((start for start in starts if start is not None), None)


class _WavingHand:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, Points]] = deque()
        self._reported = False

    def update(self, t: float, hand: Points | None) -> float | None:
        if self._recent and t - self._recent[-1][0] > _BLINK_S:
            self._recent.clear()
            self._reported = False
        if hand is None:
            return None
        self._recent.append((t, hand))
        while t - self._recent[0][0] > _WINDOW_S:
            self._recent.popleft()
        if self._reported or not _is_wave(np.stack([points for _, points in self._recent])):
            return None
        self._reported = True
        return self._recent[0][0]


def _could_wave(hand: Points, other: Points) -> bool:
    alone = not other[0, 3] or other[0, 1] > IDLE_DEPTH
    if not (hand[0, 3] and alone):
        return False
    x, depth = hand[_KNUCKLES, :2].mean(0)
    upright = depth < hand[0, 1]
    return bool(upright and depth < WAVE_DEPTH and abs(x) > _BESIDE)


def _is_wave(hands: Points) -> bool:
    """From one hand's points (T, 21, 4)."""
    reach = np.linalg.norm(hands[..., :3] - hands[:, :1, :3], axis=-1)  # (T, 21)
    is_open = (reach[:, _TIPS] > _OPEN * reach[:, _KNUCKLES]).all(1)
    if is_open.mean() < _OPEN_SHARE:
        return False
    tips = hands[:, _TIPS, :2].mean(1)  # (T, 2)
    sideways = tips[:, 0]
    flapping = tips[:, 1] - hands[:, 0, 1]
    frames = range(len(hands))
    return any(
        len(strokes(frames, way.tolist(), _SWING)) >= _SWINGS for way in (sideways, flapping)
    )
