"""One hand's shape to a letter or a digit. `training.spelling` has the same layers in torch."""

from collections.abc import Mapping

import numpy as np

from sign_translation.network.arrays import Array, Weights, gelu
from sign_translation.spelling.card import SpellingCard

_POINTS = 21
_PALM = [0, 5, 9, 13, 17]
_MIDDLE_KNUCKLE = 9
_FIRST, _SECOND = np.triu_indices(_POINTS, 1)  # of each pair of points

SHAPE_FEATURES = 4 * _POINTS + len(_FIRST)


def hand_size(hands: Array) -> Array:
    """(N,), from (N, 21, 2): the palm's longest extent, which no way of holding it takes to 0."""
    x, y = hands[:, _PALM].T
    return np.maximum(_length(x[:, None] - x, y[:, None] - y).max((0, 1)), 1e-6)


def shape_features(hands: Array) -> Array:
    """(N, size), from points (N, 21, 2). Depth is left out, because trackers disagree on it.

    The points are given as they stand and turned upright, since some letters differ only in where
    they point. The distances between them are the same either way.
    """
    points = (hands - hands[:, _PALM].mean(1, keepdims=True)) / hand_size(hands)[:, None, None]
    x, y = np.ascontiguousarray(points.T)  # each (21, N)
    axis = points[:, _MIDDLE_KNUCKLE] - points[:, 0]
    cos, sin = axis.T / np.maximum(_length(*axis.T), 1e-30)
    upright = np.stack([x * cos + y * sin, y * cos - x * sin]).T
    distances = _length(x[_FIRST] - x[_SECOND], y[_FIRST] - y[_SECOND]).T
    return np.hstack([each.reshape(len(hands), -1) for each in (points, upright, distances)])


def _length(x: Array, y: Array) -> Array:
    return np.sqrt(x * x + y * y)


class ShapeNetwork:
    """Its classes are the symbols, and last a shape that is none of them.

    Weights that do not fit the card raise `KeyError` or `ValueError`.
    """

    def __init__(self, card: SpellingCard, arrays: Mapping[str, Array]) -> None:
        weights = Weights(arrays)
        self._norm = weights.batch_norm("layers.0", SHAPE_FEATURES)
        self._first = weights.linear("layers.1", SHAPE_FEATURES, card.width)
        self._second = weights.linear("layers.4", card.width, card.width)
        self._head = weights.linear("layers.6", card.width, card.classes)
        weights.check_all_used()

    def __call__(self, hands: Array) -> Array:
        """Logits (N, classes), from points (N, 21, 2)."""
        x = self._norm(shape_features(hands))
        return self._head(gelu(self._second(gelu(self._first(x)))))
