"""How likely each option of a question, and each negation, is at each step of a turn."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sign_translation.signs.lexicon import Lexicon, Probabilities
from sign_translation.signs.spotting import Spotting

_WINDOW_SHARE = 0.4  # of a step's evidence; the rest is that of the whole sign around it

_DILUTION = 1.8  # at 1, a turn's signs would share the favour that a single sign has
_TAUGHT_FAVOUR = 0.015  # of an option's, since a taught sign has a high prior already
_NO_SIGN_PRIOR = 5.0  # of movement that is none of the signs, against what it has with no question
_RIVAL_FAVOUR, _RIVAL_POWER = 0.025, 6  # of an option's, for a sign of which the model is sure
_OPTION_MARGIN = 2.0  # by which an option must be likelier than the other options

_NEGATION_FOUND = 0.1
# A negation that is less likely still puts the answer in doubt: from the first level beside an
# option, and up to the second among many signs, some of which are like a negation by chance.
_NEGATION_LEVELS, _TWO_SIGNS, _CROWDING = (0.005, 0.1), 2.5, 7
_DISTRUST = 0.02  # of any sign, however sure the model is
_OWN_SHARE = 0.15  # of an option's evidence, from which its own sign may be a negation

Flags = NDArray[np.bool_]


class Weighing(NamedTuple):
    evidence: Probabilities  # (steps, entries), with no sign favoured
    posterior: Probabilities  # (steps, options + negations)
    found: NDArray[np.intp]  # (steps,): the column of the posterior that is found there, or -1
    not_negated: float  # the confidence that no negation was missed


def weigh(
    turn: Sequence[Spotting],
    lexicon: Lexicon,
    meanings: Mapping[int, str],
    negations: list[int],
    odds: float,
) -> Weighing:
    """`meanings` has the options' entries, and is the same for those that give one answer.
    `odds` are those that the turn holds an option."""
    options = list(meanings)
    spots = [(spotting, spot) for spotting in turn for spot in spotting.spots]
    spot_at = np.repeat(np.arange(len(spots)), [len(spot) for _, spot in spots])  # (steps,)
    is_waved = np.array([spotting.is_waved(spot) for spotting, spot in spots])[spot_at]
    evidence = np.concatenate([_evidence(spotting, lexicon) for spotting in turn])
    signs_seen = max(1.0, float(evidence.max(0).sum()))

    # The odds are the whole turn's, so that a long one seldom holds an option by chance.
    favours = _favours(lexicon, options, odds / signs_seen**_DILUTION)
    option_odds = _option_odds(evidence, lexicon, options, favours, is_waved)
    posterior = _posterior(option_odds, list(meanings.values()))
    own, negation = evidence[:, options].sum(1), evidence[:, negations]
    is_answer = np.isin(spot_at, spot_at[option_odds.argmax(0)[option_odds.max(0) > 1]])
    not_negated = _not_negated(evidence, negation.max(1, initial=0), own, is_answer, signs_seen)

    # The favour must not decide between an option and a negation.
    negation_odds = negation / np.maximum(_NEGATION_FOUND, own[:, None])
    option_odds *= (negation_odds <= 1).all(1, keepdims=True)
    found = np.c_[np.ones(len(own)), option_odds, negation_odds].argmax(1) - 1
    posterior = np.c_[posterior, negation_odds / (1 + negation_odds)]
    return Weighing(evidence, posterior, found, not_negated)


def _evidence(spotting: Spotting, lexicon: Lexicon) -> Probabilities:
    windows, signs = map(lexicon.classify_among_all, (spotting.windows, spotting.states))
    signs = signs.repeat([len(spot) for spot in spotting.spots], 0)
    signing = np.minimum(2 * spotting.signing, 1)[:, None]
    return _WINDOW_SHARE * signing * windows + (1 - _WINDOW_SHARE) * signs


def _favours(lexicon: Lexicon, options: list[int], odds: float) -> Probabilities:
    """(options,): how many times as likely as another sign each is, before any is seen."""
    favour = max(1.0, odds * (lexicon.size - len(options)) / max(1, len(options)))
    taught = max(_TAUGHT_FAVOUR * favour, min(favour, _NO_SIGN_PRIOR))
    return np.where(np.isin(options, lexicon.taught_indexes), taught, favour)


def _option_odds(
    evidence: Probabilities,
    lexicon: Lexicon,
    options: list[int],
    favours: Probabilities,
    is_waved: Flags,
) -> Probabilities:
    """(steps, options), against any other sign. The favour decides against the signs that are
    unlike an option, but not against one of which the model is sure, nor against YES, which people
    sign under any question."""
    others = _with_greetings(evidence, lexicon.wave_senses, options, is_waved)
    no_sign = (1 - others.sum(1, keepdims=True)).clip(min=0)
    own = others[:, options]
    others[:, options] = 0
    rival = others[:, lexicon.is_well_known].max(1, keepdims=True, initial=0)
    # A wave for attention must not pass for whichever option is most like it.
    favours = np.where(is_waved[:, None] & ~np.isin(options, lexicon.wave_senses), 1, favours)
    against = others.sum(1, keepdims=True) + _NO_SIGN_PRIOR * no_sign
    yes = others[:, lexicon.affirmations].sum(1, keepdims=True)
    against = against + favours * (_RIVAL_FAVOUR * rival**_RIVAL_POWER + yes)
    return favours * own / against.clip(min=1e-9)


def _posterior(odds: Probabilities, meanings: Sequence[str]) -> Probabilities:
    """An option must outweigh both the other signs and the likeliest other option."""
    is_other = np.not_equal.outer(np.array(meanings, object), np.array(meanings, object))
    best_other = (odds[:, None] * is_other).max(-1, initial=0)
    return odds / (odds + np.maximum(1, _OPTION_MARGIN * best_other))


def _with_greetings(
    evidence: Probabilities, senses: list[int], options: list[int], is_waved: Flags
) -> Probabilities:
    """A copy. HELLO, GOODBYE and a wave have one form, which counts for those that are options."""
    merged = evidence.copy()
    if asked := [index for index in senses if index in options]:
        form = np.where(is_waved, 1, evidence[:, senses].sum(1))
        merged[is_waved] = merged[:, senses] = 0
        merged[:, asked] = form[:, None] / len(asked)
    return merged


def _not_negated(
    evidence: Probabilities,
    negation: Probabilities,
    own: Probabilities,
    is_answer: Flags,
    signs_seen: float,
) -> float:
    """From each step's evidence for the likeliest negation, and for the options.

    Beside the answer, it counts what a sign would be if not the likeliest one. So NOT is caught
    even where it is taken for TOMORROW.
    """
    least, most = _NEGATION_LEVELS
    level = np.clip(least * (signs_seen / _TWO_SIGNS) ** _CROWDING, least, most)
    beside = level * (1 + _DISTRUST - evidence.max(1))
    within = np.maximum(most, _OWN_SHARE * own)
    return float(1 / (1 + (negation / np.where(is_answer, within, beside)).max() ** 3))
