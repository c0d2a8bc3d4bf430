"""Reading with a recogniser, which learned its signs one by one.

One pass over the utterance proposes where signs meet. Each span between such boundaries is then
read alone, and the likeliest segmentation is taken.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

from sign_translation.homonyms import Homonyms
from sign_translation.inputs.utterance import MIN_FRAMES, Times, Utterance, raised
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.reading import MAX_ALTERNATIVES, Alternative, Reading, Sign, concatenate
from sign_translation.signs.card import SignCard
from sign_translation.signs.lexicon import Lexicon
from sign_translation.signs.segmentation import (
    best_segmentation,
    candidate_spans,
    propose_boundaries,
)


class SignReader:
    def __init__(self, card: SignCard, network: TranslationNetwork) -> None:
        self.card, self.network = card, network
        self.lexicon = Lexicon(card, network)
        self._homonyms = Homonyms(card.homonyms)

    @torch.inference_mode()
    def read(self, utterance: Utterance) -> Reading:
        utterance, _ = raised(utterance, self.card.features.rest_depth)
        if len(utterance) < MIN_FRAMES:
            return Reading()
        frames_per_step = self.card.features.frame_step * self.card.architecture.stride
        chances = self.lexicon.boundaries(utterance)
        log_odds = propose_boundaries(chances, frames_per_step, len(utterance))
        pieces = {span: utterance.at(np.arange(*span)) for span in candidate_spans(list(log_odds))}
        rows, fits = self.lexicon.classify(self.lexicon.states(list(pieces.values())))
        probabilities = dict(zip(pieces, rows, strict=True))
        labels = {span: int(row.argmax()) for span, row in probabilities.items()}
        scores = {
            (start, end): log_odds[end] + fit
            for (start, end), fit in zip(pieces, fits.tolist(), strict=True)
        }
        spans, share = best_segmentation(scores, labels)
        parts = [self._one_sign(probabilities[span], pieces[span].times) for span in spans]
        return self._whole(list(_without_repeats(parts)), share)

    def _one_sign(self, probabilities: Tensor, times: Times) -> Reading:
        top = probabilities.topk(min(1 + MAX_ALTERNATIVES, len(probabilities)))
        entries = [self.lexicon.entries[index] for index in top.indices]
        best, *others = (
            Alternative(entry.text, probability)
            for entry, probability in zip(entries, top.values.tolist(), strict=True)
        )
        sign = Sign(entries[0].gloss, float(times[0]), float(times[-1]), best.confidence)
        reading = Reading((sign.gloss,), best.text, best.confidence, True, tuple(others), (sign,))
        return self._homonyms.offered(reading, [best.text])

    def _whole(self, parts: Sequence[Reading], share: float) -> Reading:
        """`share` is the segmentation's probability. The signs bear that doubt in equal parts, so
        that the whole is as sure as all of them together."""
        whole = concatenate(parts, threshold=0)
        confidence = share * whole.confidence
        share_per_sign = share ** (1 / len(parts))
        return replace(
            whole,
            confidence=confidence,
            understood=confidence > self.card.decoding.threshold,
            alternatives=tuple(
                replace(other, confidence=share * other.confidence) for other in whole.alternatives
            ),
            signs=tuple(
                replace(sign, confidence=share_per_sign * sign.confidence) for sign in whole.signs
            ),
        )


def _without_repeats(parts: Sequence[Reading]) -> Iterator[Reading]:
    """Many signs repeat their movement, so a sign twice in a row is that sign once."""
    for _, group in groupby(parts, lambda part: part.glosses):
        repeats = list(group)
        surest = max(repeats, key=lambda part: part.confidence)
        start, end = repeats[0].signs[0].start, repeats[-1].signs[0].end
        yield replace(surest, signs=(replace(surest.signs[0], start=start, end=end),))
