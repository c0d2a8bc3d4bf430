"""One hand's shape to a letter or a digit."""

import torch
from torch import Tensor, nn

_POINTS = 21
_PALM = [0, 5, 9, 13, 17]
_MIDDLE_KNUCKLE = 9
_PAIRS = _POINTS * (_POINTS - 1) // 2


def hand_size(hands: Tensor) -> Tensor:
    """(N,), from (N, 21, 2): the palm's longest extent, which no way of holding it takes to 0."""
    palm = hands[:, _PALM]
    return torch.cdist(palm, palm).amax((1, 2)).clamp(min=1e-6)


def shape_features(hands: Tensor) -> Tensor:
    """(N, size), from points (N, 21, 2). Depth is left out, because trackers disagree on it.

    The points are given as they stand and turned upright, since some letters differ only in where
    they point. The distances between them are the same either way.
    """
    points = (hands - hands[:, _PALM].mean(1, keepdim=True)) / hand_size(hands)[:, None, None]
    places = torch.view_as_complex(points.contiguous())  # (N, 21)
    axis = places[:, _MIDDLE_KNUCKLE] - places[:, 0]
    upright = torch.view_as_real(places * torch.sgn(axis).conj()[:, None])
    first, second = torch.triu_indices(_POINTS, _POINTS, 1)
    distances = (places[:, first] - places[:, second]).abs()
    return torch.cat([points.flatten(1), upright.flatten(1), distances], 1)


class ShapeNetwork(nn.Module):
    """Its classes are the symbols, and last a shape that is none of them."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        inputs = 4 * _POINTS + _PAIRS
        self.layers = nn.Sequential(
            nn.BatchNorm1d(inputs),
            nn.Linear(inputs, width),
            nn.GELU(),
            nn.Dropout(0.1),
            nn.Linear(width, width),
            nn.GELU(),
            nn.Linear(width, classes),
        )

    def forward(self, hands: Tensor) -> Tensor:
        return self.layers(shape_features(hands))
