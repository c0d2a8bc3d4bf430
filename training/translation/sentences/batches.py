"""A sentence model's batches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.random import Generator
from torch.utils.data import BatchSampler

from sign_translation.inputs.features import KeypointSpec
from sign_translation.inputs.utterance import MIN_FRAMES
from sign_translation.network.architecture import END, UNKNOWN
from sign_translation.sentences.card import SentenceCard
from training.translation import augment
from training.translation.batches import Batch, Collator, batch_rng
from training.translation.composer import Composer
from training.translation.config import Augmentation
from training.translation.examples import Example
from training.translation.sentences.inputs import Inputs


class PlainBatcher:
    def __init__(self, card: SentenceCard) -> None:
        self._inputs, self._collator = Inputs(card), Collator(card)

    def __call__(self, examples: Sequence[Example]) -> Batch:
        return self._collator.of_inputs([self._inputs(each) for each in examples], examples)


class AugmentingBatcher:
    def __init__(
        self, card: SentenceCard, settings: Augmentation, examples: Sequence[Example]
    ) -> None:
        self._spec, self._settings = card.features, settings
        self._plain, self._collator = PlainBatcher(card), Collator(card)
        self._composer = None
        if isinstance(card.features, KeypointSpec):
            # A composed sequence has no text for a decoder to learn.
            signs = [] if card.words else [sign for each in examples for sign in _signs_of(each)]
            self._composer = Composer(signs, card.features.frame_step)

    def __call__(self, examples: Sequence[Example]) -> Batch:
        rng = batch_rng()
        if isinstance(self._spec, KeypointSpec):
            batch = self._of_keypoints(self._spec, examples, rng)
        else:
            batch = self._plain(examples)
        if self._spec.kind == "glosses":
            kept = torch.rand(batch.features.shape) >= self._settings.gloss_dropout
            batch = batch._replace(features=batch.features * kept)
        dropped = (torch.rand(batch.said.shape) < self._settings.word_dropout) & (batch.said != END)
        return batch._replace(said=batch.said.masked_fill(dropped, UNKNOWN))

    def _of_keypoints(
        self, spec: KeypointSpec, examples: Sequence[Example], rng: Generator
    ) -> Batch:
        composing = rng.random() < self._settings.joined_share
        if composing and self._composer and self._composer.knows_signers_of(examples):
            rows = self._composer.instead_of(examples, rng)
        else:
            rows = [self._resampled(example, spec.frame_step, rng) for example in examples]
        return self._collator.of_keypoints(spec, rows, self._settings.keypoints)

    def _resampled(self, example: Example, frame_step: int, rng: Generator) -> Example:
        frames = np.arange(0, example.length, frame_step)
        if strength := self._settings.keypoints:
            count = len(frames) * np.exp(strength * rng.uniform(-0.25, 0.25))
            frames = augment.paced(0, example.length - 1, max(2, round(count)), rng)
        spans = tuple((int(a), int(b)) for a, b in np.searchsorted(frames, example.clip.spans))
        return Example(replace(example.clip, spans=spans), example.utterance.at(frames))


class SimilarLengths(BatchSampler):
    """For examples in order of length: batches with little padding, new in each epoch."""

    def __iter__(self) -> Iterator[list[int]]:
        indexes = torch.tensor(list(self.sampler))
        reach = max(4 * self.batch_size, int(indexes.max()) // 5)
        jittered = indexes + reach * torch.rand(len(indexes))
        batches = indexes[jittered.argsort()].split(self.batch_size)
        return (batches[index].tolist() for index in torch.randperm(len(batches)))


def _signs_of(example: Example) -> list[Example]:
    """The sentence's signs, where their spans are known."""
    clip = example.clip
    return [
        Example(replace(clip, glosses=(gloss,)), example.utterance.at(np.arange(start, end)))
        for gloss, (start, end) in zip(clip.glosses, clip.spans, strict=False)
        if end - start >= MIN_FRAMES
    ]
