"""Composed signing: one signer's real gloss timing, filled with other people's real movement.

A model learns from this whatever rule is written here for when the hands drop. Scores on composed
data test the code, and say nothing about people.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import between
from training.turntaking.data.annotations import runs
from training.turntaking.data.motion import on_grid
from training.turntaking.data.repertoire import Phrase

_STAYS_UP_FRAMES = (24, 60)  # in a gap up to a length drawn from these, the hands do not rest
_PAUSE_FRAMES = 9  # a shorter gap is only the way to the next sign
_ARMS = np.r_[kp.ELBOWS, 15:23, kp.LEFT_HAND, kp.RIGHT_HAND]


def compose(active: NDArray[np.bool_], phrases: Sequence[Phrase], rng: Generator) -> Points:
    """Points (T, 137, 4) in body units for a signer who has a gloss wherever `active` is true."""
    folded = rng.uniform(0.8, 1.05) if rng.random() < 0.2 else None
    first = phrases[rng.integers(len(phrases))]
    stream = np.empty((len(active), kp.POINT_COUNT, 4), np.float32)
    pose, done = _resting(first.fall, folded)[-1], 0
    bouts = _bouts(active, rng)
    for (start, end), following in zip(bouts, [*bouts[1:], (len(active), 0)], strict=False):
        chosen = _enough_for(end - start, phrases, rng)
        rise = _paced(_resting(chosen[0].rise, folded), rng)[done - start :][: start - done]
        _stay(stream[done : start - len(rise)], pose, rng)
        stream[start - len(rise) : start] = _eased(pose, rise)
        stream[start:end] = _signing(active[start:end], chosen, rng)
        room = max(0, following[0] - end - 8)
        hold = rng.choice([0, rng.integers(3, 25), rng.integers(25, 100)], p=[0.72, 0.2, 0.08])
        fall = _paced(_resting(chosen[-1].fall, folded), rng)
        hold = min(hold, max(0, room - len(fall)))
        fall = _eased(stream[end - 1], _retimed(fall, min(len(fall), room)))
        _stay(stream[end : end + hold], stream[end - 1], rng)
        done = end + hold + len(fall)
        stream[end + hold : done] = fall
        pose = stream[done - 1].copy()
    _stay(stream[done:], pose, rng)
    return stream


def filmed(body: Points, aspect: float, rng: Generator) -> NDArray[np.float16]:
    """The points as some camera would give them, of a right-handed or left-handed signer."""
    width = rng.uniform(0.2, 0.45)
    points = _as_tracked(body, rng)
    shear = np.eye(2) + rng.normal(0, 0.04, (2, 2))
    centre = (aspect * rng.uniform(0.42, 0.58), rng.uniform(0.42, 0.55))
    points[..., :2] = (points[..., :2] @ shear * width + centre) / (aspect, 1)
    points[..., 2] *= width / aspect
    points[..., :2] += rng.standard_normal(points[..., :2].shape, np.float32) * rng.uniform(
        0, 0.002
    )
    points[:, kp.BODY, 3] *= np.where(points[:, kp.BODY, 1] > 1, 0.3, 1)
    for hand in kp.HANDS:
        points[points[:, hand, 1].mean(1) > 1, hand] = 0
    points *= points[..., 3:] > 0
    if rng.random() < 0.3:
        points = kp.mirrored(points)
    rate = rng.choice([30, 25, 15, 10], p=[0.55, 0.2, 0.2, 0.05])
    taken = np.unique(np.r_[np.arange(0, len(points), 30 / rate).astype(int), len(points) - 1])
    return on_grid((index / 30, points[index]) for index in taken)


def _as_tracked(body: Points, rng: Generator) -> Points:
    """Our tracker lets go of low hands, and measures the body on only some of the frames."""
    points = body.copy()
    longest = rng.choice([1, 3, 5])
    measured = np.cumsum(rng.integers(1, longest + 1, len(body))) - 1
    stale = body[np.r_[0, measured][np.searchsorted(measured, range(len(body)), "right")]]
    points[:, kp.BODY] = stale[:, kp.BODY]
    lowest = rng.uniform(1.1, 1.6)
    for hand, wrist in zip(kp.HANDS, kp.WRISTS, strict=True):
        points[points[:, hand.start, 1] > lowest, hand] = 0
        seen = points[:, hand.start, 3] > 0
        points[seen, wrist, :2] = points[seen, hand.start, :2]
    return points


def _bouts(active: NDArray[np.bool_], rng: Generator) -> list[tuple[int, int]]:
    """The stretches in which the hands stay off their resting place."""
    bouts: list[tuple[int, int]] = []
    for start, end in runs(active):
        if bouts and start - bouts[-1][1] <= rng.integers(*_STAYS_UP_FRAMES):
            start = bouts.pop()[0]
        bouts.append((start, end))
    return bouts


def _enough_for(frames: int, phrases: Sequence[Phrase], rng: Generator) -> list[Phrase]:
    """Dictionary signs are slower than conversation, so more are taken and played faster."""
    wanted = frames * rng.uniform(0.8, 1.8)
    chosen: list[Phrase] = []
    while sum(len(phrase.sign) for phrase in chosen) < wanted:
        chosen.append(phrases[rng.integers(len(phrases))])
    return chosen


def _signing(active: NDArray[np.bool_], phrases: list[Phrase], rng: Generator) -> Points:
    """The signs one after another. In a pause they stand still, or sink and come back."""
    pieces = [phrases[0].sign]
    for phrase in phrases[1:]:
        pieces += [_path(pieces[-1][-1], phrase.sign[0], rng.integers(4, 10)), phrase.sign]
    tape = np.concatenate(pieces)[-2 * len(active) :]
    pauses = [(start, end) for start, end in runs(~active) if end - start >= _PAUSE_FRAMES]
    speed = np.ones(len(active))
    for start, end in pauses:
        speed[start:end] = rng.choice([0.0, 0.3], p=[0.7, 0.3])
    played = _at(tape, (np.cumsum(speed) - 1) / max(speed.sum() - 1, 1) * (len(tape) - 1))
    for start, end in pauses:
        if rng.random() < 0.45:
            played[start:end] = _dipped(played[start:end], rng)
    return _eased(phrases[0].rise[-1], played)


def _dipped(pause: Points, rng: Generator) -> Points:
    bottom = rng.uniform(0.6, 1.2 if len(pause) > 18 else 1.05)
    edge = np.minimum(np.arange(1, len(pause) + 1), np.arange(len(pause), 0, -1))
    progress = np.minimum(edge / min(rng.uniform(5, 12), len(pause) / 2), 1)
    share = (1 - np.cos(np.pi * progress)) / 2
    return _shifted(pause, share[:, None] * np.maximum(bottom - pause[:, kp.WRISTS, 1], 0))


def _resting(move: Points, folded: float | None) -> Points:
    """A rise or fall, for a signer whose hands rest at the depth `folded` instead of hanging."""
    if folded is None:
        return move
    return _shifted(move, np.minimum(folded - move[:, kp.WRISTS, 1], 0))


def _shifted(points: Points, down: NDArray[Any]) -> Points:
    """With each arm moved down by (T, 2) shoulder widths."""
    points = points.copy()
    for side, hand in enumerate(kp.HANDS):
        points[:, np.r_[15 + side : 23 : 2, hand], 1] += down[:, side, None]
        points[:, kp.ELBOWS[side], 1] += down[:, side] / 4
    return points * (points[..., 3:] > 0)


def _stay(frames: Points, pose: Points, rng: Generator) -> None:
    """Fill the frames with a pose that sways a little."""
    knots = np.vstack([np.zeros((1, 2)), rng.normal(0, 0.012, (len(frames) // 20 + 2, 2))])
    sway = [np.interp(np.arange(len(frames)) / 20, range(len(knots)), axis) for axis in knots.T]
    frames[:] = pose
    frames[:, _ARMS, :2] += np.transpose(sway)[:, None] * (pose[_ARMS, 3:] > 0)


def _eased(origin: Points, move: Points) -> Points:
    """The move, starting from `origin` instead of from its own first pose."""
    count = min(5, len(move))
    shares = np.arange(1, count + 1)[:, None, None] / (count + 1)
    return np.concatenate([between(origin, move[:count], shares), move[count:]])


def _path(start: Points, end: Points, frames: int) -> Points:
    return between(start, end, np.linspace(0, 1, frames + 2)[1:-1, None, None])


def _paced(move: Points, rng: Generator) -> Points:
    return _retimed(move, max(2, round(len(move) * rng.uniform(0.7, 1.4))))


def _retimed(move: Points, frames: int) -> Points:
    return _at(move, np.linspace(0, len(move) - 1, frames))


def _at(move: Points, positions: NDArray[Any]) -> Points:
    before = np.clip(positions.astype(int), 0, len(move) - 1)
    after = np.minimum(before + 1, len(move) - 1)
    return between(move[before], move[after], (positions - before)[:, None, None])
