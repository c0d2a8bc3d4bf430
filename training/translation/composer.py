"""Sentences that nobody signed, composed of the signs of real ones for a sentence model."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from training.translation import augment
from training.translation.examples import Example

_MAX_SIGNS = 3
_MAX_GAP_FRAMES = 7


class Composer:
    """A sequence is of one signer, since a change of signer would give each boundary away."""

    def __init__(self, signs: Iterable[Example], frame_step: int) -> None:
        self._frame_step = frame_step
        self._by_signer: dict[str, list[Example]] = defaultdict(list)
        for sign in signs:
            self._by_signer[sign.clip.signer].append(sign)

    def knows_signers_of(self, examples: Sequence[Example]) -> bool:
        return all(example.clip.signer in self._by_signer for example in examples)

    def instead_of(self, examples: Sequence[Example], rng: Generator) -> list[Example]:
        """Sequences at the model's rate, by those signers and about as long as them together."""
        count = int(rng.integers(1, _MAX_SIGNS + 1))
        glosses = sum(len(example.clip.glosses) for example in examples)
        drawn = rng.integers(len(examples), size=max(2, glosses // (count + 1)))
        return [self._sequence(examples[index].clip.signer, count, rng) for index in drawn]

    def _sequence(self, signer: str, count: int, rng: Generator) -> Example:
        pool = self._by_signer[signer]
        chosen = [pool[index] for index in rng.integers(len(pool), size=count)]
        signs = []
        for example in chosen:
            length = example.length / self._frame_step * np.exp(rng.uniform(-0.55, 0.3))
            frames = augment.paced(0, example.length - 1, max(2, round(length)), rng)
            signs.append(example.utterance.at(frames))
        gaps = rng.integers(0, 1 + _MAX_GAP_FRAMES // self._frame_step, count).tolist()
        utterance, spans = augment.concatenate(signs, gaps)
        glosses = tuple(example.clip.glosses[0] for example in chosen)
        return Example(replace(chosen[0].clip, glosses=glosses, spans=tuple(spans)), utterance)
