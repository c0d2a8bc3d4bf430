"""Other ways in which the same signing might have been made and filmed."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from sign_translation.inputs.utterance import Frames, Utterance

_TILT = torch.tensor([0.2, 0.2, 0.16])  # of a hand, in radians
_SKEW = torch.tensor([[0.1, 0.07, 0], [0.07, 0.05, 0], [0, 0, 0]])
_SHIFT = torch.tensor([0.12, 0.1, 0])
_MIRRORED_SHARE = 0.12  # the dominant hand is sometimes mistaken


def augment_hands(hands: Tensor, strength: float) -> Tensor:
    """Hands (B, T, 2, 21, 4), each row as if by another signer and camera."""
    count, frames = hands.shape[:2]

    def about_one(spread: float, *shape: int) -> Tensor:
        return 1 + strength * spread * (2 * torch.rand(count, 1, *shape) - 1)

    def noise(*shape: int) -> Tensor:
        return strength * torch.randn(count, *shape)

    found, wrists = hands[..., :1, 3:] > 0, hands[..., :1, :3]
    spin = torch.linalg.cross(torch.eye(3)[None, None], (noise(2, 3) * _TILT)[:, :, None])
    shape = torch.einsum("bthpi,bhij->bthpj", hands[..., :3] - wrists, torch.matrix_exp(spin))
    shape = shape * about_one(0.15, 1, 1, 1) * (1 + 0.04 * noise(1, 2, 21, 1))
    shape[..., 2] *= about_one(0.4, 1, 1)
    middle = (wrists * found).sum(1, keepdim=True) / found.sum(1, keepdim=True).clamp(min=1)
    path = middle + (wrists - middle) * about_one(0.28, 1, 1, 1) + 0.035 * noise(1, 2, 1, 3)
    camera = (torch.eye(3) + noise(3, 3) * _SKEW) * about_one(0.16, 1)
    points = ((path + shape).flatten(1, 3) @ camera + noise(1, 3) * _SHIFT).view_as(shape)
    points += 0.008 * torch.rand(count, 1, 1, 1, 1) * noise(frames, 2, 21, 3)
    found = found & ~_lost(count, frames, 0.3 * strength)[..., None, None]
    hands = torch.cat([points, hands[..., 3:]], -1) * found
    flipped = torch.rand(count) < _MIRRORED_SHARE * strength
    hands[flipped] = hands[flipped].flip(2) * torch.tensor([-1, 1, 1, 1])
    return hands


def paced(start: float, end: float, count: int, rng: Generator) -> Frames:
    """So many frames from `start` to `end`, at an uneven pace."""
    progress = np.interp(np.linspace(0, 4, count), range(5), np.cumsum(rng.uniform(0.5, 1.5, 5)))
    share = (progress - progress[0]) / max(progress[-1] - progress[0], 1e-6)
    return np.round(start + share * (end - start)).astype(np.intp)


def extent(
    sign: Utterance, rng: Generator, *, rise: bool, fall: bool, trim: float = 0.15
) -> tuple[float, float]:
    """A first and a last frame. Within a sentence, the hands are up before or after a sign."""
    wrists = sign.hands[:, :, 0]
    depth = np.where(wrists[..., 3] > 0, wrists[..., 1], np.inf).min(1)
    core = np.flatnonzero(depth <= np.sort(depth)[len(depth) // 2] + rng.uniform(0.05, 0.4))
    start, end = 0 if rise else core[0], len(sign) - 1 if fall else core[-1]
    early, late = rng.uniform(0, trim, 2) * (rng.random(2) < 0.6) * (end - start)
    return start + early, end - late


def concatenate(signs: list[Utterance], gaps: list[int]) -> tuple[Utterance, list[tuple[int, int]]]:
    """The signs in a row, the hands moving straight from one to the next, and each one's span."""
    pieces, spans, start = [signs[0]], [(0, len(signs[0]))], len(signs[0])
    for before, after, gap in zip(signs, signs[1:], gaps, strict=False):
        both = (before.hands[-1, ..., 3:] > 0) & (after.hands[0, ..., 3:] > 0)
        way = np.linspace(before.hands[-1], after.hands[0], gap + 2, dtype=np.float32)[1:-1]
        lips = None if after.lips is None else after.lips[:1].repeat(gap, 0)
        pieces += [Utterance(way * both, lips), after]
        spans.append((start + gap, start + gap + len(after)))
        start = spans[-1][1]
    mouths = [piece.lips for piece in pieces if piece.lips is not None]
    lips = np.concatenate(mouths) if len(mouths) == len(pieces) else None
    return Utterance(np.concatenate([piece.hands for piece in pieces]), lips), spans


def chimera(moving: Utterance, shaped: Utterance, rng: Generator) -> Utterance:
    """Most likely no sign: one's path, perhaps backwards, with the handshapes of another."""
    hands = moving.hands[:: rng.choice([1, -1])].copy()
    shapes = shaped.hands - shaped.hands[:, :, :1]
    both = (hands[..., 3:] > 0) & (shaped.hands[..., 3:] > 0)
    return Utterance(np.where(both, hands[:, :, :1] + shapes, hands), moving.lips)


def _lost(count: int, frames: int, share: float) -> Tensor:
    """(B, T, 2): in that share of the rows, one hand goes missing for a moment."""
    offsets = torch.arange(frames)[:, None] - torch.randint(frames, (count, 1, 1))
    during = (offsets >= 0) & (offsets < torch.randint(1, 7, (count, 1, 1)))
    side = torch.arange(2) == torch.randint(2, (count, 1, 1))
    return during & side & (torch.rand(count, 1, 1) < share)
