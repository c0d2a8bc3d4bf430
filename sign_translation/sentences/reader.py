"""Reading with a model that learned from sentences: its gloss head, its decoder, or both."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sign_translation.card import TranslationCard
from sign_translation.homonyms import Homonyms
from sign_translation.network.transformer import Encoding, TranslationNetwork
from sign_translation.reading import MAX_ALTERNATIVES, Alternative, Reading
from sign_translation.sentences.gloss_model import EDGE, GlossModel
from sign_translation.sentences.search import Hypothesis, beam_search, ctc_beam_search

_SUREST = 0.9999  # so that a threshold of 1 lets nothing pass


class SentenceReader:
    def __init__(self, card: TranslationCard, network: TranslationNetwork) -> None:
        self._card, self._network = card, network
        self._homonyms = Homonyms(card.homonyms)
        counts = card.gloss_ngrams
        self._ngrams = GlossModel(counts, len(card.vocabulary)) if counts else None

    @torch.inference_mode()
    def read(self, inputs: Sequence[Tensor]) -> list[Reading]:
        """A batch of utterances, each as the network's input (T, ...)."""
        card, network, settings = self._card, self._network, self._card.decoding
        device = network.norm.weight.device
        lengths = torch.tensor([len(each) for each in inputs], device=device)
        encoding = network.encode(pad_sequence(list(inputs), batch_first=True).to(device), lengths)
        sequences = [self._glosses(encoding, row) for row in range(len(inputs))]
        said, names = sequences, [card.spelling(gloss) for gloss in card.vocabulary]
        if network.decoder is not None:
            options = settings.model_dump(include={"beam", "alpha", "max_words"})
            said, names = beam_search(network.decoder, encoding, **options), list(card.words)
        return [self._reading(*each, names) for each in zip(sequences, said, strict=True)]

    def _reading(
        self, sequences: list[Hypothesis], said: list[Hypothesis], names: list[str]
    ) -> Reading:
        guesses = [
            ([names[token] for token in each.tokens], min(math.exp(each.log_probability), _SUREST))
            for each in said
            if each.tokens
        ]
        if not guesses:
            return Reading()
        (words, confidence), *others = guesses[: 1 + MAX_ALTERNATIVES]
        others.sort(key=lambda other: -other[1])
        reading = Reading(
            glosses=tuple(self._card.vocabulary[i] for best in sequences[:1] for i in best.tokens),
            text=" ".join(words),
            confidence=confidence,
            understood=confidence >= self._card.decoding.threshold,
            alternatives=tuple(Alternative(" ".join(other), share) for other, share in others),
        )
        return self._homonyms.offered(reading, words)

    def _glosses(self, encoding: Encoding, row: int) -> list[Hypothesis]:
        if self._network.gloss_head is None:
            return []
        settings = self._card.decoding
        logits = self._network.gloss_head(encoding.states[row, : encoding.lengths[row]])
        log_probabilities = logits.float().log_softmax(-1)[:, : 1 + len(self._card.vocabulary)]
        found = ctc_beam_search(log_probabilities, settings.gloss_beam, cache(self._prior))
        # Many signs repeat their movement, so a gloss twice in a row is that gloss once.
        merged: dict[tuple[int, ...], float] = {}
        for sequence in found:
            tokens = tuple(token for token, _ in groupby(sequence.tokens))
            merged[tokens] = np.logaddexp(merged.get(tokens, -math.inf), sequence.log_probability)
        # Weighed by a prior, the scores are probabilities only among themselves.
        total = np.logaddexp.reduce(list(merged.values())) if self._ngrams else 0.0
        ranked = sorted(filter(None, merged), key=lambda tokens: -merged[tokens])
        return [Hypothesis(tokens, float(merged[tokens] - total)) for tokens in ranked]

    def _prior(self, before: tuple[int, ...], gloss: int) -> float:
        if self._ngrams is None:
            return 1.0
        settings = self._card.decoding
        bonus = math.exp(settings.gloss_bonus) if gloss != EDGE else 1.0
        return bonus * self._ngrams.probability(before, gloss) ** settings.ngram_weight
