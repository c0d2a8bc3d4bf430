"""The projection network, frame by frame."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sign_turntaking.projection.network import ProjectionNetwork

MAX_STEP_FRAMES = 64


class Stream:
    """Steps a network with a key/value cache, giving what a whole-sequence pass would.

    Each attention layer has one buffer, allocated once. New frames are written behind the old,
    and when the buffer is full the frames still in context move to its front.
    """

    def __init__(self, network: ProjectionNetwork) -> None:
        self._network = network
        self._device = next(network.parameters()).device
        self._kept = network.architecture.context_frames - 1
        self._capacity = self._kept + max(self._kept // 2, MAX_STEP_FRAMES)
        positions = torch.arange(self._kept + MAX_STEP_FRAMES, device=self._device)
        distances = positions[self._kept :, None] - positions
        self._all_bias = self.bias = network.architecture.distance_bias(distances)[None]
        self._buffers: dict[nn.Module, Tensor] = {}
        self._end = 0

    @torch.inference_mode()
    def step(self, inputs: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """Logits of the states (T, 256) and of signing now (2, T), from (2, T, size) per modality.

        A robot steps one frame at a time; a recording is faster up to MAX_STEP_FRAMES at a time.
        """
        frames, kept = inputs[0].shape[1], self._kept
        if self._end + frames > self._capacity:
            for buffer in self._buffers.values():
                buffer[..., :kept, :] = buffer[..., self._end - kept : self._end, :].clone()
            self._end = kept
        self.bias = self._all_bias[..., :frames, max(0, kept - self._end) : kept + frames]
        states, signing = self._network([x.to(self._device)[None] for x in inputs], self)
        self._end += frames
        return states[0], signing[0]

    def extend(self, layer: nn.Module, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        batch, heads, frames, size = keys.shape
        if layer not in self._buffers:
            self._buffers[layer] = keys.new_zeros(2, batch, heads, self._capacity, size)
        seen = self._buffers[layer][..., max(0, self._end - self._kept) : self._end + frames, :]
        all_keys, all_values = seen
        all_keys[:, :, -frames:], all_values[:, :, -frames:] = keys, values
        return all_keys, all_values

    def reset(self) -> None:
        self._end = 0
