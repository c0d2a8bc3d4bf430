"""An example as it goes into a sentence model's network."""

import numpy as np
import torch
from torch import Tensor

from sign_translation.common.errors import InputError
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec, keypoint_input
from sign_translation.sentences.card import SentenceCard
from training.translation import pictures
from training.translation.batches import class_numbers
from training.translation.examples import Example


class Inputs:
    """Gives (T, size), or gloss classes (T,), with no augmentation."""

    def __init__(self, card: SentenceCard) -> None:
        self._spec, self._size = card.features, card.vector_size
        self._classes = class_numbers(card.classes)

    def __call__(self, example: Example) -> Tensor:
        spec = self._spec
        if isinstance(spec, KeypointSpec):
            return torch.from_numpy(keypoint_input(spec, example.utterance))
        if example.data is None:
            return torch.tensor([self._classes.get(g, 0) for g in example.clip.glosses])
        vectors = example.vectors
        if vectors.shape[-1] != self._size or not np.isfinite(vectors).all():
            raise InputError(
                f"{example.clip.name}: its vectors must be {self._size} finite numbers"
            )
        if isinstance(spec, PictureSpec):
            vectors = vectors[:, [pictures.PARTS.index(part) for part in spec.parts]]
        return torch.tensor(vectors, dtype=torch.float32).flatten(1)
