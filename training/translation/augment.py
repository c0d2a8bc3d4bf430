"""Other ways in which the same sign might have been made and filmed."""

import numpy as np
from numpy.random import Generator

from sign_translation.features import HandArray, mirrored


def varied(hands: HandArray, rng: Generator) -> HandArray:
    """Another signer's version of `signing_frames`: pace, build, camera and lost hands."""
    hands = _retimed(hands, rng)
    found = hands[..., 3:] > 0
    points = hands[..., :3]
    wrists = points[:, :, :1]
    turns = np.stack([_rotation(rng.normal(0, (0.2, 0.2, 0.16))) for _ in range(2)])
    shape = (points - wrists) @ turns * rng.uniform(0.85, 1.15)
    shape = shape * (1 + rng.normal(0, 0.04, (1, 2, 21, 1))) * (1, 1, rng.uniform(0.6, 1.4))
    middle = (wrists * found[:, :, :1]).sum(0) / np.maximum(found[:, :, :1].sum(0), 1)
    path = middle + (wrists - middle) * rng.uniform(0.75, 1.3) + rng.normal(0, 0.035, middle.shape)
    camera = np.eye(3)
    camera[:2, :2] += rng.normal(0, [[0.1, 0.07], [0.07, 0.05]])
    points = (path + shape) @ camera * rng.uniform(0.85, 1.18) + rng.normal(0, (0.12, 0.1, 0))
    points += rng.normal(0, rng.uniform(0, 0.008), points.shape)
    if rng.random() < 0.3:
        start = rng.integers(len(found))
        found[start : start + rng.integers(1, 2 + len(found) // 3), rng.integers(2)] = False
    hands = (np.concatenate([points, hands[..., 3:]], -1) * found).astype(np.float32)
    return mirrored(hands) if rng.random() < 0.12 else hands


def without_rests(hands: HandArray, rng: Generator, *, rise: bool, fall: bool) -> HandArray:
    """The sign as it is made within a sentence, where the hands are up before or after it."""
    depth = np.where(hands[:, :, 0, 3] > 0, hands[:, :, 0, 1], np.inf).min(1)
    core = np.flatnonzero(depth <= np.median(depth) + rng.uniform(0.05, 0.4))
    return hands[0 if rise else core[0] : None if fall else core[-1] + 1]


def transition(before: HandArray, after: HandArray, rng: Generator) -> HandArray:
    """The hands' way from the end of one sign to the start of the next."""
    both = (before[-1, ..., 3:] > 0) & (after[0, ..., 3:] > 0)
    return (np.linspace(before[-1], after[0], rng.integers(3, 9))[1:-1] * both).astype(np.float32)


def _retimed(hands: HandArray, rng: Generator) -> HandArray:
    start, end = rng.uniform(0, 0.15, 2) * (rng.random(2) < 0.6)
    count = max(4, round(len(hands) * (1 - start - end) * np.exp(rng.uniform(-0.55, 0.35))))
    progress = np.interp(np.linspace(0, 4, count), range(5), np.cumsum(rng.uniform(0.5, 1.5, 5)))
    share = start + (progress - progress[0]) / np.ptp(progress) * (1 - start - end)
    frames = np.round(share * (len(hands) - 1)).astype(int)
    if rng.random() < 0.1:  # the sign ends in a hold
        frames = frames[: max(4, round(count * rng.uniform(0.7, 0.9)))]
        frames = np.pad(frames, (0, rng.integers(4, 16)), "edge")
    return hands[frames]


def _rotation(angles: np.typing.NDArray[np.float64]) -> np.typing.NDArray[np.float64]:
    x, y, z = angles / 2
    skew = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.linalg.solve(np.eye(3) - skew, np.eye(3) + skew)  # Cayley's transform
