"""Choosing, on validation clips, how a model is decoded and when it has `understood`."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from tqdm import tqdm

from sign_translation.card import TranslationCard
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.signs.lexicon import Lexicon
from training.translation.config import TranslationConfig
from training.translation.examples import Example
from training.translation.scoring import error_of, is_right, readings_of

_TEMPERATURES = np.arange(0.3, 3, 0.02).round(2).tolist()
_FAINTEST = 0.03  # the share of real signs that are barely told from no sign
_UNKNOWN_UNDERSTOOD = 0.17  # the share of signs outside the vocabulary that may pass


def calibrated(
    config: TranslationConfig,
    card: TranslationCard,
    network: TranslationNetwork,
    examples: Sequence[Example],
) -> TranslationCard:
    search = config.search
    card = _with(card, gloss_beam=search.gloss_beam)
    if card.sign_frames:
        card = _with(card, **_scaling(config, card, network, examples))
    if card.gloss_ngrams:
        grid = {"ngram_weight": search.ngram_weights, "gloss_bonus": search.gloss_bonuses}
        card = _best(card, network, examples, grid)
    if card.words:
        card = _best(card, network, examples, {"beam": search.beams, "alpha": search.alphas})
    return _with(card, threshold=_threshold(card, network, examples, search.precision))


def _with(card: TranslationCard, **changes: Any) -> TranslationCard:
    decoding = card.decoding.parse(card.decoding.model_dump() | changes, "search")
    return card.model_copy(update={"decoding": decoding})


def _best(
    card: TranslationCard,
    network: TranslationNetwork,
    examples: Sequence[Example],
    grid: Mapping[str, Sequence[float]],
) -> TranslationCard:
    trials = [_with(card, **dict(zip(grid, v, strict=True))) for v in product(*grid.values())]
    if "alpha" in grid:  # a beam of one has nothing for the length penalty to choose between
        trials = [t for t in trials if t.decoding.beam > 1 or t.decoding.alpha == grid["alpha"][0]]
    return min(
        tqdm(trials, "choosing the search", unit="setting", disable=None, leave=False),
        key=lambda trial: error_of(trial, examples, readings_of(trial, network, examples)),
    )


def _scaling(
    config: TranslationConfig,
    card: TranslationCard,
    network: TranslationNetwork,
    examples: Sequence[Example],
) -> dict[str, float]:
    """The likeliest temperature, and the room that is left for signs outside the vocabulary."""
    own = [each for each in examples if each.usable and not each.clip.foreign]
    known = [each for each in own if each.clip.glosses[0] in card.classes]
    lexicon = Lexicon(card, network)
    logits = torch.cat([lexicon.logits(lexicon.states([each.utterance])).cpu() for each in known])
    targets = torch.tensor([card.classes.index(each.clip.glosses[0]) for each in known])
    # One error is added, or clips that are all read rightly would call for certainty.
    smoothing = 1 / (len(known) + 1)
    temperature = min(
        _TEMPERATURES,
        key=lambda t: float(F.cross_entropy(logits / t, targets, label_smoothing=smoothing)),
    )
    odds = _distractors_per_sign(config, card) * (1 / config.search.unknown_share - 1)
    return {
        "temperature": temperature,
        "distractor_penalty": round(math.log(max(odds, 1)), 2),
        # Among a few signs, any movement is much more like one than like the others.
        "no_sign_logit": round(float(logits.amax(1).quantile(_FAINTEST)) - temperature, 2),
    }


def _distractors_per_sign(config: TranslationConfig, card: TranslationCard) -> float:
    """How many times as often as a sign of its vocabulary the network has met a distractor."""
    if config.foreign_signs:
        return config.augmentation.foreign_signs + config.augmentation.chimeras
    return len(card.distractors) / len(card.vocabulary)


def _threshold(
    card: TranslationCard, network: TranslationNetwork, examples: Sequence[Example], target: float
) -> float:
    """The lowest confidence above which that share is right, and few unknown signs pass.

    One wrong reading is added, so that a few lucky clips cannot make a weak model sound sure.
    """
    readings = readings_of(card, network, examples)
    confidence = np.array([reading.confidence for reading in readings])
    right = np.array([is_right(card, e.clip, r) for e, r in zip(examples, readings, strict=True)])
    known = np.array(
        [not card.sign_frames or e.clip.glosses[0] in card.vocabulary for e in examples]
    )
    chance = _chance_of_right(confidence, right, known)
    # Below a half, a reading is by its own account more likely wrong than right.
    for threshold in np.arange(0.5, 1, 0.005).round(3).tolist():
        passed = confidence > threshold
        precise = chance[known & passed].sum() >= target * ((known & passed).sum() + 1)
        if precise and (passed & ~known).sum() <= _UNKNOWN_UNDERSTOOD * (~known).sum():
            return threshold
    return 1.0


def _chance_of_right(confidence: Any, right: Any, known: Any) -> Any:
    """The likeliest logistic curve, which is steadier than a count of a few hundred clips."""
    odds = torch.logit(torch.from_numpy(confidence), 1e-3)
    outcomes = torch.from_numpy(right[known]).double()
    curves = (a * odds + b for a in np.arange(0, 3, 0.05) for b in np.arange(-6, 6, 0.05))
    best = min(curves, key=lambda c: float(F.binary_cross_entropy_with_logits(c[known], outcomes)))
    return best.sigmoid().numpy()
