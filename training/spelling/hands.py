"""Single hands with their letter or digit, and ways to vary them."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from sign_translation.common.errors import InputError
from sign_translation.spelling.letters import lower_case
from sign_translation.spelling.network import hand_size
from training.common.index_tables import read_table
from training.spelling.config import HandSource

_FINGERS = torch.arange(1, 21).view(5, 4)  # each from its base to its tip
_SHORT_OF_SIDEWAYS = 0.9  # radians, at the most
_SAME_FORM = 0.5  # palms between the points of two hands, on average


class Hands(NamedTuple):
    points: Tensor  # (N, 21, 3), with z 0 where the source has none
    symbols: list[str]


def read_hands(source: HandSource) -> Hands:
    rows = read_table(source.folder / "index.csv", ["label", *source.where])
    with np.load(source.folder / "hands.npz") as arrays:
        points = np.nan_to_num(arrays["hands"].astype(np.float32))
    if points.shape[:2] != (len(rows), 21):
        raise InputError(f"{source.folder}: hands.npz is {points.shape}, for {len(rows)} rows")
    chosen = [
        index
        for index, row in enumerate(rows)
        if all(row[column] == value for column, value in source.where.items())
        and (not source.only or lower_case(row["label"]) in set(lower_case(source.only)))
    ]
    if not chosen:
        raise InputError(f"{source.folder}: no row has {source.where}")
    points = np.pad(points[chosen], ((0, 0), (0, 0), (0, 3 - points.shape[2])))
    return Hands(torch.from_numpy(points), [lower_case(rows[index]["label"]) for index in chosen])


def varied(hands: Tensor, symbols: Tensor) -> Tensor:
    """(N, 21, 2) from (N, 21, 3): as another hand would look to another camera.

    `symbols` is (N,), and equal where two hands show the same.
    """
    count = len(hands)

    def normal(spread: float, *shape: int) -> Tensor:
        return spread * torch.randn(count, *shape)

    sizes = torch.from_numpy(hand_size(hands[..., :2].numpy(force=True)))
    hands = (hands - hands[:, :1]) / sizes[:, None, None]
    hands = _blended(hands, symbols)
    # A few hands vary much more, which teaches the network what a letter is mistaken for.
    strength = normal(0.4).exp()
    # Each bone is a little longer or shorter and points elsewhere, which moves all beyond it.
    bones = hands[:, _FINGERS].diff(dim=2, prepend=torch.zeros(count, 5, 1, 3))  # (N, 5, 4, 3)
    bones = bones * (1 + normal(0.08, 1, 4, 1) + normal(0.05, 5, 1, 1))
    bones = bones + normal(0.025, 5, 4, 3) * strength[:, None, None, None]
    hands = torch.cat([hands[:, :1], bones.cumsum(2).flatten(1, 2)], 1)
    yaw, pitch, roll = strength * normal(0.4), strength * normal(0.28), strength * normal(0.2)
    # From an upright forearm, a hand that should point sideways often gets only half of the way.
    sideways, down = hands[:, 9, 0], hands[:, 9, 1]
    lies = sideways.abs() > down.abs()
    roll += lies * sideways.sign() * _SHORT_OF_SIDEWAYS * torch.rand(count) ** 2
    zero = torch.zeros(count)
    turn = torch.stack([zero, -roll, yaw, roll, zero, -pitch, -yaw, pitch, zero], 1)
    flat = (hands @ torch.linalg.matrix_exp(turn.view(-1, 3, 3)))[..., :2]
    # The sources do not say what shape their pictures had, or whether they were mirrored.
    side = torch.where(torch.rand(count) < 0.5, -1, 1)
    stretch = torch.stack([side * (normal(0.2) + 0.1).exp(), zero + 1], 1)
    return flat * stretch[:, None] + normal(0.015, 21, 2)


def _blended(hands: Tensor, symbols: Tensor) -> Tensor:
    """Each hand moves toward another of its symbol, or a little away. So a few people make many."""
    is_same = symbols[:, None] == symbols  # (N, N)
    others = hands[(is_same * torch.rand(is_same.shape)).argmax(1)]
    both_ways = torch.stack([others, others * torch.tensor([-1, 1, 1])])  # (2, N, 21, 3)
    distance, way = (both_ways - hands)[..., :2].norm(dim=-1).mean(-1).min(0)
    others = both_ways[way, torch.arange(len(hands))]
    weight = torch.empty(len(hands)).uniform_(-0.2, 0.6) * (distance < _SAME_FORM)
    return torch.lerp(hands, others, weight[:, None, None])
