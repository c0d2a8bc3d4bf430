"""The projection network, frame by frame."""

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from sign_turntaking.turns.projection.network import ProjectionNetwork

MAX_STEP_FRAMES = 64


class Stream:
    """Steps a trained network with a key/value cache, giving what a whole-sequence pass would.

    The cache is allocated once. New frames are written behind the old, and when it is full the
    frames still in context move to its front.
    """

    @torch.inference_mode()
    def __init__(self, network: ProjectionNetwork) -> None:
        size = network.architecture
        self._network = network
        self._device = next(network.parameters()).device
        self._layers = [_Layer(layer, size.heads) for layer in network.layers]
        self._kept = size.context_frames - 1
        positions = torch.arange(self._kept + MAX_STEP_FRAMES, device=self._device)
        self._bias = size.distance_bias(positions[self._kept :, None] - positions)[None]
        slots = self._kept + max(self._kept // 2, MAX_STEP_FRAMES)
        shape = (2 * len(network.encoders), size.heads, slots, size.width // size.heads)
        # Per layer: the keys and values of self-attention, then those of cross-attention.
        self._caches = [
            torch.zeros(2 * len(layer.outputs), *shape, device=self._device)
            for layer in self._layers
        ]
        self._end = 0

    @torch.inference_mode()
    def step(self, inputs: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """Logits of the states (T, 256) and of signing now (2, T), from (2, T, size) per modality.

        A robot steps one frame at a time; a recording is faster up to MAX_STEP_FRAMES at a time.
        """
        frames, kept = inputs[0].shape[1], self._kept
        if self._end + frames > self._caches[0].shape[-2]:
            for cache in self._caches:
                cache[..., :kept, :] = cache[..., self._end - kept : self._end, :].clone()
            self._end = kept
        start, self._end = max(0, self._end - kept), self._end + frames
        bias = self._bias[..., :frames, kept + frames - (self._end - start) : kept + frames]
        encoded = self._network.encode([x.to(self._device)[None] for x in inputs])
        x = encoded.flatten(1, 3)
        for layer, cache in zip(self._layers, self._caches, strict=True):
            x = layer(x, cache[..., start : self._end, :], bias)
        states, signing = self._network.read_out(x.view(encoded.shape))
        return states[0], signing[0]

    def reset(self) -> None:
        self._end = 0


class _Layer:
    """A network's layer in as few calls as can be, since for one frame they cost more than the
    arithmetic. The norms' gains are folded into the weights, and maps of one input are joined."""

    def __init__(self, layer: Any, heads: int) -> None:
        own, *cross = layer.attention
        norm, widen, _, narrow = layer.feed_forward
        maps = [
            _folded(own.norm, own.query),
            *(_folded(a.norm, a.key_value) for a in (own, *cross)),
        ]
        self._heads = heads
        self._first = [torch.cat(parts, -1) for parts in zip(*maps, strict=True)]
        self._cross_query = _folded(cross[0].norm, cross[0].query) if cross else None
        self.outputs = [attention.output.weight for attention in layer.attention]
        self._widen, self._narrow = _folded(norm, widen), narrow.weight

    def __call__(self, x: Tensor, cache: Tensor, bias: Tensor) -> Tensor:
        """`x` is (modality, signer and time, width). Its keys and values go to the cache's end."""
        frames = x.shape[1] // 2
        parts = self._split(_normed_map(x, *self._first), 1 + len(cache))
        cache[..., -frames:, :] = parts[1:]
        x = torch.baddbmm(x, _attend(parts[0], cache[:2], bias).view_as(x), self.outputs[0])
        if self._cross_query:
            # Each signer's queries are put to the other's keys, and the answers are swapped back.
            queries = self._split(_normed_map(x, *self._cross_query).roll(frames, 1), 1)[0]
            answers = _attend(queries, cache[2:], bias).view_as(x).roll(frames, 1)
            x = torch.baddbmm(x, answers, self.outputs[1])
        return torch.baddbmm(x, F.gelu(_normed_map(x, *self._widen)), self._narrow)

    def _split(self, x: Tensor, parts: int) -> Tensor:
        """To (part, modality and signer, head, time, size)."""
        return x.view(2 * len(x), x.shape[1] // 2, parts, self._heads, -1).permute(2, 0, 3, 1, 4)


def _folded(norm: Any, linear: Any) -> tuple[Tensor, Tensor]:
    gain, shift = norm.weight.flatten(1, 3), norm.bias.flatten(1, 3)  # (modality, 1, width)
    return gain.mT * linear.weight, shift @ linear.weight


def _normed_map(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return torch.baddbmm(bias, F.layer_norm(x, x.shape[-1:]), weight)


def _attend(queries: Tensor, keys_values: Tensor, bias: Tensor) -> Tensor:
    scale = (queries.shape[1] * queries.shape[3]) ** -0.5
    keys, values = keys_values.unbind()
    mixed = F.scaled_dot_product_attention(queries, keys, values, bias, scale=scale)
    return mixed.transpose(1, 2).contiguous()
