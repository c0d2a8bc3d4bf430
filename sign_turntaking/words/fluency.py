"""Telling signing that a recogniser cannot follow from a deliberate row of signs."""

from collections.abc import Sequence

import numpy as np

from sign_translation.inputs.utterance import RATE_HZ
from sign_translation.signs.lattice import Lattice
from sign_translation.signs.reader import SignReader

FIRST_LOOK_S = 4.0  # into a turn
WINDOW_S = 8.0  # of the latest signing, which is all that is judged

_SOONEST_S = 1.0
_UNBROKEN_S = 3.0  # with raised hands; one sign at a time is shorter


def next_look(t: float, turn_start: float) -> float:
    """A look costs as much as reading the signing, so they thin out while it stays clear."""
    return t + min(max(t - turn_start - FIRST_LOOK_S, _SOONEST_S), WINDOW_S)


def is_too_fluent(reader: SignReader, utterances: Sequence[Lattice]) -> bool:
    seconds = [len(utterance.times) / RATE_HZ for utterance in utterances]
    if max(seconds) < _UNBROKEN_S:
        return False
    clarities = [reader.clarity(utterance) for utterance in utterances]
    return bool(np.average(clarities, weights=seconds) < reader.card.decoding.least_clarity)
