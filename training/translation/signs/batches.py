"""A recogniser's batches: single signs in a fixed number of frames, or composed sequences."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise

from numpy.random import Generator

from sign_translation.inputs.utterance import Utterance, stretched
from sign_translation.signs.card import SignCard
from training.translation import augment
from training.translation.batches import Batch, Collator, batch_rng
from training.translation.composer import Composer
from training.translation.config import Augmentation
from training.translation.examples import Example


class PlainBatcher:
    def __init__(self, card: SignCard) -> None:
        self._card, self._collator = card, Collator(card)

    def __call__(self, examples: Sequence[Example]) -> Batch:
        frames = self._card.sign_frames
        signs = [_one_sign(each, stretched(each.utterance, frames)) for each in examples]
        return self._collator.of_keypoints(self._card.features, signs, 0, timed=False)


class AugmentingBatcher:
    def __init__(
        self,
        card: SignCard,
        settings: Augmentation,
        own: Sequence[Example],
        foreign: Sequence[Example],
    ) -> None:
        self._card, self._settings, self._foreign = card, settings, foreign
        self._collator = Collator(card)
        self._composer = Composer(own, card.features.frame_step, from_rest=True)

    def __call__(self, examples: Sequence[Example]) -> Batch:
        spec, strength, rng = self._card.features, self._settings.keypoints, batch_rng()
        if rng.random() < self._settings.joined_share:
            sequences = self._composer.instead_of(examples, rng)
            return self._collator.of_keypoints(spec, sequences, strength, timed=True)
        signs = [self._resampled(example, rng) for example in examples]
        signs += self._chimeras(signs, rng) + self._foreign_signs(len(examples), rng)
        return self._collator.of_keypoints(spec, signs, strength, timed=False)

    def _resampled(self, example: Example, rng: Generator) -> Example:
        rise, fall = rng.random(2) < 0.5
        start, end = augment.extent(example.utterance, rng, rise=rise, fall=fall)
        frames = augment.paced(start, end, self._card.sign_frames, rng)
        return _one_sign(example, example.utterance.at(frames))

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
        return [self._resampled(self._foreign[index], rng) for index in drawn]


def _one_sign(example: Example, utterance: Utterance) -> Example:
    return Example(replace(example.clip, spans=((0, len(utterance)),)), utterance)
