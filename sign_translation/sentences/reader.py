"""Reading with a model that learned from sentences: its gloss head, its decoder, or both."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sign_translation.homonyms import Homonyms
from sign_translation.inputs.backbone import Backbone
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec, keypoint_input
from sign_translation.inputs.utterance import MIN_FRAMES, RATE_HZ, Times, Utterance
from sign_translation.meanings import Meanings
from sign_translation.menu import Menu, Slots
from sign_translation.network.transformer import Encoding, TranslationNetwork
from sign_translation.reader import Wave
from sign_translation.reading import (
    MAX_ALTERNATIVES,
    Alternative,
    Doubt,
    Reading,
    Sign,
    concatenate,
    fill_slots,
)
from sign_translation.sentences.alignment import align
from sign_translation.sentences.answering import as_answer
from sign_translation.sentences.card import SentenceCard
from sign_translation.sentences.gloss_model import EDGE, GlossModel
from sign_translation.sentences.search import Hypothesis, beam_search, ctc_beam_search

_SUREST = 0.9999  # so that a threshold of 1 lets nothing pass


class SentenceReader:
    def __init__(self, card: SentenceCard, network: TranslationNetwork) -> None:
        self.card, self.network = card, network
        self._homonyms = Homonyms(card.homonyms)
        counts = card.gloss_ngrams
        self._ngrams = GlossModel(counts, len(card.vocabulary)) if counts else None
        self._frame_step: int = getattr(card.features, "frame_step", 1)

    @property
    def words(self) -> list[str]:
        if self.network.decoder is not None:
            return list(self.card.words)
        return [self.card.spelling(gloss) for gloss in self.card.vocabulary]

    @property
    def meanings(self) -> Meanings:
        return self.card

    def examine(self, utterance: Utterance, waves: Sequence[Wave] = ()) -> Reading | None:
        reading = self.read(utterance)
        if reading.doubt == Doubt.TOO_LONG:
            return reading
        if not reading.text:
            return None
        if waves and len(reading.signs or reading.text.split()) == 1:  # it may be only the wave
            reading = reading.doubted(Doubt.UNSURE)
        if reading.understood:
            return reading
        # The signs' confidences are not calibrated, so none is singled out.
        signs = tuple(replace(sign, doubt=Doubt.UNSURE) for sign in reading.signs)
        return replace(reading, signs=signs)

    def interpret(self, turn: Sequence[Reading], menu: Menu | Slots | None = None) -> Reading:
        if isinstance(menu, Slots):
            return fill_slots({name: self.interpret(turn, own) for name, own in menu.menus.items()})
        reading = concatenate(turn, self.card.decoding.threshold)
        if any(part.doubt == Doubt.TOO_LONG for part in turn):
            return reading.doubted(Doubt.TOO_LONG)
        return as_answer(reading, menu, self.card.negations) if menu and turn else reading

    def read(self, utterance: Utterance) -> Reading:
        spec = self.card.features
        if isinstance(spec, KeypointSpec):
            utterance, _ = spec.signing(utterance)
            if len(utterance) < MIN_FRAMES:
                return Reading()
            inputs = keypoint_input(spec, utterance)
        else:
            assert isinstance(spec, PictureSpec) and isinstance(self.network.backbone, Backbone)
            if len(utterance.crops) < MIN_FRAMES:
                return Reading()
            crops = utterance.crops[:: spec.frame_step]
            inputs = self.network.backbone.vectors(crops)
        return self.read_batch([torch.from_numpy(inputs)], [utterance.times])[0]

    def read_batch(
        self, inputs: Sequence[Tensor], times: Sequence[Times] | None = None
    ) -> list[Reading]:
        """Utterances, each as the network's input (T, ...) and with its 30 Hz frames' times.

        One that is too long never reaches the network, whose cost grows with its length squared.
        """
        times = times or [np.arange(len(each) * self._frame_step) / RATE_HZ for each in inputs]
        limit = self.card.decoding.max_frames
        rows = [row for row, each in enumerate(inputs) if len(each) <= limit]
        found = self._read_all([inputs[i] for i in rows], [times[i] for i in rows]) if rows else []
        readings = dict(zip(rows, found, strict=True))
        return [readings.get(row, Reading(doubt=Doubt.TOO_LONG)) for row in range(len(inputs))]

    @torch.inference_mode()
    def _read_all(self, inputs: list[Tensor], times: list[Times]) -> list[Reading]:
        device = self.network.norm.weight.device
        lengths = torch.tensor([len(each) for each in inputs], device=device)
        padded = pad_sequence(inputs, batch_first=True).to(device)  # (B, T, ...)
        encoding = self.network.encode(padded, lengths)
        recognised = [self._recognise(encoding, row, each) for row, each in enumerate(times)]
        said = [sequences for sequences, _ in recognised]
        names = self.words
        if self.network.decoder is not None:
            options = self.card.decoding.model_dump(include={"beam", "alpha", "max_words"})
            said = beam_search(self.network.decoder, encoding, **options)
        return [
            self._reading(signs, hypotheses, names)
            for (_, signs), hypotheses in zip(recognised, said, strict=True)
        ]

    def _reading(self, signs: list[Sign], said: list[Hypothesis], names: list[str]) -> Reading:
        guesses = [
            ([names[token] for token in each.tokens], min(math.exp(each.log_probability), _SUREST))
            for each in said
            if each.tokens
        ]
        if not guesses:
            return Reading()
        glosses = tuple(sign.gloss for sign in signs)
        guesses.sort(key=lambda guess: not self._agree(glosses, guess[0]))
        (words, confidence), *others = guesses[: 1 + MAX_ALTERNATIVES]
        others.sort(key=lambda other: -other[1])
        reading = Reading(
            glosses=glosses,
            text=" ".join(words),
            confidence=confidence,
            understood=confidence >= self.card.decoding.threshold,
            alternatives=tuple(Alternative(" ".join(other), share) for other, share in others),
            signs=tuple(signs),
        )
        if not self._agree(glosses, words):
            reading = reading.doubted(Doubt.UNSURE)
        return self._homonyms.offered(reading, words)

    def _agree(self, glosses: Sequence[str], words: Sequence[str]) -> bool:
        """A decoder is apt to say a sentence that it knows, whatever was signed, and be sure."""
        return all(
            (gloss in glosses) == (word in words)
            for gloss, own_words in self.card.gloss_words.items()
            for word in own_words
        )

    def _recognise(
        self, encoding: Encoding, row: int, times: Times
    ) -> tuple[list[Hypothesis], list[Sign]]:
        """One utterance's gloss sequences, the best first, and the signs of the best."""
        if self.network.gloss_head is None:
            return [], []
        logits = self.network.gloss_head(encoding.states[row, : encoding.lengths[row]])
        reported = 1 + len(self.card.vocabulary)  # with the blank, and without the distractors
        log_probabilities = logits.float().log_softmax(-1)[:, :reported]  # (steps, reported)
        sequences = self._gloss_sequences(log_probabilities)
        tokens = sequences[0].tokens if sequences else ()
        spans = align(log_probabilities.cpu().numpy(), [token + 1 for token in tokens])
        frames_per_step = self._frame_step * self.card.architecture.stride
        signs = []
        for token, span in zip(tokens, spans, strict=True):
            own_times = times[span.start * frames_per_step : span.end * frames_per_step]
            start, end = float(own_times[0]), float(own_times[-1])
            signs.append(Sign(self.card.vocabulary[token], start, end, span.probability))
        return sequences, signs

    def _gloss_sequences(self, log_probabilities: Tensor) -> list[Hypothesis]:
        settings = self.card.decoding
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
        settings = self.card.decoding
        bonus = math.exp(settings.gloss_bonus) if gloss != EDGE else 1.0
        return bonus * self._ngrams.probability(before, gloss) ** settings.ngram_weight
