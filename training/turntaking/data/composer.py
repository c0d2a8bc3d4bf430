"""Composed signing: one signer's real gloss timing, filled with other people's real movement.

A model learns from this whatever rule is written here for when the hands drop. Scores on composed
data test the code, and say nothing about people.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from training.turntaking.data import moves
from training.turntaking.data.annotations import runs
from training.turntaking.data.repertoire import Phrase, Repertoire

_STAYS_UP_FRAMES = (24, 60)  # in a gap up to a length drawn from these, the hands do not rest
_PAUSE_FRAMES = 9  # a shorter gap is only the way to the next sign
_LONG_PAUSE_FRAMES = 18
_ONE_SIGN_FRAMES = 40
_FLUENT_SHARE = 0.7  # of the signers; the others make one dictionary sign after another
_SETTLING_FRAMES = 45  # before the end of a turn, the hands begin to sink
_LOWEST_SIGN = 0.9  # the depth to which they may


@dataclass(frozen=True)
class Habits:
    """How one composed signer differs from the next. Lengths are in shoulder widths."""

    is_fluent: bool
    rest_depth: float
    signs_lower_by: float
    slowness: float  # of the rises and falls

    @classmethod
    def draw(cls, rng: Generator) -> "Habits":
        is_fluent = rng.random() < _FLUENT_SHARE
        on_a_table, in_the_lap, hanging = (0.85, 1.1), (1.1, 1.35), (1.35, 1.8)
        rest = rng.choice([on_a_table, in_the_lap, hanging], p=[0.15, 0.45, 0.4])
        slowness = rng.uniform(1.0, 2.0) if is_fluent else rng.uniform(0.7, 1.3)
        return cls(
            is_fluent, rng.uniform(*rest), rng.uniform(0, 0.35 if is_fluent else 0.1), slowness
        )


def compose(active: NDArray[np.bool_], repertoire: Repertoire, rng: Generator) -> Points:
    """Points (T, 137, 4) in body units for a signer who has a gloss wherever `active` is true."""
    habits = Habits.draw(rng)
    rest = _any(repertoire.phrases, rng).fall[-1:]
    rest = moves.lowered(rest, np.inf, habits.rest_depth)[0]
    stream = moves.still(rest, len(active), rng)
    bouts, done = _bouts(active, rng), 0
    next_starts = [start for start, _ in bouts[1:]] + [len(active)]
    for (start, gloss_end), next_start in zip(bouts, next_starts, strict=False):
        # Annotators let the last gloss run into the fall.
        end = max(gloss_end - rng.integers(0, 7), min(start + 4, gloss_end))
        signing = _signing(active[start:end], repertoire, habits, rng)
        phrase = _any(repertoire.phrases, rng)
        rise = _between_poses(phrase.rise, rest, signing[0], habits, rng)
        rise = moves.retimed(rise, min(len(rise), start - done))
        room = max(0, next_start - end - 8)
        after = _hold_and_fall(signing[-1], phrase, rest, habits, rng, room)
        done = end + len(after)
        stream[start - len(rise) : done] = np.concatenate([rise, signing, after])
    return stream


def _any(phrases: Sequence[Phrase], rng: Generator) -> Phrase:
    return phrases[rng.integers(len(phrases))]


def _bouts(active: NDArray[np.bool_], rng: Generator) -> list[tuple[int, int]]:
    """The stretches in which the hands stay off their resting place."""
    bouts: list[tuple[int, int]] = []
    for start, end in runs(active):
        if bouts and start - bouts[-1][1] <= rng.integers(*_STAYS_UP_FRAMES):
            start = bouts.pop()[0]
        bouts.append((start, end))
    return bouts


def _between_poses(
    move: Points, first: Points, last: Points, habits: Habits, rng: Generator
) -> Points:
    """A real rise or fall from one pose to another, at the signer's own pace."""
    frames = max(3, round(len(move) * habits.slowness * rng.uniform(0.7, 1.4)))
    move = moves.rerouted(moves.retimed(move, frames), first[kp.WRISTS, :2], last[kp.WRISTS, :2])
    move[:, kp.HEAD] = moves.path(first, last, frames)[:, kp.HEAD]
    return move


