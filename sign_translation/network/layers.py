"""Transformer layers with the norm before each sub-layer. Hidden states are (B, T, width)."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from sign_translation.network.architecture import KERNEL_FRAMES

KeysValues = tuple[Tensor, Tensor]  # each (B, heads, T, width / heads)


def positions(start: int, end: int, like: Tensor) -> Tensor:
    """Sinusoids (end - start, width) to add to `like`."""
    width = like.shape[-1]
    rates = torch.exp(torch.arange(0, width, 2, device=like.device) * (-math.log(1e4) / width))
    angles = torch.arange(start, end, device=like.device)[:, None] * rates
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(1).to(like.dtype)


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, width)

    def keys_values(self, source: Tensor) -> KeysValues:
        keys, values = self.key_value(source).unflatten(-1, (2, self.heads, -1)).unbind(2)
        return keys.transpose(1, 2), values.transpose(1, 2)

    def forward(self, x: Tensor, source: KeysValues, bias: Tensor | None) -> Tensor:
        queries = self.query(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        mask = None if bias is None else bias.to(queries.dtype)
        mixed = F.scaled_dot_product_attention(queries, *source, attn_mask=mask)
        return self.output(mixed.transpose(1, 2).flatten(2))


def feed_forward(width: int, inner: int, dropout: float) -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(width),
        nn.Linear(width, inner),
        nn.ReLU(),
        nn.Linear(inner, width),
        nn.Dropout(dropout),
    )


class ConvolutionLayer(nn.Module):
    """Mixes neighbouring frames, which attention is slow to learn from few clips."""

    def __init__(self, width: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(
            width, width, KERNEL_FRAMES, padding=KERNEL_FRAMES // 2, groups=width
        )
        self.feed_forward = feed_forward(width, inner, dropout)

    def forward(self, x: Tensor, real: Tensor) -> Tensor:
        mixed = self.convolution((x * real[..., None]).transpose(1, 2)).transpose(1, 2)
        return x + self.feed_forward(mixed)


class EncoderLayer(nn.Module):
    def __init__(self, width: int, heads: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention(width, heads)
        self.feed_forward = feed_forward(width, inner, dropout)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        normed = self.norm(x)
        x = x + self.dropout(self.attention(normed, self.attention.keys_values(normed), bias))
        return x + self.feed_forward(x)


class DecoderLayer(nn.Module):
    def __init__(self, width: int, heads: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.own_norm, self.cross_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.own, self.cross = Attention(width, heads), Attention(width, heads)
        self.feed_forward = feed_forward(width, inner, dropout)
        self.dropout = nn.Dropout(dropout)

    def forward(
        self, x: Tensor, past: KeysValues | None, source: KeysValues, source_bias: Tensor
    ) -> tuple[Tensor, KeysValues]:
        """`x` is a whole sentence, or with `past` its next word. Also gives the new past."""
        normed = self.own_norm(x)
        keys, values = self.own.keys_values(normed)
        causal = None
        if past is None:
            causal = x.new_full((x.shape[1], x.shape[1]), -torch.inf).triu(1)
        else:
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        x = x + self.dropout(self.own(normed, (keys, values), causal))
        x = x + self.dropout(self.cross(self.cross_norm(x), source, source_bias))
        return x + self.feed_forward(x), (keys, values)
