"""Recordings without annotations: what the hands really do next is their label."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.recordings.elan import Span
from sign_turntaking.recordings.tiers import Side, Sides
from training.turntaking.data import moves
from training.turntaking.data.annotations import runs

_RAISED_DEPTH = 0.85
_LEAST_SPEED = 0.25  # shoulder widths a second
_SMOOTHING_FRAMES = 9


def joined(sentences: Sequence[Points]) -> Points:
    """Consecutive clips of one recording. What was cut out between them is not known."""
    pieces = [sentences[0]]
    for sentence in sentences[1:]:
        pieces.append(moves.eased(pieces[-1][-1], sentence))
    return np.concatenate(pieces)


def hands_at_work(body: Points) -> NDArray[np.bool_]:
    """(T,): whether a hand is up and a wrist moves, from points (T, 137, 4) in body units."""
    wrists = body[:, kp.WRISTS, :2]
    steps = np.linalg.norm(np.diff(wrists, axis=0, prepend=wrists[:1]), axis=-1).max(1)
    speed = uniform_filter1d(steps, _SMOOTHING_FRAMES) * RATE_HZ
    return (kp.wrist_depth(body) < _RAISED_DEPTH) & (speed > _LEAST_SPEED)


def monologue_sides(body: Points) -> Sides:
    """As if an annotator had marked a gloss wherever the hands are at work. Nobody answers."""
    spans = tuple(
        Span(1000 * start // RATE_HZ, 1000 * end // RATE_HZ)
        for start, end in runs(hands_at_work(body))
    )
    return Side("A", "", spans, spans), Side("B", "", (), ())
