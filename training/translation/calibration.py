"""Choosing, on validation clips, how the network's scores become a confidence."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from sign_translation.translator import Decoding, Translator
from training.corpora.clips import Clip

_TEMPERATURES = (0.8, 1.0, 1.25, 1.5)
_DISTRACTOR_PENALTIES = (0.0, 1.0, 2.0)


def calibrate(translator: Translator, clips: Sequence[Clip], precision: float) -> Decoding:
    """The settings with the lowest Brier score, and the lowest threshold with that precision.

    Clips of signs outside the vocabulary count too: every reading of them is wrong.
    """
    card = translator.card
    encodings = [translator.encode(clip.hands) for clip in clips]
    known = np.array([set(clip.glosses) <= set(card.vocabulary) for clip in clips])
    weights = np.where(known, 1.0, 0.25 * known.sum() / max((~known).sum(), 1))
    trials = []
    for temperature, penalty in product(_TEMPERATURES, _DISTRACTOR_PENALTIES):
        decoding = card.decoding.model_copy(
            update={"temperature": temperature, "distractor_penalty": penalty}
        )
        trial = Translator(card.model_copy(update={"decoding": decoding}), translator.network)
        readings = [trial.decode(encoding) for encoding in encodings]
        confidence = np.array([reading.confidence for reading in readings])
        right = np.array([r.glosses == c.glosses for r, c in zip(readings, clips, strict=True)])
        trials.append(
            (np.average((confidence - right) ** 2, weights=weights), decoding, confidence, right)
        )
    _, decoding, confidence, right = min(trials, key=lambda trial: trial[0])
    order = np.argsort(-confidence)
    precise = np.cumsum((right * weights)[order]) >= precision * np.cumsum(weights[order])
    threshold = confidence[order][precise].min(initial=1.0)
    # Below a half, the reading is by its own account more likely wrong than right.
    return decoding.model_copy(update={"threshold": round(max(0.5, float(threshold)), 3)})
