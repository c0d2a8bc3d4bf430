"""Clips to padded batches, some of them joined into longer utterances."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sign_translation.features import HandArray, features, signing_frames
from sign_translation.translator import MIN_FRAMES, TranslationCard
from training.corpora.clips import Clip
from training.translation.augment import transition, varied, without_rests

_JOINED_SHARE = 0.5


class Batch(NamedTuple):
    features: Tensor  # (B, T, size)
    lengths: Tensor  # (B,)
    glosses: Tensor  # (B, U) classes, padded with -1
    spans: Tensor  # (B, U, 2): where each gloss lies, in feature frames; empty if unknown
    words: Tensor  # (B, W) classes up to and with the end, padded with -1


class Batcher:
    """Collates clips. With `max_joined` it also varies them, and joins up to so many."""

    def __init__(self, card: TranslationCard, max_joined: int = 0) -> None:
        self._spec, self._max_joined = card.features, max_joined
        self._glosses = {name: i + 1 for i, name in enumerate(card.vocabulary + card.distractors)}
        self._words = {name: i + 1 for i, name in enumerate(card.words)}

    def usable(self, clips: Sequence[Clip]) -> list[Clip]:
        """The clips that show a raised hand and have only known glosses, cut to their signing."""
        cut = [
            Clip(c.name, c.signer, c.split, c.glosses, signing_frames(self._spec, c.hands), c.words)
            for c in clips
            if all(gloss in self._glosses for gloss in c.glosses)
        ]
        return [clip for clip in cut if len(clip.hands) >= MIN_FRAMES]

    def __call__(self, clips: Sequence[Clip]) -> Batch:
        rng = np.random.default_rng(int(torch.randint(2**31, ())))
        joining = self._max_joined > 1 and rng.random() < _JOINED_SHARE
        size = int(rng.integers(2, self._max_joined + 1)) if joining else 1
        # Long clips go with short ones, so that little of the batch is padding.
        ordered = sorted(clips, key=lambda clip: len(clip.hands))
        count = -(-len(clips) // size)
        ordered[count:] = ordered[count:][::-1]
        groups = [ordered[index::count] for index in range(count)]
        items = [
            self._item([group[i] for i in rng.permutation(len(group))], rng) for group in groups
        ]
        inputs, glosses, spans, words = (list(column) for column in zip(*items, strict=True))
        return Batch(
            pad_sequence(inputs, batch_first=True),
            torch.tensor([len(each) for each in inputs]),
            pad_sequence(glosses, batch_first=True, padding_value=-1),
            pad_sequence(spans, batch_first=True),
            pad_sequence(words, batch_first=True, padding_value=-1),
        )

    def _item(self, clips: list[Clip], rng: np.random.Generator) -> tuple[Tensor, ...]:
        pieces: list[HandArray] = []
        spans = []
        for index, clip in enumerate(clips):
            hands = clip.hands
            if self._max_joined:
                rise = index == 0 or rng.random() < 0.3
                fall = index == len(clips) - 1 or rng.random() < 0.3
                hands = varied(without_rests(hands, rng, rise=rise, fall=fall), rng)
            if pieces:
                pieces.append(transition(pieces[-1], hands, rng))
            start = sum(len(piece) for piece in pieces)
            pieces.append(hands)
            alone = len(clip.glosses) == 1
            spans += [(start, start + len(hands) * alone)] * len(clip.glosses)
        words = [self._words[w] for clip in clips for w in clip.words if w in self._words]
        return (
            torch.from_numpy(features(self._spec, np.concatenate(pieces))),
            torch.tensor([self._glosses[gloss] for clip in clips for gloss in clip.glosses]),
            torch.tensor(spans) / self._spec.frame_step,
            torch.tensor([*words, 0]),
        )
