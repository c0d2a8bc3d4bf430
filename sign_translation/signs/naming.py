"""What a recogniser reads when there is no question: the likeliest signs, and their doubts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from sign_translation.homonyms import Homonyms, key
from sign_translation.reading import (
    MAX_ALTERNATIVES,
    Alternative,
    Doubt,
    Reading,
    Sign,
    concatenate,
)
from sign_translation.signs.card import SignCard
from sign_translation.signs.lexicon import Lexicon, Probabilities
from sign_translation.signs.spotting import Spotting

_UNKNOWN = 0.5  # a sign is unknown if what may be named has less probability in all


class Namer:
    def __init__(self, card: SignCard, lexicon: Lexicon) -> None:
        self._card, self._lexicon = card, lexicon
        self._homonyms = Homonyms(card.homonyms)

    def read(self, turn: Sequence[Spotting]) -> Reading:
        """The whole must pass the threshold, however many signs it has. If it does not, the
        weakest sign is in doubt, beside those that would not pass alone."""
        parts = [part for spotting in turn for part in self._signs(spotting)]
        whole = concatenate(parts, threshold=0)
        signs = list(whole.signs)
        if whole.confidence <= self._card.decoding.threshold:
            weakest = min(signs, key=lambda sign: sign.confidence)
            signs[signs.index(weakest)] = replace(weakest, doubt=weakest.doubt or Doubt.UNSURE)
        return replace(whole, signs=tuple(signs)).doubted(max(sign.doubt for sign in signs))

    def one_sign(self, spotting: Spotting, spot: range, probabilities: Probabilities) -> Reading:
        """That spot, whose entries have those probabilities."""
        entries = self._lexicon.entries
        ranked = _likeliest(probabilities, 1 + MAX_ALTERNATIVES)
        best, *others = (Alternative(entries[i].text, float(probabilities[i])) for i in ranked)
        others = [other for other in others if other.confidence > 0]
        doubt = Doubt.NONE if best.confidence > self._card.decoding.threshold else Doubt.UNSURE
        if probabilities.sum() < _UNKNOWN:
            doubt = Doubt.UNKNOWN_SIGN
        senses = self._lexicon.wave_senses
        if spotting.is_waved(spot) or (len(senses) > 1 and ranked[0] in senses):
            doubt = Doubt.UNSURE
            best, others = self._as_wave(best, others, probabilities)
        sign = Sign(entries[ranked[0]].gloss, *spotting.interval(spot), best.confidence, doubt)
        reading = Reading((sign.gloss,), best.text, best.confidence, True, tuple(others), (sign,))
        return self._homonyms.offered(reading, [best.text])

    def _as_wave(
        self, best: Alternative, others: list[Alternative], probabilities: Probabilities
    ) -> tuple[Alternative, list[Alternative]]:
        """The form does not tell the senses apart, so they share their probability evenly."""
        indexes = self._lexicon.wave_senses
        senses = {
            self._lexicon.entries[index].text: float(probabilities[index]) for index in indexes
        }
        senses[best.text] = best.confidence
        each = sum(senses.values()) / max(2, len(senses))
        offered = [Alternative(text, each) for text in senses if key(text) != key(best.text)]
        offered += [other for other in others if other.text not in senses]
        offered = sorted(offered[:MAX_ALTERNATIVES], key=lambda other: -other.confidence)
        return Alternative(best.text, each), offered

    def _signs(self, spotting: Spotting) -> Iterator[Reading]:
        rows = zip(spotting.spots, self._lexicon.classify(spotting.states), strict=True)
        return _without_repeats([self.one_sign(spotting, *row) for row in rows])


def _likeliest(probabilities: Probabilities, count: int) -> list[int]:
    """Their indexes in order. Only those are sorted, since there may be thousands."""
    least = np.partition(probabilities, -min(count, len(probabilities)))[-count:][0]
    indexes = np.flatnonzero(probabilities >= least)
    return indexes[np.argsort(-probabilities[indexes], kind="stable")][:count].tolist()


def _without_repeats(parts: Sequence[Reading]) -> Iterator[Reading]:
    """Many signs repeat their movement, so a sign twice in a row is that sign once. An unknown
    sign is no repeat, even if its neighbour is the nearest word that may be named."""
    for _, group in groupby(parts, lambda p: (p.glosses, p.signs[0].doubt == Doubt.UNKNOWN_SIGN)):
        repeats = list(group)
        surest = max(repeats, key=lambda part: part.confidence)
        start, end = repeats[0].signs[0].start, repeats[-1].signs[0].end
        yield replace(surest, signs=(replace(surest.signs[0], start=start, end=end),))
