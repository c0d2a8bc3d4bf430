"""Choosing, on validation clips, how a recogniser's logits become its confidence."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F

from sign_translation.homonyms import key
from sign_translation.menu import Menu
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.signs.card import SignCard
from sign_translation.signs.lexicon import Lexicon, commonness
from sign_translation.signs.reader import SignReader
from training.translation.calibration import choose_threshold, with_decoding
from training.translation.config import TranslationConfig
from training.translation.examples import Example
from training.translation.scoring import has_right_glosses
from training.translation.signs.scoring import readings_of

_TEMPERATURES = np.arange(0.3, 3, 0.02).round(2).tolist()
_FAINTEST = 0.03  # the share of real signs that are barely told from no sign
_MENU_ODDS = (3.0, 2.5, 2.0, 1.5, 1.0, 0.5, 0.25)
_MENU_SIZE, _MENU_CLIPS, _MENUS_A_CLIP, _OUTSIDE_ACCEPTED = 5, 1000, 3, 0.05


def calibrated(
    config: TranslationConfig,
    card: SignCard,
    network: TranslationNetwork,
    examples: Sequence[Example],
) -> SignCard:
    card = with_decoding(card, **_scaling(config, card, network, examples))
    known = [each for each in examples if each.clip.glosses[0] in card.vocabulary]
    unknown = [each for each in examples if each.clip.glosses[0] not in card.vocabulary]
    readings = readings_of(card, network, known)
    right = [has_right_glosses(e.clip, r) for e, r in zip(known, readings, strict=True)]
    unknown_readings = readings_of(card, network, unknown)
    threshold = choose_threshold(readings, right, config.search.precision, unknown_readings)
    card = with_decoding(card, threshold=threshold)
    return with_decoding(card, menu_odds=_menu_odds(card, network, examples))


def _menu_odds(card: SignCard, network: TranslationNetwork, examples: Sequence[Example]) -> float:
    """The strongest prior with which few signs pass for an option of a menu that lacks them."""
    reader, rng = SignReader(card, network), np.random.default_rng(0)
    trials = []
    for example in examples[:: 1 + len(examples) // _MENU_CLIPS]:
        others = sorted(set(reader.words) - {card.spelling(example.clip.glosses[0])})
        menus = [rng.permutation(others)[:_MENU_SIZE].tolist() for _ in range(_MENUS_A_CLIP)]
        if spotting := reader.examine(example.recorded):
            trials += [(spotting, Menu({(key(word),): word for word in each})) for each in menus]
    for odds in _MENU_ODDS:
        reader = SignReader(with_decoding(card, menu_odds=odds), network)
        accepted = sum(reader.interpret([each], menu).understood for each, menu in trials)
        if accepted <= _OUTSIDE_ACCEPTED * len(trials):
            break
    return odds


def _scaling(
    config: TranslationConfig,
    card: SignCard,
    network: TranslationNetwork,
    examples: Sequence[Example],
) -> dict[str, float]:
    """The likeliest temperature and balance, and the room for signs outside the vocabulary."""
    own = [each for each in examples if each.usable and not each.clip.foreign]
    known = [each for each in own if each.clip.glosses[0] in card.classes]
    lexicon = Lexicon(card, network)
    states = np.concatenate([lexicon.encoder.signs([each.utterance]) for each in known])
    logits = torch.from_numpy(lexicon.logits(states))
    targets = torch.tensor([card.classes.index(each.clip.glosses[0]) for each in known])
    # One error is added, or clips that are all read rightly would call for certainty.
    smoothing = 1 / (len(known) + 1)
    # No validation clip shows the signs that rest on one clip, so those must not sway the choice.
    barely_known = card.barely_known
    is_judged = torch.tensor([gloss not in barely_known for gloss in card.classes])
    is_judged[targets] = True
    places, leads = is_judged.cumsum(0) - 1, torch.from_numpy(commonness(card)[:-1])

    def loss(temperature: float, balance: float) -> float:
        scaled = logits / temperature - balance * leads
        return float(
            F.cross_entropy(scaled[:, is_judged], places[targets], label_smoothing=smoothing)
        )

    temperature = min(_TEMPERATURES, key=lambda each: loss(each, 0))
    odds = _distractors_per_sign(config, card) * (1 / config.search.unknown_share - 1)
    return {
        "temperature": temperature,
        "menu_balance": min((0.0, 1.0), key=lambda each: loss(temperature, each)),
        "distractor_penalty": round(math.log(max(odds, 1)), 2),
        # Among a few signs, any movement is much more like one than like the others.
        "no_sign_logit": round(float(logits.amax(1).quantile(_FAINTEST)) - temperature, 2),
    }


def _distractors_per_sign(config: TranslationConfig, card: SignCard) -> float:
    """How many times as often as a sign of its vocabulary the network has met a distractor."""
    if config.foreign_signs:
        return config.augmentation.foreign_signs + config.augmentation.chimeras
    clips = Counter({gloss: support.clips for gloss, support in card.support.items()})
    return sum(clips[each] for each in card.distractors) / sum(clips[e] for e in card.vocabulary)
