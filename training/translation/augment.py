"""Other ways in which the same signing might have been made and filmed."""

import math

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from sign_translation.inputs.utterance import Frames, Utterance

_TILT = torch.tensor([0.2, 0.2, 0.16])  # of a hand, in radians
_SKEW = torch.tensor([[0.1, 0.04, 0], [0.06, 0.04, 0], [0, 0, 0]])
_SHIFT = torch.tensor([0.12, 0.06, 0])  # less in height, which tells MOTHER from FATHER
_CHIN = torch.tensor([0, -0.2, 0])
_MIRRORED_SHARE = 0.15  # the dominant hand is sometimes mistaken
_STROKE_FRAMES = 6  # a movement this brief may be larger or smaller, while its place stays
_LOST_FRAMES = 7  # at most
_JUMP_SIZE, _LOWERED = 0.06, 0.55  # shoulder widths, at most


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
    shape = shape * (about_one(0.15, 1, 1, 1) * (1 + 0.04 * noise(1, 2, 21, 1)))
    shape[..., 2] *= about_one(0.4, 1, 1)
    middle = _moving_mean(wrists, found)
    path = middle + (wrists - middle) * about_one(0.28, 1, 1, 1) + 0.035 * noise(1, 2, 1, 3)
    camera = (torch.eye(3) + noise(3, 3) * _SKEW) * about_one(0.16, 1)
    points = (path - _CHIN + shape).flatten(1, 3) @ camera + (_CHIN + noise(1, 3) * _SHIFT)
    points = points.view_as(shape)
    points += 0.008 * torch.rand(count, 1, 1, 1, 1) * noise(frames, 2, 21, 3)
    found = found & ~_loss(hands, 0.3 * strength)[0]
    hands = torch.cat([points, hands[..., 3:]], -1) * found
    flipped = torch.rand(count) < _MIRRORED_SHARE * strength
    hands[flipped] = hands[flipped].flip(2) * torch.tensor([-1, 1, 1, 1])
    return hands


def seated(hands: Tensor, share: float, rest_depth: float) -> Tensor:
    """That share of the rows (B, T, 2, 21, 4) is signed lower, and that share has an idle hand in
    view. Any hand below the rest depth is then taken away, as it is for a reader."""
    wrists, rows = hands[..., :1, 1:2], (len(hands), 1, 1, 1, 1)
    lowered = uniform(0, _LOWERED, *rows) * _some_rows(hands, share) * (2 * wrists).clamp(0, 1)
    depths = wrists + lowered.minimum((0.97 * rest_depth - wrists).clamp(min=0))
    is_idle = (wrists > rest_depth) & _some_rows(hands, share)
    is_idle[:, :, 1] = False
    drift = 0.02 * torch.randn_like(wrists).cumsum(1)
    depths = torch.where(is_idle, rest_depth - uniform(-0.05, 0.4, *rows) + drift, depths)
    hands = hands.clone()
    hands[..., 1:2] += depths - wrists
    hands[..., 3] = 1
    return hands * (depths < rest_depth)


def with_faults(hands: Tensor, share: float) -> Tensor:
    """Hands (B, T, 2, 21, 4) as a poorer tracker gives them. That share of the rows has each of
    these: lost frames that were bridged by a straight line, points that jump, and no depth."""
    count, frames = hands.shape[:2]
    is_lost, first, last = _loss(hands, share)
    ends = ((first - 1).clamp(min=0), (last + 1).clamp(max=frames - 1))
    before, after = (hands[torch.arange(count), end.flatten()][:, None] for end in ends)
    steps = torch.arange(frames).view(-1, 1, 1, 1)
    line = before.lerp(after, (steps - first + 1) / (last - first + 2))
    is_bridged = is_lost & (before[..., :1, 3:] > 0) & (after[..., :1, 3:] > 0)
    hands = torch.where(is_bridged, line, hands)

    rows = torch.nonzero(torch.rand(count) < share)[:, 0]
    size = _JUMP_SIZE * torch.rand(len(rows), frames, 2, 1, 1) ** 3
    error = torch.randn(len(rows), frames, 2, 21, 3) / 2 + torch.randn(len(rows), frames, 2, 1, 3)
    hands[rows, ..., :3] += size * error * (hands[rows, ..., :1, 3:] > 0)
    hands[torch.rand(count) < share, ..., 2] = 0
    return hands


def chimeras(moving: Tensor, shaped: Tensor) -> Tensor:
    """Most likely no signs: one row's path, perhaps backwards, with the handshapes of another."""
    hands = torch.where(_some_rows(moving, 0.5), moving.flip(1), moving)
    both = (hands[..., 3:] > 0) & (shaped[..., 3:] > 0)
    return torch.where(both, hands[..., :1, :] + shaped - shaped[..., :1, :], hands)


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(shape).clamp(max=0.99999)


def log_uniform(low: float, high: float, *shape: int) -> Tensor:
    return uniform(math.log(low), math.log(high), *shape).exp()


def paced(start: float, end: float, count: int, rng: Generator) -> Frames:
    """So many frames from `start` to `end`, at an uneven pace."""
    progress = np.interp(np.linspace(0, 4, count), range(5), np.cumsum(rng.uniform(0.5, 1.5, 5)))
    share = (progress - progress[0]) / max(progress[-1] - progress[0], 1e-6)
    return np.round(start + share * (end - start)).astype(np.intp)


def core(sign: Utterance, margin: float) -> tuple[int, int]:
    """The first and last frame with a hand no more than `margin` below the sign's usual height."""
    wrists = sign.hands[:, :, 0]
    depth = np.where(wrists[..., 3] > 0, wrists[..., 1], np.inf).min(1)
    frames = np.flatnonzero(depth <= np.sort(depth)[len(depth) // 2] + margin)
    return int(frames[0]), int(frames[-1])


def extent(
    sign: Utterance, rng: Generator, *, rise: bool, fall: bool, trim: float = 0.15
) -> tuple[float, float]:
    """A first and a last frame. Within a sentence, the hands are up before or after a sign."""
    first, last = core(sign, rng.uniform(0.05, 0.4))
    start, end = 0 if rise else first, len(sign) - 1 if fall else last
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


def _moving_mean(wrists: Tensor, found: Tensor) -> Tensor:
    times = torch.arange(wrists.shape[1])
    weights = torch.exp(-0.5 * ((times[:, None] - times) / _STROKE_FRAMES) ** 2)
    sums, counts = (
        torch.einsum("ts,bs...->bt...", weights, each) for each in (wrists * found, found.float())
    )
    return sums / counts.clamp(min=1e-3)


def _some_rows(hands: Tensor, share: float) -> Tensor:
    return torch.rand(len(hands), 1, 1, 1, 1) < share


def _loss(hands: Tensor, share: float) -> tuple[Tensor, Tensor, Tensor]:
    """In that share of the rows, one hand goes missing for a moment.

    Gives where that is (B, T, 2, 1, 1), and its first and last frame (B, 1, 1, 1, 1).
    """
    frames, rows = hands.shape[1], (len(hands), 1, 1, 1, 1)
    steps = torch.arange(frames).view(-1, 1, 1, 1)
    first = torch.randint(frames, rows)
    last = first + torch.randint(_LOST_FRAMES, rows)
    side = torch.arange(2).view(2, 1, 1) == torch.randint(2, rows)
    return (first <= steps) & (steps <= last) & side & _some_rows(hands, share), first, last
