"""Trained layers in NumPy. A process that reads with them saves torch's import and memory."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

_EPSILON = 1e-5  # of torch's norms
# The normal distribution's tail to 1e-7, by formula 26.2.17 of Abramowitz and Stegun.
_TAIL_RATE = 0.2316419
_TAIL_POLYNOMIAL = (1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.319381530)
_PEAK_DENSITY = 0.3989422804


class Linear(NamedTuple):
    weight: Array  # (outputs, inputs)
    bias: Array

    def __call__(self, x: Array) -> Array:
        rows = x.reshape(-1, x.shape[-1]) @ self.weight.T  # one large product is the quickest
        rows += self.bias
        return rows.reshape(*x.shape[:-1], -1)


class BatchNorm(NamedTuple):
    gain: Array
    shift: Array

    def __call__(self, x: Array) -> Array:
        return x * self.gain + self.shift


class LayerNorm(NamedTuple):
    gain: Array
    shift: Array

    def __call__(self, x: Array) -> Array:
        width = x.shape[-1]
        x = x - np.einsum("...i->...", x)[..., None] / width  # quicker than `mean`
        x *= (_squared_lengths(x) / width + _EPSILON) ** -0.5
        x *= self.gain
        x += self.shift
        return x


class Weights:
    """Makes layers of torch's weights, by their names. One that is missing raises `KeyError`, and
    one of another shape `ValueError`."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._unused = dict(arrays)

    def take(self, name: str, *shape: int) -> Array:
        values = self._unused.pop(name)
        if values.shape != shape:
            raise ValueError(f"{name} is {values.shape}, and not {shape}")
        return values.astype(np.float32, copy=False)

    def linear(self, name: str, inputs: int, outputs: int) -> Linear:
        weight = self.take(f"{name}.weight", outputs, inputs)
        return Linear(weight, self.take(f"{name}.bias", outputs))

    def layer_norm(self, name: str, size: int) -> LayerNorm:
        return LayerNorm(self.take(f"{name}.weight", size), self.take(f"{name}.bias", size))

    def batch_norm(self, name: str, size: int) -> BatchNorm:
        parts = ("weight", "bias", "running_mean", "running_var")
        gain, shift, mean, variance = (self.take(f"{name}.{part}", size) for part in parts)
        self.take(f"{name}.num_batches_tracked")
        gain = gain / np.sqrt(variance + _EPSILON)
        return BatchNorm(gain, shift - gain * mean)

    def check_all_used(self) -> None:
        if self._unused:
            raise ValueError(f"{next(iter(self._unused))} belongs to no layer")


def gelu(x: Array) -> Array:
    size = np.abs(x)
    t = 1 / (1 + _TAIL_RATE * size)
    tail = np.zeros_like(x)
    for coefficient in _TAIL_POLYNOMIAL:
        tail += _PEAK_DENSITY * coefficient
        tail *= t
    tail *= np.exp(-0.5 * x * x)
    return np.maximum(x, 0) - size * tail


def softmax(x: Array) -> Array:
    powers = x - x.max(-1, keepdims=True)
    np.exp(powers, out=powers)
    powers /= powers.sum(-1, keepdims=True)
    return powers


def unit(vectors: Array) -> Array:
    """Their directions. One of no length stays 0."""
    return vectors / np.sqrt(_squared_lengths(vectors) + np.float32(1e-24))


def _squared_lengths(vectors: Array) -> Array:
    return np.einsum("...i,...i", vectors, vectors)[..., None]
