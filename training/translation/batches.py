"""Examples to padded batches, for any kind of model."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sign_translation.card import TranslationCard
from sign_translation.inputs.features import KeypointSpec, features, stacked
from sign_translation.network.architecture import END, UNKNOWN
from training.translation import augment
from training.translation.examples import Example


class Batch(NamedTuple):
    features: Tensor  # (B, T, size), or gloss classes (B, T)
    lengths: Tensor  # (B,)
    glosses: Tensor  # (B, U) classes, padded with -1
    spans: Tensor  # (B, U, 2): where each gloss lies, in feature frames; empty if unknown
    said: Tensor  # (B, W): the decoder's input
    words: Tensor  # (B, W) classes up to and with the end, padded with -1

    def to(self, device: torch.device) -> "Batch":
        moved: list[Any] = [each.to(device) if isinstance(each, Tensor) else each for each in self]
        return Batch(*moved)


class Collator:
    """Pads inputs into a batch, with their examples' glosses and words as the card's classes."""

    def __init__(self, card: TranslationCard) -> None:
        self._glosses, self._words = class_numbers(card.classes), class_numbers(card.decoder_words)

    def of_keypoints(
        self, spec: KeypointSpec, examples: Sequence[Example], strength: float
    ) -> Batch:
        """The examples are at the model's rate already. `strength` is the augmentation's."""
        hands, lips = stacked([example.utterance for example in examples])
        if strength:
            hands = augment.augment_hands(torch.from_numpy(hands), strength).numpy()
        rows = torch.from_numpy(features(spec, hands, lips))  # (B, T, size)
        inputs = [row[: example.length] for row, example in zip(rows, examples, strict=True)]
        batch = self.of_inputs(inputs, examples)
        for row, example in zip(batch.spans, examples, strict=True):
            spans = torch.tensor(example.clip.spans).view(-1, 2)  # (U, 2), where U may be 0
            row[: len(spans)] = spans
        return batch

    def of_inputs(self, inputs: list[Tensor], examples: Sequence[Example]) -> Batch:
        """With no spans."""
        clips = [example.clip for example in examples]
        glosses = _padded([[self._glosses.get(g, -1) for g in clip.glosses] for clip in clips])
        sentences = [[self._words.get(word, UNKNOWN) for word in clip.words] for clip in clips]
        return Batch(
            features=pad_sequence(inputs, batch_first=True),
            lengths=torch.tensor([len(each) for each in inputs]),
            glosses=glosses,
            spans=torch.zeros(*glosses.shape, 2),
            said=_padded([[END, *sentence] for sentence in sentences]).clamp(min=0),
            words=_padded([[*sentence, END] if sentence else [-1] for sentence in sentences]),
        )


def class_numbers(names: Sequence[str]) -> dict[str, int]:
    """Class 0 is the blank, or the end of a sentence."""
    return {name: index + 1 for index, name in enumerate(names)}


def batch_rng() -> Generator:
    """Seeded from torch, whose state differs between a loader's workers."""
    return np.random.default_rng(int(torch.randint(2**31, ())))


def _padded(rows: list[list[int]]) -> Tensor:
    width = max(1, *map(len, rows))
    return torch.tensor([row + [-1] * (width - len(row)) for row in rows])
