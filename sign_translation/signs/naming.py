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
from sign_translation.signs.lattice import Lattice
from sign_translation.signs.lexicon import Lexicon, Probabilities
from sign_translation.signs.segmentation import best_segmentation

_UNKNOWN = 0.5  # a sign is unknown if what may be named has less probability in all


class Namer:
    def __init__(self, card: SignCard, lexicon: Lexicon) -> None:
        self._card, self._lexicon = card, lexicon
        self._homonyms = Homonyms(card.homonyms)

    def read(self, turn: Sequence[Lattice]) -> Reading:
        """The whole must pass the threshold, however many signs it has. If it does not, each sign
        that would not pass alone is in doubt, and at least the weakest."""
        parts = [part for lattice in turn for part in self._signs(lattice)]
        whole, threshold = concatenate(parts, threshold=0), self._card.decoding.threshold
        weakest = min(sign.confidence for sign in whole.signs)
        signs = []
        for sign in whole.signs:
            is_weak = whole.confidence <= threshold and sign.confidence <= max(threshold, weakest)
            signs.append(replace(sign, doubt=sign.doubt or Doubt.UNSURE) if is_weak else sign)
        return replace(whole, signs=tuple(signs)).doubted(max(sign.doubt for sign in signs))

    def clarity(self, lattice: Lattice) -> float:
        """How much the signing is like a row of the model's signs, whether it may name them or
        not: the mean over its frames of the likeliest sign's probability. A wave is clear."""
        _, fits, indexes, _ = self._segmented(lattice)
        clear = [1.0 if lattice.is_waved(index) else np.exp(fits[index]) for index in indexes]
        lengths = [end - start for start, end in (lattice.spans[index] for index in indexes)]
        return float(np.average(clear, weights=lengths))

    def one_sign(self, lattice: Lattice, index: int, probabilities: Probabilities) -> Reading:
        """That span, whose entries have those probabilities. It is doubted only for what it is,
        and not for a low confidence, which depends on the rest of the turn."""
        entries = self._lexicon.entries
        ranked = np.argsort(-probabilities, kind="stable")[: 1 + MAX_ALTERNATIVES].tolist()
        best, *others = (Alternative(entries[i].text, float(probabilities[i])) for i in ranked)
        others = [other for other in others if other.confidence > 0]
        doubt = Doubt.UNKNOWN_SIGN if probabilities.sum() < _UNKNOWN else Doubt.NONE
        senses = self._lexicon.wave_senses
        if lattice.is_waved(index) or (len(senses) > 1 and ranked[0] in senses):
            doubt = Doubt.UNSURE
            best, others = self._as_wave(best, others, probabilities)
        sign = Sign(entries[ranked[0]].gloss, *lattice.interval(index), best.confidence, doubt)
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

    def _signs(self, lattice: Lattice) -> list[Reading]:
        """Those of the likeliest segmentation. They bear its doubt in equal parts, so that the
        whole is as sure as all of them together."""
        probabilities, _, indexes, certainty = self._segmented(lattice)
        parts = list(
            _without_repeats([self.one_sign(lattice, i, probabilities[i]) for i in indexes])
        )
        return [_scaled(part, certainty ** (1 / len(parts))) for part in parts]

    def _segmented(self, lattice: Lattice) -> tuple[Probabilities, Probabilities, list[int], float]:
        """Each span's probabilities and log fit, and the likeliest chain with its certainty."""
        classified = self._lexicon.classify(lattice.states)
        probabilities, fits = (each.cpu().numpy() for each in classified)
        scores = dict(zip(lattice.spans, (lattice.log_odds + fits).tolist(), strict=True))
        # An unknown sign has a label of its own, so that it never counts as a repeat.
        likeliest = np.where(
            probabilities.sum(1) < _UNKNOWN, probabilities.shape[1], probabilities.argmax(1)
        )
        labels = dict(zip(lattice.spans, likeliest.tolist(), strict=True))
        spans, certainty = best_segmentation(scores, labels)
        return probabilities, fits, [lattice.spans.index(span) for span in spans], certainty


def _scaled(part: Reading, factor: float) -> Reading:
    confidence = factor * part.confidence
    others = (replace(other, confidence=factor * other.confidence) for other in part.alternatives)
    sign = replace(part.signs[0], confidence=confidence)
    return replace(part, confidence=confidence, alternatives=tuple(others), signs=(sign,))


def _without_repeats(parts: Sequence[Reading]) -> Iterator[Reading]:
    """Many signs repeat their movement, so a sign twice in a row is that sign once. An unknown
    sign is no repeat, even if its neighbour is the nearest word that may be named."""
    for _, group in groupby(parts, lambda p: (p.glosses, p.signs[0].doubt == Doubt.UNKNOWN_SIGN)):
        repeats = list(group)
        surest = max(repeats, key=lambda part: part.confidence)
        start, end = repeats[0].signs[0].start, repeats[-1].signs[0].end
        yield replace(surest, signs=(replace(surest.signs[0], start=start, end=end),))
