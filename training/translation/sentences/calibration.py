"""Choosing, on validation clips, how a sentence model searches and when it has `understood`."""

from collections.abc import Mapping, Sequence
from itertools import product

from tqdm import tqdm

from sign_translation.network.transformer import TranslationNetwork
from sign_translation.sentences.card import SentenceCard
from training.translation.calibration import choose_threshold, with_decoding
from training.translation.config import Search
from training.translation.examples import Example
from training.translation.sentences.scoring import error_of, is_right, readings_of


def calibrated(
    search: Search, card: SentenceCard, network: TranslationNetwork, examples: Sequence[Example]
) -> SentenceCard:
    card = with_decoding(card, gloss_beam=search.gloss_beam)
    if card.gloss_ngrams and card.reads_glosses and any(e.clip.glosses for e in examples):
        grid = {"ngram_weight": search.ngram_weights, "gloss_bonus": search.gloss_bonuses}
        card = _best(card, network, examples, grid, text=False)
    if card.words:
        grid = {"beam": search.beams, "alpha": search.alphas}
        card = _best(card, network, examples, grid, text=True)
    # A reading that is doubted at any confidence says nothing about the threshold.
    unfiltered = readings_of(with_decoding(card, threshold=0), network, examples)
    candidates = [(e.clip, r) for e, r in zip(examples, unfiltered, strict=True) if r.understood]
    readings = [reading for _, reading in candidates]
    right = [is_right(card, clip, reading) for clip, reading in candidates]
    return with_decoding(card, threshold=choose_threshold(readings, right, search.precision))


def _best(
    card: SentenceCard,
    network: TranslationNetwork,
    examples: Sequence[Example],
    grid: Mapping[str, Sequence[float]],
    *,
    text: bool,
) -> SentenceCard:
    choices = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    trials = [with_decoding(card, **choice) for choice in choices]
    if "alpha" in grid:  # a beam of one has nothing for the length penalty to choose between
        trials = [t for t in trials if t.decoding.beam > 1 or t.decoding.alpha == grid["alpha"][0]]
    if len(trials) == 1:
        return trials[0]
    return min(
        tqdm(trials, "choosing the search", unit="setting", disable=None, leave=False),
        key=lambda trial: error_of(examples, readings_of(trial, network, examples), text=text),
    )
