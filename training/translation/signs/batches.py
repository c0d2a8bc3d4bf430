"""A recogniser's batches: signs alone, and signs joined into phrases."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from sign_translation.inputs.features import features, stacked
from sign_translation.inputs.utterance import stretched
from sign_translation.signs.card import SignCard
from training.translation import augment
from training.translation.config import Augmentation
from training.translation.examples import Example
from training.translation.signs.phrases import PhraseComposer, Phrases

MADE_UP = -1  # the class of a sign that no language has
# The frames of 30 Hz that a sign takes, with its share of the transitions. A dictionary's take 42.
_FRAMES_ALONE, _FRAMES_IN_A_PHRASE = (16, 72), (14, 48)
_PHRASE_SIGNS = (2, 4)


class Rows(NamedTuple):
    """Rows of one length, with as many signs in each."""

    features: Tensor  # (B, T, size)
    classes: Tensor  # (B, signs), without the blank
    cores: Tensor  # (B, signs, 2): the frames between which each sign lies


class SignBatch(NamedTuple):
    groups: list[Rows]
    clips: Tensor  # (B,): the indexes that were drawn


class PlainBatcher:
    def __init__(self, card: SignCard, signs: Sequence[Example]) -> None:
        self._card, self._signs, self._classes = card, signs, _classes_of(card, signs)

    def __call__(self, indexes: list[int]) -> SignBatch:
        frames = self._card.sign_frames
        views = [stretched(self._signs[index].utterance, frames) for index in indexes]
        inputs = torch.from_numpy(features(self._card.features, *stacked(views)))
        cores = torch.tensor([0.0, frames]).expand(len(views), 1, 2)
        return SignBatch([Rows(inputs, self._classes[indexes, None], cores)], torch.tensor(indexes))


class AugmentingBatcher:
    def __init__(
        self,
        card: SignCard,
        settings: Augmentation,
        own: Sequence[Example],
        foreign: Sequence[Example],
    ) -> None:
        self._spec, self._settings = card.features, settings
        self._own_count, self._classes = len(own), _classes_of(card, [*own, *foreign])
        self._composer = PhraseComposer([*own, *foreign], lips=card.features.mouth)

    def __call__(self, indexes: list[int]) -> SignBatch:
        drawn = torch.cat([torch.tensor(indexes), self._foreign_signs(len(indexes))])
        is_joined = torch.rand(len(drawn)) < self._settings.joined_share
        alone, joined = drawn[~is_joined], drawn[is_joined]
        groups = [self._alone(alone)] if len(alone) else []
        groups += [self._joined(joined)] if len(joined) else []
        return SignBatch(groups, drawn)

    def _alone(self, signs: Tensor) -> Rows:
        phrases, classes = self._composed(signs[:, None], _FRAMES_ALONE), self._classes[signs, None]
        wanted = round(self._settings.chimeras * len(signs))
        moving = torch.nonzero(classes[:-1] != classes[1:])[:wanted, 0]
        hands = augment.chimeras(phrases.hands[moving], phrases.hands[moving + 1])
        made_up = Phrases(hands, phrases.lips[moving], phrases.cores[moving])
        phrases = Phrases(*(torch.cat(pair) for pair in zip(phrases, made_up, strict=True)))
        return self._rows(phrases, torch.cat([classes, torch.full((len(moving), 1), MADE_UP)]))

    def _joined(self, signs: Tensor) -> Rows:
        """Phrases with about as many signs in all."""
        count = int(torch.randint(_PHRASE_SIGNS[0], _PHRASE_SIGNS[1] + 1, ()))
        rows = self._composer.with_neighbours(signs[::count], count)
        return self._rows(self._composed(rows, _FRAMES_IN_A_PHRASE), self._classes[rows])

    def _composed(self, signs: Tensor, sign_frames: tuple[int, int]) -> Phrases:
        frames = signs.shape[1] * float(augment.log_uniform(*sign_frames)) / self._spec.frame_step
        phrases = self._composer.compose(signs, max(2, round(frames)))
        hands = augment.seated(phrases.hands, self._settings.faults, self._spec.rest_depth)
        hands[:, :, 0] *= self._spec.weak_hand
        return phrases._replace(hands=hands)

    def _rows(self, phrases: Phrases, classes: Tensor) -> Rows:
        hands = augment.augment_hands(phrases.hands, self._settings.keypoints)
        hands = augment.with_faults(hands, self._settings.faults)
        inputs = features(self._spec, hands.numpy(), phrases.lips.numpy())
        return Rows(torch.from_numpy(inputs), classes, phrases.cores)

    def _foreign_signs(self, own: int) -> Tensor:
        """A few for each batch, so that a large corpus of them does not drown a small own one."""
        if self._own_count == len(self._classes):
            return torch.zeros(0, dtype=torch.long)
        count = round(self._settings.foreign_signs * own)
        return torch.randint(self._own_count, len(self._classes), (count,))


def _classes_of(card: SignCard, signs: Sequence[Example]) -> Tensor:
    numbers = {gloss: number for number, gloss in enumerate(card.classes)}
    return torch.tensor([numbers[sign.clip.glosses[0]] for sign in signs], dtype=torch.long)
