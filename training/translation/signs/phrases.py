"""Phrases that nobody signed, composed of single signs, which are shortened and blended."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sign_translation.inputs.utterance import LIP_POINTS, Utterance
from training.translation.augment import core, log_uniform, uniform
from training.translation.examples import Example

_MARGINS = (0.1, 0.2, 0.3, 0.45)  # for `core`, since no one height parts every sign from its rise
_SHORTENED = 0.22  # of a sign's core, at most, on each side
_KEEPS_RISE, _DIPS = 0.7, 0.15  # probabilities: at either end of a phrase, and between its signs
_GAP_FRAMES, _BLENDED_FRAMES = (1, 12), (0, 4)
_OUT_OF_SIGHT = 1.7  # the depth of a hand in the lap


class Phrases(NamedTuple):
    hands: Tensor  # (B, T, 2, 21, 4); a hand that is not signing lies below the rest depth
    lips: Tensor  # (B, T, 20, 4)
    cores: Tensor  # (B, signs, 2): the frames between which each sign lies, without rise and fall


class PhraseComposer:
    def __init__(self, signs: Sequence[Example], *, lips: bool) -> None:
        clips = [sign.utterance for sign in signs]
        self._hands = torch.from_numpy(np.concatenate([c.hands for c in clips], dtype=np.float16))
        self._lips = torch.from_numpy(np.concatenate(list(map(_lips, clips)))) if lips else None
        self._lengths = torch.tensor([len(clip) for clip in clips])
        self._offsets = self._lengths.cumsum(0) - self._lengths
        self._cores = torch.tensor([[core(c, margin) for margin in _MARGINS] for c in clips])
        names = [f"{sign.clip.foreign} {sign.clip.signer}" for sign in signs]
        _, signers, counts = np.unique(names, return_inverse=True, return_counts=True)
        self._by_signer = torch.from_numpy(np.argsort(signers, kind="stable"))
        self._signers_first = torch.from_numpy((counts.cumsum() - counts)[signers])
        self._signers_count = torch.from_numpy(counts[signers])

    def with_neighbours(self, signs: Tensor, count: int) -> Tensor:
        """(B, count): each of the `signs` among others of its signer, since a change of signer
        would give each boundary away."""
        drawn = uniform(0, 1, len(signs), count) * self._signers_count[signs, None]
        rows = self._by_signer[self._signers_first[signs, None] + drawn.long()]
        return rows.scatter(1, torch.randint(count, (len(signs), 1)), signs[:, None])

    def compose(self, signs: Tensor, frames: int) -> Phrases:
        """Each row of `signs` (B, count) as one phrase, so quickly that it lasts those frames."""
        cuts, cores = self._cuts(signs)  # (B, count, 2), in the frames of each clip
        durations = _length(cuts) * log_uniform(0.65, 1.5, *signs.shape)
        gaps = uniform(*_GAP_FRAMES, *signs.shape)  # before each sign
        gaps[:, 0] = 0
        ends = (gaps + durations).cumsum(1)
        spans = torch.stack([ends - durations, ends], -1)  # (B, count, 2), in the phrase's time
        times = _uneven_pace(len(signs), frames) * ends[:, -1:]  # (B, T)
        hands, lips = self._points(signs, cuts, spans, times)
        cores = spans[..., :1] + (cores - cuts[..., :1]) * (durations / _length(cuts))[..., None]
        cores = torch.searchsorted(times, cores.flatten(1)).view_as(cores).float()
        return Phrases(hands, lips, torch.stack([cores[..., 0] - 0.5, cores[..., 1] + 0.5], -1))

    def _cuts(self, signs: Tensor) -> tuple[Tensor, Tensor]:
        """The first and last frame that is taken of each clip, and those of its core."""
        cores = self._cores[signs, torch.randint(len(_MARGINS), signs.shape)].float()
        kept = torch.full(cores.shape, _DIPS)
        kept[:, 0, 0] = kept[:, -1, 1] = _KEEPS_RISE
        is_kept = uniform(0, 1, *cores.shape) < kept
        trims = uniform(-_SHORTENED / 2, _SHORTENED, *cores.shape).clamp(min=0) * ~is_kept
        cores = cores + trims * (cores.flip(-1) - cores)
        last = self._lengths[signs] - 1.0
        return torch.where(is_kept, torch.stack([0 * last, last], -1), cores), cores

    def _points(
        self, signs: Tensor, cuts: Tensor, spans: Tensor, times: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Between two signs, and a little way into each, the hands pass from one to the other."""
        progress = (times[:, None] - spans[..., :1]) / _length(spans)[..., None]  # (B, count, T)
        within = cuts[..., :1] + progress.clamp(0, 1) * (cuts[..., 1:] - cuts[..., :1])
        frames = self._offsets[signs][..., None] + within.round().long()

        blended = uniform(*_BLENDED_FRAMES, len(times), 1, 1)
        leaves, arrives = spans[:, :-1, 1:] - blended, spans[:, 1:, :1] + blended
        place = _smoothstep((times[:, None] - leaves) / (arrives - leaves)).sum(1, keepdim=True)
        earlier = frames.gather(1, place.floor().long())[:, 0]  # (B, T)
        later = frames.gather(1, place.ceil().long())[:, 0]
        passed = place[:, 0].frac()

        rest = self._rest(len(times))
        hands = self._or_at_rest(earlier, rest)
        hands = hands.lerp(self._or_at_rest(later, rest), passed[..., None, None, None])
        if self._lips is None:
            return hands, hands.new_zeros(*times.shape, LIP_POINTS, 4)
        return hands, self._lips[torch.where(passed > 0.5, later, earlier)]

    def _rest(self, count: int) -> Tensor:
        """(B, 1, 2, 21, 4): hands in the lap, shaped as some sign's are when they begin to rise."""
        right = self._hands[self._offsets[torch.randint(len(self._offsets), (count,))], 1].float()
        right[..., :3] -= right[:, :1, :3].clone()
        right[..., 0] -= uniform(0.1, 1.1, count, 1)
        right[..., 1] += _OUT_OF_SIGHT
        right[..., 3] = 0
        return torch.stack([right * torch.tensor([-1, 1, 1, 1]), right], 1)[:, None]

    def _or_at_rest(self, frames: Tensor, rest: Tensor) -> Tensor:
        hands = self._hands[frames].float()
        return torch.where(hands[..., :1, 3:] > 0, hands, rest)


def _uneven_pace(count: int, frames: int) -> Tensor:
    """(B, T), rising from 0 to 1."""
    even = torch.linspace(0, 1, frames)
    slow, quick = uniform(-0.4, 0.4, 2, count, 1) / math.pi
    return even + slow * (math.pi * even).sin() + quick / 3 * (3 * math.pi * even).sin()


def _lips(clip: Utterance) -> NDArray[np.float32]:
    return np.zeros((len(clip), LIP_POINTS, 4), np.float32) if clip.lips is None else clip.lips


def _length(spans: Tensor) -> Tensor:
    return (spans[..., 1] - spans[..., 0]).clamp(min=1)


def _smoothstep(x: Tensor) -> Tensor:
    x = x.clamp(0, 1)
    return x * x * (3 - 2 * x)
