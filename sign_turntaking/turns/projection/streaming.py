"""The projection network, frame by frame. For one frame NumPy is quicker than torch, and a node
that does without torch saves most of its memory.

Each modality has a stack of its own weights. Hidden states are (modality, signer, time, width).
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sign_turntaking.turns.projection.architecture import STATE_BITS, Architecture

Array = NDArray[np.float32]
Take = Callable[[str], Array]  # a weight by its name

MAX_STEP_FRAMES = 32  # for more, OpenBLAS would wake threads, which cost more than they save
_EPSILON = np.array([1e-5], np.float32)  # an array needs no conversion at each call
# NumPy has no error function, so GELU reads the normal distribution from a table.
_PLACES = np.linspace(-6, 6, 8193)
_NORMAL = np.array([(1 + math.erf(place / math.sqrt(2))) / 2 for place in _PLACES])


class _Affine(NamedTuple):
    weight: Array  # (modality, 1, inputs, outputs)
    bias: Array

    @classmethod
    def after_norm(cls, take: Take, norm: str, *linears: str) -> "_Affine":
        """Several maps of one input side by side, with their norm's gain and shift folded in."""
        weight = np.concatenate([take(f"{name}.weight") for name in linears], -1)[:, None]
        gain, shift = (take(f"{norm}.{name}")[:, 0] for name in ("weight", "bias"))
        return cls(gain.swapaxes(-1, -2) * weight, shift @ weight)

    def __call__(self, x: Array) -> Array:
        return x @ self.weight + self.bias


