"""A trained translation network with its card: hands in, words out."""

import math
from itertools import groupby
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from pydantic import Field

from sign_translation.cards import Card, read_card
from sign_translation.features import FeatureSpec, HandArray, features, signing_frames
from sign_translation.model_folder import load_weights
from sign_translation.network import Architecture, Encoding, TranslationNetwork
from sign_translation.reading import MAX_ALTERNATIVES, Alternative, Reading
from sign_translation.search import Hypothesis, beam_search, ctc_beam_search
from sign_translation.settings import Settings

MIN_FRAMES = 4  # fewer frames of raised hands hold no sign


class Decoding(Settings):
    beam: int = Field(8, ge=1, le=64)
    alpha: float = Field(1.0, description="The decoder's length penalty.")
    max_words: int = Field(60, ge=1, le=1000)
    temperature: float = Field(1.0, gt=0, description="Divides the gloss head's logits.")
    distractor_penalty: float = Field(0.0, description="Taken from the distractors' logits.")
    threshold: float = Field(0.5, ge=0, le=1, description="The confidence that is `understood`.")


class TranslationCard(Card):
    kind: Literal["translation"] = "translation"
    architecture: Architecture
    features: FeatureSpec
    decoding: Decoding = Decoding()
    language: str = Field(description="Of the text, as a BCP 47 tag.")
    vocabulary: tuple[str, ...] = Field(min_length=1, description="The glosses it reports.")
    distractors: tuple[str, ...] = Field(
        (),
        description="Further classes of the gloss head. They are never reported, but a sign that "
        "looks like one of them lowers the confidence.",
    )
    words: tuple[str, ...] = Field((), description="The decoder's vocabulary.")

    def new_network(self) -> TranslationNetwork:
        glosses = len(self.vocabulary) + len(self.distractors)
        return TranslationNetwork(self.architecture, self.features.size, glosses, len(self.words))


class Translator:
    def __init__(self, card: TranslationCard, network: TranslationNetwork) -> None:
        self.card, self.network = card, network

    @classmethod
    def load(cls, folder: Path, *, device: str = "cpu") -> "Translator":
        card = read_card(folder, TranslationCard)
        network = card.new_network()
        load_weights(folder, network, device)
        return cls(card, network)

    def translate(self, hands: HandArray) -> Reading:
        """Read one utterance. `sign_translation.features` describes `hands`."""
        return self.decode(self.encode(hands))

    @torch.inference_mode()
    def encode(self, hands: HandArray) -> Encoding | None:
        signing = signing_frames(self.card.features, hands)
        if len(signing) < MIN_FRAMES:
            return None
        device = self.network.gloss_head.weight.device
        inputs = torch.from_numpy(features(self.card.features, signing)).to(device)
        return self.network.encode(inputs[None], torch.tensor([len(inputs)], device=device))

    @torch.inference_mode()
    def decode(self, encoding: Encoding | None) -> Reading:
        if encoding is None:
            return Reading()
        card, settings = self.card, self.card.decoding
        sequences = self._gloss_sequences(encoding)
        if self.network.decoder is None:
            guesses = _guesses(sequences, [gloss.lower() for gloss in card.vocabulary])
        else:
            (sentences,) = beam_search(
                self.network.decoder,
                encoding,
                beam=settings.beam,
                alpha=settings.alpha,
                max_words=settings.max_words,
            )
            guesses = _guesses(sentences, list(card.words))
        if not guesses:
            return Reading()
        return Reading(
            glosses=tuple(card.vocabulary[i] for best in sequences[:1] for i in best.tokens),
            text=guesses[0].text,
            confidence=guesses[0].confidence,
            understood=guesses[0].confidence >= settings.threshold,
            alternatives=tuple(guesses[1 : 1 + MAX_ALTERNATIVES]),
        )

    def _gloss_sequences(self, encoding: Encoding) -> list[Hypothesis]:
        settings, reported = self.card.decoding, 1 + len(self.card.vocabulary)
        logits = self.network.gloss_head(encoding.states[0]) / settings.temperature
        logits[:, reported:] -= settings.distractor_penalty
        found = ctc_beam_search(logits.log_softmax(-1)[:, :reported], settings.beam + 1)
        # Many signs repeat their movement, so a gloss twice in a row is that gloss once.
        merged: dict[tuple[int, ...], float] = {}
        for sequence in filter(lambda each: each.tokens, found):
            tokens = tuple(token for token, _ in groupby(sequence.tokens))
            merged[tokens] = np.logaddexp(merged.get(tokens, -math.inf), sequence.log_probability)
        return [
            Hypothesis(tokens, merged[tokens])
            for tokens in sorted(merged, key=lambda t: -merged[t])
        ]


def _guesses(hypotheses: list[Hypothesis], names: list[str]) -> list[Alternative]:
    return [
        Alternative(" ".join(names[i] for i in each.tokens), math.exp(each.log_probability))
        for each in hypotheses
        if each.tokens
    ]
