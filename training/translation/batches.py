"""Examples to padded batches. For training they are varied, and signs are joined into sequences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import BatchSampler, DataLoader, RandomSampler

from sign_translation.card import TranslationCard
from sign_translation.inputs.features import KeypointSpec, features, stacked
from sign_translation.inputs.utterance import MIN_FRAMES, Utterance, stretched
from sign_translation.network.transformer import END, UNKNOWN
from training.translation import augment
from training.translation.config import Augmentation, TranslationConfig
from training.translation.examples import Example, Inputs

_MAX_JOINED = 3


class Batch(NamedTuple):
    features: Tensor  # (B, T, size), or gloss classes (B, T)
    lengths: Tensor  # (B,)
    glosses: Tensor  # (B, U) classes, padded with -1
    spans: Tensor  # (B, U, 2): where each gloss lies, in feature frames; empty if unknown
    timed: bool  # false where each row is one sign, stretched to the card's sign_frames
    said: Tensor  # (B, W): the decoder's input
    words: Tensor  # (B, W) classes up to and with the end, padded with -1

    def to(self, device: torch.device) -> "Batch":
        moved: list[Any] = [each.to(device) if isinstance(each, Tensor) else each for each in self]
        return Batch(*moved)


class Batcher:
    """Collates examples as they are."""

    def __init__(self, card: TranslationCard) -> None:
        self._card, self._inputs = card, Inputs(card)
        self._words = {name: index + 1 for index, name in enumerate(card.words)}

    def __call__(self, examples: Sequence[Example]) -> Batch:
        if frames := self._card.sign_frames:
            signs = [_example(e, stretched(e.utterance, frames)) for e in examples]
            return self._keypoints(signs, 0, timed=False)
        return self._batch([self._inputs(example) for example in examples], examples, [])

    def _keypoints(self, examples: list[Example], strength: float, *, timed: bool) -> Batch:
        """The examples are at the model's rate already."""
        spec = self._card.features
        assert isinstance(spec, KeypointSpec)
        hands, lips = stacked([example.utterance for example in examples])
        rows = features(spec, augment.augment_hands(hands, strength) if strength else hands, lips)
        inputs = [row[: example.length] for row, example in zip(rows, examples, strict=True)]
        return self._batch(inputs, examples, [e.clip.spans for e in examples])._replace(timed=timed)

    def _batch(self, inputs: list[Tensor], examples: Sequence[Example], spans: list[Any]) -> Batch:
        classes = self._inputs.gloss_classes
        glosses = _padded([[classes.get(g, -1) for g in e.clip.glosses] for e in examples])
        placed = torch.zeros(*glosses.shape, 2)
        for row, known in zip(placed, spans, strict=False):
            row[: len(known)] = torch.tensor(known).view(-1, 2)
        sentences = [[self._words.get(w, UNKNOWN) for w in e.clip.words] for e in examples]
        return Batch(
            pad_sequence(inputs, batch_first=True),
            torch.tensor([len(each) for each in inputs]),
            glosses,
            placed,
            True,
            _padded([[END, *sentence] for sentence in sentences]).clamp(min=0),
            _padded([[*sentence, END] if sentence else [-1] for sentence in sentences]),
        )


