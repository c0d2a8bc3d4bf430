"""Choosing, on validation clips, the confidence at which a model has `understood`."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from sign_translation.card import TranslationCard
from sign_translation.reading import Reading

_UNKNOWN_UNDERSTOOD = 0.17  # the share of signs outside the vocabulary that may pass
# Of the logistic curve. They keep it finite when the clips are all right, or all wrong.
_SLOPES, _INTERCEPTS = (0, 3), (-6, 6)

C = TypeVar("C", bound=TranslationCard)
Probabilities = NDArray[np.float64]


def with_decoding(card: C, **changes: Any) -> C:
    decoding = card.decoding.parse(card.decoding.model_dump() | changes, "search")
    return card.model_copy(update={"decoding": decoding})


def choose_threshold(
    readings: Sequence[Reading],
    right: Sequence[bool],
    precision: float,
    unknown: Sequence[Reading] = (),
) -> float:
    """The lowest confidence above which that share is right, and few of the `unknown` signs pass.

    One wrong reading is added, so that a few lucky clips cannot make a weak model sound sure.
    """
    confidence = np.array([reading.confidence for reading in readings])
    chance = chance_of_right(confidence, np.array(right, bool))
    # Below a half, a reading is by its own account more likely wrong than right.
    for threshold in np.arange(0.5, 1, 0.005).round(3).tolist():
        passed = confidence > threshold
        is_precise = chance[passed].sum() >= precision * (passed.sum() + 1)
        unknown_passed = sum(reading.confidence > threshold for reading in unknown)
        if is_precise and unknown_passed <= _UNKNOWN_UNDERSTOOD * len(unknown):
            return threshold
    return 1.0


def chance_of_right(confidence: Probabilities, right: NDArray[np.bool_]) -> Probabilities:
    """By the likeliest logistic curve, which is steadier than a count of a few hundred clips."""
    log_odds = logit(confidence.clip(1e-3, 1 - 1e-3))
    direction = np.where(right, 1, -1)

    def log_loss(curve: Probabilities) -> float:
        slope, intercept = curve
        return -log_expit(direction * (slope * log_odds + intercept)).sum()

    slope, intercept = minimize(log_loss, [1, 0], bounds=[_SLOPES, _INTERCEPTS]).x
    return expit(slope * log_odds + intercept)