class Stream:
    """Steps a trained network with a key/value cache, giving what a whole-sequence pass would.

    The cache is allocated once. New frames are written behind the old, and when it is full the
    frames still in context move to its front. Weights that do not fit raise `ValueError`.
    """

    def __init__(
        self, size: Architecture, input_sizes: Sequence[int], weights: Mapping[str, Array]
    ) -> None:
        unused = dict(weights)
        take = unused.pop
        self._encoders = [_encoder(take, f"encoders.{n}") for n in range(len(input_sizes))]
        self._kept = size.context_frames - 1
        slots = self._kept + max(self._kept // 2, MAX_STEP_FRAMES)
        shape = (len(input_sizes), 2, size.heads, slots, size.width // size.heads)
        crossing = [False] * size.self_layers + [True] * size.cross_layers
        self._layers = [_Layer(take, f"layers.{n}", shape, c) for n, c in enumerate(crossing)]
        self._combinator = take("combinator.weight")[:, 0]  # (modality, signer, width, width)
        self._gain, self._shift = (take(f"combinator.norm.{n}")[:, 0] for n in ("weight", "bias"))
        self._states, self._signing = (_head(take, f"{n}_head") for n in ("projection", "activity"))
        positions = np.arange(self._kept + MAX_STEP_FRAMES)
        self._bias = size.distance_bias(positions[self._kept :, None] - positions)
        self._slots, self._end = slots, 0
        if unused:
            raise ValueError(f"{next(iter(unused))} belongs to no layer")
        self.step([np.zeros((2, 1, inputs), np.float32) for inputs in input_sizes])
        self.reset()

    def step(self, inputs: Sequence[Array]) -> tuple[Array, Array]:
        """How likely each bin is to be on (T, 2, 4), and each signer to be signing now (T, 2).

        `inputs` holds (2, T, size) per modality, and T is at most MAX_STEP_FRAMES.
        """
        frames, kept = inputs[0].shape[1], self._kept
        if self._end + frames > self._slots:
            for layer in self._layers:
                layer.cache[..., :kept, :] = layer.cache[..., self._end - kept : self._end, :]
            self._end = kept
        start, self._end = max(0, self._end - kept), self._end + frames
        bias = self._bias[:, :frames, kept + frames - (self._end - start) : kept + frames]
        pairs = zip(self._encoders, inputs, strict=True)
        x = _gelu(np.array([encode(_normalised(each)) for encode, each in pairs]))
        for layer in self._layers:
            x = layer(x, slice(start, self._end), bias)
        both = _gelu(_normalised(x @ self._combinator) * self._gain + self._shift).sum(1)
        states = _softmax(self._states(both.transpose(1, 0, 2).reshape(frames, -1)))
        signing = self._signing(x.transpose(2, 1, 0, 3).reshape(frames, 2, -1))[..., 0]
        return (states @ STATE_BITS).reshape(frames, 2, 4), 0.5 + 0.5 * np.tanh(signing / 2)

    def reset(self) -> None:
        self._end = 0


class _Layer:
    """In as few calls as can be, since for one frame they cost more than the arithmetic."""

    def __init__(self, take: Take, name: str, shape: tuple[int, ...], crosses: bool) -> None:
        own, cross, feed = f"{name}.attention.0", f"{name}.attention.1", f"{name}.feed_forward"
        self._heads = shape[2]
        # The keys and values of self-attention, then those of cross-attention.
        self.cache = np.zeros((4 if crosses else 2, *shape), np.float32)
        self._first = _Affine.after_norm(take, f"{own}.norm", f"{own}.query", f"{own}.key_value")
        self._output = take(f"{own}.output.weight")[:, None]
        self._cross: tuple[_Affine, Array] | None = None
        if crosses:
            both = _Affine.after_norm(take, f"{cross}.norm", f"{cross}.query", f"{cross}.key_value")
            query, key_value = zip(
                *(np.split(a, [a.shape[-1] // 3], -1) for a in both), strict=True
            )
            joined = zip(self._first, key_value, strict=True)
            self._first = _Affine(*(np.concatenate(pair, -1) for pair in joined))
            self._cross = _Affine(*map(np.copy, query)), take(f"{cross}.output.weight")[:, None]
        self._widen = _Affine.after_norm(take, f"{feed}.0", f"{feed}.1")
        self._narrow = take(f"{feed}.3.weight")[:, None]

    def __call__(self, x: Array, slots: slice, bias: Array) -> Array:
        """The keys and values of `x` go to the last of those slots of the cache."""
        kept = self.cache[..., slots, :]
        parts = self._split(self._first(_normalised(x)), 1 + len(kept))
        kept[..., -x.shape[2] :, :] = parts[1:]
        x = x + _attend(parts[0], kept[0], kept[1], bias) @ self._output
        if self._cross:
            query, output = self._cross
            queries = self._split(query(_normalised(x)), 1)[0]
            others = kept[2:, :, ::-1]  # the other signer's keys and values
            x = x + _attend(queries, others[0], others[1], bias) @ output
        return x + _gelu(self._widen(_normalised(x))) @ self._narrow

    def _split(self, x: Array, parts: int) -> Array:
        """To (part, modality, signer, head, time, size)."""
        return x.reshape(*x.shape[:3], parts, self._heads, -1).transpose(3, 0, 1, 4, 2, 5)


def _encoder(take: Take, name: str) -> _Affine:
    linear = _head(take, f"{name}.1")
    gain, shift = take(f"{name}.0.weight"), take(f"{name}.0.bias")
    return _Affine(gain[:, None] * linear.weight, linear(shift))


def _head(take: Take, name: str) -> _Affine:
    return _Affine(take(f"{name}.weight").T, take(f"{name}.bias"))


def _attend(queries: Array, keys: Array, values: Array, bias: Array) -> Array:
    *outer, heads, frames, size = queries.shape
    scores = queries @ keys.swapaxes(-1, -2) * (heads * size) ** -0.5 + bias
    return (_softmax(scores) @ values).swapaxes(2, 3).reshape(*outer, frames, -1)


def _normalised(x: Array) -> Array:
    mean = _averaging(x.shape[-1])
    x = x - x @ mean
    return x / np.sqrt((x * x) @ mean + _EPSILON)


@cache
def _averaging(size: int) -> Array:
    return np.full((size, 1), 1 / size, np.float32)


def _softmax(x: Array) -> Array:
    powers = np.exp(x - np.maximum.reduce(x, -1, keepdims=True))
    return powers / np.add.reduce(powers, -1, keepdims=True)


def _gelu(x: Array) -> Array:
    return x * np.interp(x, _PLACES, _NORMAL).astype(np.float32)
