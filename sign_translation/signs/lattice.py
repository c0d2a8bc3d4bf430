"""All the ways in which an utterance may be cut into signs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from sign_translation.inputs.utterance import Times
from sign_translation.reader import Wave
from sign_translation.signs.segmentation import Span

_WAVED = 0.5  # of a sign's time or of the wave's, whichever is shorter


@dataclass(frozen=True, eq=False)
class Lattice:
    """Each span may be one sign. They are sorted, and a chain of them covers the utterance."""

    spans: list[Span]
    log_odds: NDArray[np.float64]  # (spans,): that a sign ends where the span does
    states: Tensor  # (spans, width)
    times: Times  # of the frames that the spans count
    waves: Sequence[Wave] = ()

    def interval(self, index: int) -> tuple[float, float]:
        start, end = self.spans[index]
        return float(self.times[start]), float(self.times[end - 1])

    def is_waved(self, index: int) -> bool:
        start, end = self.interval(index)
        return any(
            min(end, last) - max(start, first) > _WAVED * min(end - start, last - first)
            for first, last in self.waves
        )
