"""Where the signs of an utterance may lie: a window at each step, and the likeliest row of signs.

None of this depends on which signs are known or expected, so it serves taught ones too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sign_translation.inputs.utterance import Frames, Times, Utterance
from sign_translation.network.arrays import Array, unit
from sign_translation.reader import Wave
from sign_translation.signs.encoder import Encoder, Steps

_WINDOW_SPREAD, _LONGEST_SIGN = 4, 180  # frames
# For each sign of a row, less so much for each unit of the log odds of a transition before it.
_SIGN_PENALTY, _TRANSITION_CREDIT, _LEAST_PENALTY = 6.0, 1.2, 0.6  # frames
_WAVED = 0.5  # of a sign's time or of the wave's, whichever is shorter


@dataclass(frozen=True, eq=False)
class Spotting:
    """A recogniser's evidence of one utterance."""

    windows: Array  # (steps, width): the state of a short window around each step
    signing: Array  # (steps,): how much of that window is within a sign
    spots: list[range]  # the steps of each sign of the row, with the transitions beside it
    states: Array  # (spots, width)
    times: Times  # of the frames
    waves: Sequence[Wave] = ()

    def interval(self, steps: range) -> tuple[float, float]:
        frames = _frames_of(steps, len(self.windows), len(self.times))
        return float(self.times[frames[0]]), float(self.times[frames[-1]])

    def is_waved(self, steps: range) -> bool:
        start, end = self.interval(steps)
        return any(
            min(end, last) - max(start, first) > _WAVED * min(end - start, last - first)
            for first, last in self.waves
        )


def spot_signs(encoder: Encoder, signing: Utterance) -> Spotting:
    steps = encoder.steps(signing)
    count = len(steps.states)
    step_frames = len(signing) / count
    is_sign = np.maximum(1 / (1 + np.exp(steps.transitions)), 1e-4)

    places = step_frames * np.arange(count, dtype=np.float32)
    sliding = np.exp(-0.5 * ((places[:, None] - places) / _WINDOW_SPREAD) ** 2)
    weights = sliding * is_sign  # (windows, steps)
    windows = weights @ steps.states / weights.sum(1, keepdims=True)

    spots = _likeliest_row(steps, is_sign, step_frames)
    states = encoder.row([signing.at(_frames_of(spot, count, len(signing))) for spot in spots])
    return Spotting(windows, weights.sum(1) / sliding.sum(1), spots, states, signing.times)


def _likeliest_row(steps: Steps, is_sign: Array, step_frames: float) -> list[range]:
    """The states point one way throughout a sign. So the row is the one whose signs have the
    longest sums of directions, less a penalty for each sign."""
    directions = unit(steps.states) * is_sign[:, None] * step_frames
    sums = np.pad(directions.cumsum(0), ((1, 0), (0, 0)))
    lengths = _distances(sums)  # by a sign's first step and its end
    transitions = steps.transitions.clip(-4, 4)
    before = np.maximum(transitions, np.r_[transitions[0], transitions[:-1]])
    penalties = np.maximum(_SIGN_PENALTY - _TRANSITION_CREDIT * before, _LEAST_PENALTY)

    count, longest = len(transitions), round(_LONGEST_SIGN / step_frames)
    best, starts = np.zeros(count + 1), [0]  # of the rows that end there, and of their last sign
    for end in range(1, count + 1):
        within = slice(max(0, end - longest), end)
        scores = best[within] + lengths[within, end] - penalties[within]
        best[end] = scores.max()
        starts.append(within.start + int(scores.argmax()))
    row = [range(starts[count], count)]
    while end := row[-1].start:
        row.append(range(starts[end], end))
    return row[::-1]


def _distances(points: Array) -> Array:
    """(N, N), between points (N, width)."""
    products = points @ points.T
    squares = products.diagonal()
    return np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 0))


def _frames_of(steps: range, step_count: int, frame_count: int) -> Frames:
    """One at least."""
    first, end = (step * frame_count // step_count for step in (steps.start, steps.stop))
    return np.arange(first, max(first + 1, end))
