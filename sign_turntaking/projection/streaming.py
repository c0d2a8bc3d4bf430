"""The projection network, one frame at a time."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sign_turntaking.projection.network import ProjectionNetwork


class Stream:
    """Steps a network with a key/value cache, giving what a whole-sequence pass would.

    Each attention layer has a ring of `context_frames` slots, allocated once. Attention ignores
    the order of its keys, so nothing is ever shifted: only the bias turns with the ring.
    """

    def __init__(self, network: ProjectionNetwork) -> None:
        self._network = network
        self._device = next(network.parameters()).device
        self._slots = network.architecture.context_frames
        ages = torch.arange(self._slots - 1, -1, -1, device=self._device).repeat(2)
        self._bias_twice = network.architecture.distance_bias(ages[None])[None]
        self._rings: dict[nn.Module, Tensor] = {}
        self._frames = 0
        self.bias = self._bias_twice

    @torch.inference_mode()
    def step(self, inputs: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """Logits of the states (256,) and of signing now (2,), from (2, size) per modality."""
        start = self._slots - 1 - self._frames % self._slots
        self.bias = self._bias_twice[..., start : start + min(self._frames + 1, self._slots)]
        states, signing = self._network([x.to(self._device)[None, :, None] for x in inputs], self)
        self._frames += 1
        return states[0, 0], signing[0, :, 0]

    def extend(self, layer: nn.Module, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        if layer not in self._rings:
            self._rings[layer] = keys.new_zeros(2, *keys.shape[:2], self._slots, keys.shape[-1])
        ring = self._rings[layer]
        slot = self._frames % self._slots
        ring[0, :, :, slot], ring[1, :, :, slot] = keys[:, :, 0], values[:, :, 0]
        filled = ring[:, :, :, : self._frames + 1]
        return filled[0], filled[1]

    def reset(self) -> None:
        self._frames = 0
