"""When each gloss of a sequence was signed, from the gloss head's output."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Aligned:
    start: int  # the encoder's first step
    end: int  # the step after its last
    probability: float  # of the gloss, at its peak


def align(log_probabilities: NDArray[np.float32], classes: Sequence[int]) -> list[Aligned]:
    """A span of the steps (T, classes) for each of `classes`, which a CTC search found in them.

    CTC marks a sign at only a few of its steps, so two signs share the blanks between them.
    """
    if not classes:
        return []
    peaks = _peaks(log_probabilities[:, list(classes)])
    likeliest = log_probabilities.argmax(1)
    edges = [0]
    for (left, left_class), (right, right_class) in pairwise(zip(peaks, classes, strict=True)):
        while left + 1 < right and likeliest[left + 1] == left_class:
            left += 1
        while left < right - 1 and likeliest[right - 1] == right_class:
            right -= 1
        edges.append((left + right + 1) // 2)
    edges.append(len(log_probabilities))
    probabilities = np.exp(log_probabilities[peaks, list(classes)]).tolist()
    return [
        Aligned(start, end, probability)
        for (start, end), probability in zip(pairwise(edges), probabilities, strict=True)
    ]


def _peaks(scores: NDArray[np.float32]) -> list[int]:
    """One step for each column of `scores` (T, glosses), rising, with the highest sum."""
    totals = scores.astype(np.float64)  # the best sum with that gloss at that step
    for gloss in range(1, totals.shape[1]):
        best_so_far = np.maximum.accumulate(totals[:, gloss - 1])
        totals[0, gloss] = -np.inf
        totals[1:, gloss] += best_so_far[:-1]
    peaks = [len(totals)]
    for gloss in reversed(range(totals.shape[1])):
        peaks.insert(0, int(totals[: peaks[0], gloss].argmax()))
    return peaks[:-1]
