"""A recogniser's network in NumPy, which gives what the `transformer` that was trained gives.

Hidden states are (N, frames or steps, width).
"""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from sign_translation.network.architecture import KERNEL_FRAMES, Architecture, hand_width
from sign_translation.network.arrays import Array, Weights, gelu, softmax
from sign_translation.signs.card import SignCard


class SignNetwork(Protocol):
    """Either form. Torch's serves in training, and on a GPU."""

    def arrays(self) -> Mapping[str, Array]:
        """Its weights, by torch's names."""

    def states(self, features: Array) -> Array:
        """(N, steps, members * width), from features (N, frames, size) with no padding."""


class NumpyNetwork:
    """Weights that do not fit the card raise `KeyError` or `ValueError`."""

    def __init__(self, card: SignCard, arrays: Mapping[str, Array]) -> None:
        self._arrays, weights = arrays, Weights(arrays)
        self._members = [_Member(card, weights, prefix) for prefix in member_prefixes(card)]
        weights.check_all_used()

    def arrays(self) -> Mapping[str, Array]:
        return self._arrays

    def states(self, features: Array) -> Array:
        return np.concatenate([member(features) for member in self._members], -1)


def member_prefixes(card: SignCard) -> list[str]:
    """How the names of each member's weights begin."""
    return ["", *(f"peers.{index}." for index in range(card.members - 1))]


class _Member:
    def __init__(self, card: SignCard, weights: Weights, prefix: str) -> None:
        self._size = size = card.architecture
        self._embedding = _HandEmbedding(card, weights, f"{prefix}embedding")
        self._convolutions = [
            _ConvolutionLayer(size, weights, f"{prefix}convolutions.{index}")
            for index in range(size.convolution_layers)
        ]
        self._layers = [
            _EncoderLayer(size, weights, f"{prefix}layers.{index}")
            for index in range(size.encoder_layers)
        ]
        self._norm = weights.layer_norm(f"{prefix}norm", size.width)
        weights.linear(f"{prefix}gloss_head", size.width, len(card.classes) + 1)  # the encoder's

    def __call__(self, features: Array) -> Array:
        size, x = self._size, self._embedding(features)
        for convolution in self._convolutions:
            x = convolution(x)
        x = _pooled(x, size.stride)
        steps = np.arange(x.shape[1], dtype=np.float32)
        bias = -size.slopes * np.abs(steps[:, None] - steps) if size.local else 0.0
        if not size.local:
            x += _positions(steps, size.width)
        for layer in self._layers:
            x = layer(x, bias)
        return self._norm(x)


class _HandEmbedding:
    def __init__(self, card: SignCard, weights: Weights, name: str) -> None:
        (hand_size, rest_size), width = card.features.sizes, card.architecture.width
        inner, self._split = hand_width(width), 2 * hand_size
        self._hand = weights.linear(f"{name}.hand.0", hand_size, inner)
        self._hand_norm = weights.batch_norm(f"{name}.hand.1", inner)
        self._projection = weights.linear(f"{name}.projection.0", 2 * inner + rest_size, width)
        self._norm = weights.batch_norm(f"{name}.projection.1", width)

    def __call__(self, features: Array) -> Array:
        rows = features.shape[:2]
        hands, rest = features[..., : self._split], features[..., self._split :]
        hands = gelu(self._hand_norm(self._hand(hands.reshape(*rows, 2, -1))))
        x = self._norm(self._projection(np.concatenate([hands.reshape(*rows, -1), rest], -1)))
        return x / (1 + np.abs(x))


class _FeedForward:
    def __init__(self, size: Architecture, weights: Weights, layer: str) -> None:
        self._norm = weights.layer_norm(f"{layer}.feed_forward.0", size.width)
        self._widen = weights.linear(f"{layer}.feed_forward.1", size.width, size.feed_forward)
        self._narrow = weights.linear(f"{layer}.feed_forward.3", size.feed_forward, size.width)

    def __call__(self, x: Array) -> Array:
        wide = self._widen(self._norm(x))
        return self._narrow(np.maximum(wide, 0, out=wide))


class _ConvolutionLayer:
    def __init__(self, size: Architecture, weights: Weights, name: str) -> None:
        kernel = weights.take(f"{name}.convolution.weight", size.width, 1, KERNEL_FRAMES)
        self._taps = kernel[:, 0].T.copy()  # (KERNEL_FRAMES, width)
        self._bias = weights.take(f"{name}.convolution.bias", size.width)
        self._feed_forward = _FeedForward(size, weights, name)

    def __call__(self, x: Array) -> Array:
        margin = np.zeros((len(x), KERNEL_FRAMES // 2, x.shape[2]), np.float32)
        padded, frames = np.concatenate([margin, x, margin], 1), x.shape[1]
        mixed = self._bias + self._taps[0] * padded[:, :frames]
        for offset in range(1, KERNEL_FRAMES):
            mixed += self._taps[offset] * padded[:, offset : offset + frames]
        return x + self._feed_forward(mixed)


class _EncoderLayer:
    def __init__(self, size: Architecture, weights: Weights, name: str) -> None:
        width, self._heads = size.width, size.heads
        self._norm = weights.layer_norm(f"{name}.norm", width)
        self._query = weights.linear(f"{name}.attention.query", width, width)
        self._key_value = weights.linear(f"{name}.attention.key_value", width, 2 * width)
        self._output = weights.linear(f"{name}.attention.output", width, width)
        self._feed_forward = _FeedForward(size, weights, name)

    def __call__(self, x: Array, bias: Array | float) -> Array:
        normed = self._norm(x)
        (queries,) = self._by_head(self._query(normed), parts=1)
        keys, values = self._by_head(self._key_value(normed), parts=2)
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.swapaxes(2, 3) + bias
        mixed = softmax(scores) @ values
        x = x + self._output(mixed.swapaxes(1, 2).reshape(x.shape))
        return x + self._feed_forward(x)

    def _by_head(self, x: Array, parts: int) -> Array:
        """(parts, N, heads, steps, width / heads)"""
        return x.reshape(*x.shape[:2], parts, self._heads, -1).transpose(2, 0, 3, 1, 4)


def _pooled(x: Array, stride: int) -> Array:
    """The last step may have fewer frames."""
    sums = x[:, ::stride].copy()
    counts = np.ones((sums.shape[1], 1), np.float32)
    for offset in range(1, stride):
        frames = x[:, offset::stride]
        sums[:, : frames.shape[1]] += frames
        counts[: frames.shape[1]] += 1
    return sums / counts


def _positions(steps: Array, width: int) -> Array:
    angles = steps[:, None] * 1e4 ** (np.arange(0, width, 2, dtype=np.float32) / -width)
    return np.stack([np.sin(angles), np.cos(angles)], -1).reshape(len(steps), width)