def _hold_and_fall(
    pose: Points, phrase: Phrase, rest: Points, habits: Habits, rng: Generator, room: int
) -> Points:
    """What follows the last sign, in at most `room` frames. A question often ends in a hold."""
    fall = _between_poses(phrase.fall, pose, rest, habits, rng)
    fall = moves.retimed(fall, min(len(fall), room))
    hold = rng.choice([0, rng.integers(3, 25), rng.integers(25, 100)], p=[0.88, 0.08, 0.04])
    return np.concatenate([moves.still(pose, min(hold, room - len(fall)), rng), fall])


def _signing(
    active: NDArray[np.bool_], repertoire: Repertoire, habits: Habits, rng: Generator
) -> Points:
    """One bout. In a pause the hands stand still, move on slowly, or sink and come back."""
    pauses = [(start, end) for start, end in runs(~active) if end - start >= _PAUSE_FRAMES]
    speed = np.ones(len(active))
    for start, end in pauses:
        speed[start:end] = rng.choice([0.0, 0.3, 1.0 if habits.is_fluent else 0.0])
    frames = max(2, round(speed.sum()))
    if habits.is_fluent and repertoire.stretches and frames > _ONE_SIGN_FRAMES:
        tape = _continuous(round(frames * rng.uniform(0.9, 1.3)), repertoire.stretches, rng)
    else:
        tape = _dictionary_signs(frames, repertoire.phrases, rng)
    progress = (np.cumsum(speed) - speed[0]) / max(speed[1:].sum(), 1)
    played = moves.at(tape, progress * (len(tape) - 1))
    played = moves.lowered(played, habits.signs_lower_by, habits.rest_depth)
    for start, end in pauses:
        is_only_a_transition = habits.is_fluent and end - start <= _LONG_PAUSE_FRAMES
        if rng.random() < (0.08 if is_only_a_transition else 0.35):
            played[start:end] = _dipped(played[start:end], habits, rng)
    return _settled(played, habits, rng) if habits.is_fluent else played


def _continuous(frames: int, stretches: Sequence[Points], rng: Generator) -> Points:
    """So many frames of real continuous signing, with its own holds and dips."""
    pieces: list[Points] = []
    while (missing := frames - sum(map(len, pieces))) > 0:
        stretch = stretches[rng.integers(len(stretches))]
        piece = stretch[rng.integers(max(1, len(stretch) - missing)) :][:missing]
        pieces.append(moves.eased(pieces[-1][-1], piece) if pieces else piece)
    return np.concatenate(pieces)


def _dictionary_signs(frames: int, phrases: Sequence[Phrase], rng: Generator) -> Points:
    """They are slower than conversation, so up to twice as many frames are given."""
    wanted = frames * rng.uniform(0.7, 1.6)
    pieces = [_any(phrases, rng).sign]
    while sum(map(len, pieces)) < wanted:
        sign = _any(phrases, rng).sign
        pieces += [moves.path(pieces[-1][-1], sign[0], rng.integers(4, 10)), sign]
    return np.concatenate(pieces)[-2 * frames :]


def _dipped(pause: Points, habits: Habits, rng: Generator) -> Points:
    """In a long pause the hands may sink all the way to rest."""
    deepest = habits.rest_depth if len(pause) > _LONG_PAUSE_FRAMES else min(habits.rest_depth, 1.05)
    bottom = rng.uniform(0.55, deepest)
    from_edge = np.minimum(np.arange(1, len(pause) + 1), np.arange(len(pause), 0, -1))
    progress = np.minimum(from_edge / min(rng.uniform(5, 12), len(pause) / 2), 1)
    share = (1 - np.cos(np.pi * progress)) / 2
    way_down = np.maximum(bottom - pause[:, kp.WRISTS, 1], 0)
    return moves.lowered(pause, share[:, None] * way_down, habits.rest_depth)


def _settled(signing: Points, habits: Habits, rng: Generator) -> Points:
    """In conversation, the last signs of a turn are often made lower than those before."""
    until_end = np.arange(len(signing))[::-1]
    share = np.clip(1 - until_end / _SETTLING_FRAMES, 0, 1) * rng.uniform(0, 0.8)
    way_down = np.maximum(_LOWEST_SIGN - signing[:, kp.WRISTS, 1], 0)
    return moves.lowered(signing, share[:, None] * way_down, habits.rest_depth)
