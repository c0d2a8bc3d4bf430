"""The projection paper's network, for any modalities and at any size.

Each modality has a stack of its own weights, but all stacks run as one batch: hidden states are
(modality, batch, signer, time, width).
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from sign_turntaking.turns.projection.architecture import STATE_COUNT, Architecture


@lru_cache(maxsize=4)
def _distance_bias(size: Architecture, frames: int, device: torch.device) -> Tensor:
    """(1, heads, frames, frames)"""
    distance = np.arange(frames)[:, None] - np.arange(frames)
    with torch.inference_mode(False):  # training uses it too
        return torch.from_numpy(size.distance_bias(distance))[None].to(device)


class _Linear(nn.Module):
    """A linear map per stack, without bias."""

    def __init__(self, stacks: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.02 * torch.randn(stacks, inputs, outputs))

    def forward(self, x: Tensor) -> Tensor:
        return torch.bmm(x.flatten(1, -2), self.weight).view(*x.shape[:-1], -1)


class _Norm(nn.Module):
    """A LayerNorm per stack."""

    def __init__(self, stacks: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(stacks, 1, 1, 1, width))
        self.bias = nn.Parameter(torch.zeros(stacks, 1, 1, 1, width))

    def forward(self, x: Tensor) -> Tensor:
        return torch.addcmul(self.bias, F.layer_norm(x, x.shape[-1:]), self.weight)


class _Attention(nn.Module):
    def __init__(self, stacks: int, size: Architecture, *, cross: bool) -> None:
        super().__init__()
        self.size, self.cross = size, cross
        self.norm = _Norm(stacks, size.width)
        self.query = _Linear(stacks, size.width, size.width)
        self.key_value = _Linear(stacks, size.width, 2 * size.width)
        self.output = _Linear(stacks, size.width, size.width)

    def forward(self, x: Tensor, layer_input: Tensor, bias: Tensor) -> Tensor:
        normed = self.norm(x)
        source = self.norm(layer_input).flip(2) if self.cross else normed
        frames, heads = x.shape[-2], self.size.heads
        split = (heads, self.size.width // heads)
        queries = self.query(normed).view(-1, frames, *split).transpose(1, 2)
        keys, values = self.key_value(source).view(-1, frames, 2, *split).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(
            queries,
            keys,
            values,
            attn_mask=bias.to(queries.dtype),
            dropout_p=self.size.attention_dropout if self.training else 0.0,
            scale=self.size.width**-0.5,
        )
        return self.output(mixed.transpose(1, 2).reshape(x.shape))


class _Layer(nn.Module):
    def __init__(self, stacks: int, size: Architecture, *, cross: bool) -> None:
        super().__init__()
        kinds = (False, True) if cross else (False,)
        self.attention = nn.ModuleList(_Attention(stacks, size, cross=kind) for kind in kinds)
        self.feed_forward = nn.Sequential(
            _Norm(stacks, size.width),
            _Linear(stacks, size.width, size.feed_forward),
            nn.GELU(),
            _Linear(stacks, size.feed_forward, size.width),
        )
        self.dropout = nn.Dropout(size.dropout)

    def forward(self, layer_input: Tensor, bias: Tensor) -> Tensor:
        x = layer_input
        for attention in self.attention:
            x = x + self.dropout(attention(x, layer_input, bias))
        return x + self.dropout(self.feed_forward(x))


class _Combinator(nn.Module):
    def __init__(self, stacks: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.02 * torch.randn(stacks, 1, 2, width, width))
        self.norm = _Norm(stacks, width)

    def forward(self, x: Tensor) -> Tensor:
        return F.gelu(self.norm(x @ self.weight)).sum(2)


class ProjectionNetwork(nn.Module):
    """`input_sizes` are those of the features, one per modality."""

    def __init__(self, architecture: Architecture, input_sizes: Sequence[int]) -> None:
        super().__init__()
        self.architecture = size = architecture
        stacks = len(input_sizes)
        self.encoders = nn.ModuleList(
            nn.Sequential(
                nn.LayerNorm(inputs),
                nn.Linear(inputs, size.width),
                nn.GELU(),
                nn.Dropout(size.dropout),
            )
            for inputs in input_sizes
        )
        crossing = [False] * size.self_layers + [True] * size.cross_layers
        self.layers = nn.ModuleList(_Layer(stacks, size, cross=cross) for cross in crossing)
        self.combinator = _Combinator(stacks, size.width)
        self.projection_head = nn.Linear(stacks * size.width, STATE_COUNT)
        self.activity_head = nn.Linear(stacks * size.width, 1)

    def forward(self, inputs: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """Logits of the states (B, T, 256) and of signing now (B, 2, T).

        `inputs` holds (B, 2, T, size) per modality. Attention is banded to the context.
        """
        x = self.encode(inputs)
        bias = _distance_bias(self.architecture, x.shape[-2], x.device)
        for layer in self.layers:
            x = layer(x, bias)
        return self.read_out(x)

    def hidden_matrices(self) -> list[Tensor]:
        """The weights of every linear map but the two heads."""
        parts = nn.ModuleList([self.encoders, self.layers, self.combinator]).modules()
        return [
            each.weight for each in parts if isinstance(each, nn.Linear | _Linear | _Combinator)
        ]

    def encode(self, inputs: Sequence[Tensor]) -> Tensor:
        return torch.stack([each(part) for each, part in zip(self.encoders, inputs, strict=True)])

    def read_out(self, x: Tensor) -> tuple[Tensor, Tensor]:
        states = self.projection_head(self.combinator(x).movedim(0, -2).flatten(-2))
        return states, self.activity_head(x.movedim(0, -2).flatten(-2)).squeeze(-1)
