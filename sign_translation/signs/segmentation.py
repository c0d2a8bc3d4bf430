"""Where the signs of an utterance begin and end."""

import math
from itertools import groupby

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

_WORTH_TRYING, _CERTAIN = 0.05, 0.98  # a boundary's probability
_MAX_PIECES = 4  # into which wrong proposals may cut one sign
_SHORTEST_SIGN = 6  # frames

Span = tuple[int, int]  # a first frame, and the one after the last


def propose_boundaries(
    probabilities: Tensor, frames_per_step: int, length: int
) -> dict[int, float]:
    """The frames at which signs may meet, with the log odds that they do, and both ends.

    `probabilities` (steps,) is the probability of a boundary at each of the encoder's steps.
    """
    neighbourhoods = F.pad(probabilities, (1, 1)).unfold(0, 3, 1)  # (steps, 3)
    is_peak = (neighbourhoods.argmax(1) == 1) & (probabilities > _WORTH_TRYING)
    log_odds = {0: 0.0}
    for step in torch.nonzero(is_peak)[:, 0].tolist():
        before, chance, after = neighbourhoods[step].tolist()
        lean = (after - before) / (before + chance + after)
        frame = round(frames_per_step * (step + 0.5 + lean))
        if max(log_odds) + _SHORTEST_SIGN <= frame <= length - _SHORTEST_SIGN:
            chance = min(chance, _CERTAIN)
            log_odds[frame] = math.log(chance / (1 - chance))
    return log_odds | {length: 0.0}


def candidate_spans(boundaries: list[int]) -> list[Span]:
    """The spans between those rising frames that may each be one sign."""
    return [
        (start, end)
        for index, start in enumerate(boundaries)
        for end in boundaries[index + 1 : index + 1 + _MAX_PIECES]
    ]


def best_segmentation(
    scores: dict[Span, float], labels: dict[Span, int]
) -> tuple[list[Span], float]:
    """The chain of spans with the highest sum of log scores, and the probability of its labels."""
    best: dict[int, tuple[float, list[Span]]] = {0: (0.0, [])}  # by the frame at which it ends
    for (start, end), score in sorted(scores.items()):
        score_before, spans_before = best[start]
        chain = (score_before + score, [*spans_before, (start, end)])
        best[end] = max(best.get(end, chain), chain)
    _, spans = best[max(best)]
    said = [label for label, _ in groupby(labels[span] for span in spans)]
    return spans, _share_that_says(said, scores, labels)


def _share_that_says(said: list[int], scores: dict[Span, float], labels: dict[Span, int]) -> float:
    """Of all chains of spans, weighed by their scores. A label twice in a row counts once."""
    wanted = np.array([-1, *said])
    ends = {0, *(end for _, end in scores)}
    # For each end: all chains up to it, and those that have said so many of the right labels.
    total = dict.fromkeys(ends, -math.inf) | {0: 0.0}
    agreeing = {end: np.full(len(wanted), -math.inf) for end in ends}
    agreeing[0][0] = 0
    for (start, end), score in sorted(scores.items()):
        total[end] = np.logaddexp(total[end], total[start] + score)
        repeating, advancing = agreeing[start], np.roll(agreeing[start], 1)
        reached = np.logaddexp(repeating, advancing) + score
        right = np.where(wanted == labels[start, end], reached, -math.inf)
        agreeing[end] = np.logaddexp(agreeing[end], right)
    last = max(ends)
    return min(1.0, math.exp(agreeing[last][-1] - total[last]))