class TrainingBatcher(Batcher):
    def __init__(
        self,
        card: TranslationCard,
        settings: Augmentation,
        examples: Sequence[Example],
        foreign: Sequence[Example] = (),
    ) -> None:
        super().__init__(card)
        self._settings, self._foreign = settings, foreign
        self._step = getattr(card.features, "frame_step", 1)
        self._signs: dict[str, list[Example]] = defaultdict(list)  # by signer
        if isinstance(card.features, KeypointSpec) and not card.words:
            for example in examples:
                self._signs[example.clip.signer] += _signs_of(example, bool(card.sign_frames))

    def __call__(self, examples: Sequence[Example]) -> Batch:
        settings, rng = self._settings, np.random.default_rng(int(torch.randint(2**31, ())))
        if not isinstance(self._card.features, KeypointSpec):
            batch = super().__call__(examples)
        elif rng.random() < settings.joined_share and all(
            self._signs[e.clip.signer] for e in examples
        ):
            count = int(rng.integers(1, _MAX_JOINED + 1))
            rows = max(2, sum(len(example.clip.glosses) for example in examples) // (count + 1))
            signers = [
                examples[index].clip.signer for index in rng.integers(len(examples), size=rows)
            ]
            sequences = [self._sequence(self._signs[signer], count, rng) for signer in signers]
            batch = self._keypoints(sequences, settings.keypoints, timed=True)
        else:
            timed = not self._card.sign_frames
            versions = [(self._sentence if timed else self._sign)(each, rng) for each in examples]
            if not timed:
                versions += self._chimeras(versions, rng) + self._foreign_signs(len(examples), rng)
            batch = self._keypoints(versions, settings.keypoints, timed=timed)
        if self._card.features.kind == "glosses":
            kept = torch.rand(batch.features.shape) >= settings.gloss_dropout
            batch = batch._replace(features=batch.features * kept)
        dropped = (torch.rand(batch.said.shape) < settings.word_dropout) & (batch.said != END)
        return batch._replace(said=batch.said.masked_fill(dropped, UNKNOWN))

    def _sign(self, example: Example, rng: Generator) -> Example:
        rise, fall = rng.random(2) < 0.5
        start, end = augment.extent(example.utterance, rng, rise=rise, fall=fall)
        frames = augment.paced(start, end, self._card.sign_frames, rng)
        return _example(example, example.utterance.at(frames))

    def _chimeras(self, signs: list[Example], rng: Generator) -> list[Example]:
        """Their gloss has no class."""
        count = round(self._settings.chimeras * len(signs))
        return [
            Example(replace(a.clip, glosses=("",)), augment.chimera(a.utterance, b.utterance, rng))
            for a, b in islice(pairwise(signs), count)
            if a.clip.glosses != b.clip.glosses
        ]

    def _foreign_signs(self, own: int, rng: Generator) -> list[Example]:
        """A few for each batch, so that a large corpus of them does not drown a small own one."""
        count = round(self._settings.foreign_signs * own) if self._foreign else 0
        drawn = rng.choice(len(self._foreign), count)
        return [self._sign(self._foreign[index], rng) for index in drawn]

    def _sentence(self, example: Example, rng: Generator) -> Example:
        frames = np.arange(0, example.length, self._step)
        if strength := self._settings.keypoints:
            count = len(frames) * np.exp(strength * rng.uniform(-0.25, 0.25))
            frames = augment.paced(0, example.length - 1, max(2, round(count)), rng)
        spans = tuple((int(a), int(b)) for a, b in np.searchsorted(frames, example.clip.spans))
        return Example(replace(example.clip, spans=spans), example.utterance.at(frames))

    def _sequence(self, pool: list[Example], count: int, rng: Generator) -> Example:
        """Signs of one signer, since a change of signer would give each boundary away."""
        chosen = [pool[index] for index in rng.integers(len(pool), size=count)]
        signs = []
        for index, example in enumerate(chosen):
            start, end = 0.0, example.length - 1.0
            if self._card.sign_frames:
                rise, fall = (index == edge or rng.random() < 0.25 for edge in (0, count - 1))
                start, end = augment.extent(example.utterance, rng, rise=rise, fall=fall)
            length = (end - start + 1) / self._step * np.exp(rng.uniform(-0.55, 0.3))
            signs.append(
                example.utterance.at(augment.paced(start, end, max(2, round(length)), rng))
            )
        utterance, spans = augment.concatenate(
            signs, rng.integers(0, 1 + 7 // self._step, count).tolist()
        )
        glosses = tuple(example.clip.glosses[0] for example in chosen)
        return Example(replace(chosen[0].clip, glosses=glosses, spans=tuple(spans)), utterance)


class _SimilarLengths(BatchSampler):
    """For examples in order of length: batches with little padding, new in each epoch."""

    def __iter__(self) -> Iterator[list[int]]:
        indexes = torch.tensor(list(self.sampler))
        reach = max(4 * self.batch_size, int(indexes.max()) // 5)
        batches = indexes[(indexes + reach * torch.rand(len(indexes))).argsort()].split(
            self.batch_size
        )
        return (batches[index].tolist() for index in torch.randperm(len(batches)))


def loader(
    config: TranslationConfig, card: TranslationCard, examples: Sequence[Example], *, training: bool
) -> DataLoader[Any]:
    known = set(card.classes)
    usable = [
        e for e in examples if e.usable and (not card.sign_frames or e.clip.glosses[0] in known)
    ]
    own = [example for example in usable if not example.clip.foreign]
    foreign = [example for example in usable if example.clip.foreign]
    ordered: Any = sorted(own, key=lambda example: (len(example.clip.words), example.length))
    size, workers = config.trainer.batch_size, config.trainer.workers
    if not training:
        return DataLoader(ordered, size, collate_fn=Batcher(card), num_workers=workers)
    sampler = BatchSampler if card.sign_frames else _SimilarLengths
    batches = sampler(RandomSampler(ordered), size, drop_last=False)
    batcher = TrainingBatcher(card, config.augmentation, ordered, foreign)
    return DataLoader(ordered, batch_sampler=batches, collate_fn=batcher, num_workers=workers)


def _example(sign: Example, utterance: Utterance) -> Example:
    return Example(replace(sign.clip, spans=((0, len(utterance)),)), utterance)


def _signs_of(example: Example, whole: bool) -> list[Example]:
    clip = example.clip
    spans = ((0, example.length),) if whole else clip.spans
    return [
        Example(replace(clip, glosses=(gloss,)), example.utterance.at(np.arange(start, end)))
        for gloss, (start, end) in zip(clip.glosses, spans, strict=False)
        if end - start >= MIN_FRAMES
    ]


def _padded(rows: list[list[int]]) -> Tensor:
    width = max(1, *map(len, rows))
    return torch.tensor([row + [-1] * (width - len(row)) for row in rows])
