"""The joint transformer: an encoder with a CTC head for glosses, and a decoder for text."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from sign_translation.network.architecture import Architecture
from sign_translation.network.arrays import Array
from sign_translation.network.embeddings import Tokens
from sign_translation.network.layers import (
    ConvolutionLayer,
    DecoderLayer,
    EncoderLayer,
    KeysValues,
    positions,
)


@dataclass(frozen=True)
class Encoding:
    states: Tensor  # (B, T, width)
    lengths: Tensor  # (B,)
    padding_bias: Tensor  # (B, 1, 1, T)


class Decoder(nn.Module):
    def __init__(self, size: Architecture, word_count: int) -> None:
        super().__init__()
        self.embedding = Tokens(word_count + 1, size.width)
        self.dropout = nn.Dropout(size.dropout)
        self.layers = nn.ModuleList(
            DecoderLayer(size.width, size.heads, size.feed_forward, size.dropout)
            for _ in range(size.decoder_layers)
        )
        self.norm = nn.LayerNorm(size.width)
        self.head = None if size.tied else nn.Linear(size.width, word_count + 1, bias=False)
        self._source_positions = size.source_positions

    def sources(self, states: Tensor) -> list[KeysValues]:
        """What each layer reads of the encoder's states."""
        if self._source_positions:
            states = states + positions(0, states.shape[1], states)
        layers = [layer for layer in self.layers if isinstance(layer, DecoderLayer)]
        return [layer.cross.keys_values(states) for layer in layers]

    def forward(
        self,
        words: Tensor,
        sources: list[KeysValues],
        padding_bias: Tensor,
        past: list[KeysValues] | None = None,
    ) -> tuple[Tensor, list[KeysValues]]:
        """Logits (B, U, classes) of what follows each of `words` (B, U), and the cache."""
        start = past[0][0].shape[2] if past else 0
        x = self.embedding(words)
        x = self.dropout(x + positions(start, start + words.shape[1], x))
        cache = []
        for index, (layer, source) in enumerate(zip(self.layers, sources, strict=True)):
            x, keys_values = layer(x, past[index] if past else None, source, padding_bias)
            cache.append(keys_values)
        return F.linear(self.norm(x), (self.head or self.embedding).weight), cache


class TranslationNetwork(nn.Module):
    """With no glosses to recognise, as when they are its input, it has no gloss head."""

    def __init__(
        self, architecture: Architecture, embedding: nn.Module, gloss_count: int, word_count: int
    ) -> None:
        super().__init__()
        self.architecture = size = architecture
        self._slopes: Tensor
        self.register_buffer("_slopes", torch.from_numpy(size.slopes), persistent=False)
        self.embedding = embedding
        self.dropout = nn.Dropout(size.dropout)
        self.convolutions = nn.ModuleList(
            ConvolutionLayer(size.width, size.feed_forward, size.dropout)
            for _ in range(size.convolution_layers)
        )
        self.layers = nn.ModuleList(
            EncoderLayer(size.width, size.heads, size.feed_forward, size.dropout)
            for _ in range(size.encoder_layers)
        )
        self.norm = nn.LayerNorm(size.width)
        self.gloss_head = nn.Linear(size.width, gloss_count + 1) if gloss_count else None
        self.decoder = Decoder(size, word_count) if size.decoder_layers else None
        self.peers = nn.ModuleList()  # a recogniser's further networks, each trained by itself

    @property
    def members(self) -> list["TranslationNetwork"]:
        return [self, *(peer for peer in self.peers if isinstance(peer, TranslationNetwork))]

    def encode(self, features: Tensor, lengths: Tensor | None = None) -> Encoding:
        """`features` (B, T, ...) are padded beyond `lengths`, and the padding changes nothing."""
        size = self.architecture
        if lengths is None:
            real = features.new_ones(features.shape[:2], dtype=torch.bool)
            x = self.embedding(features.flatten(0, 1)).unflatten(0, real.shape)
        else:
            real = torch.arange(features.shape[1], device=features.device) < lengths[:, None]
            embedded = self.embedding(features[real])
            x = embedded.new_zeros(*real.shape, size.width).index_put((real,), embedded)
        for convolution in self.convolutions:
            x = convolution(x, real)
        if size.stride > 1:
            x, real = _pooled(x, real, size.stride)
        padding_bias = torch.where(real, 0.0, -torch.inf)[:, None, None]
        bias = padding_bias
        if size.local:
            steps = torch.arange(x.shape[1], device=x.device)
            bias = bias - self._slopes * (steps[:, None] - steps).abs()
        else:
            x = x + positions(0, x.shape[1], x)
        x = self.dropout(x)
        for layer in self.layers:
            x = layer(x, bias)
        return Encoding(self.norm(x), real.sum(1), padding_bias)

    # These two let a recogniser's reader use it in place of its form in NumPy.
    def arrays(self) -> dict[str, Array]:
        return {name: values.numpy(force=True) for name, values in self.state_dict().items()}

    @torch.inference_mode()
    def states(self, features: Array) -> Array:
        inputs = torch.from_numpy(features).to(self.norm.weight.device)
        return torch.cat([each.encode(inputs).states for each in self.members], -1).cpu().numpy()


def _pooled(x: Tensor, real: Tensor, stride: int) -> tuple[Tensor, Tensor]:
    extra = -x.shape[1] % stride
    weights = F.pad(real, (0, extra)).unflatten(1, (-1, stride))  # (B, T / stride, stride)
    groups = F.pad(x, (0, 0, 0, extra)).unflatten(1, (-1, stride))
    counts = weights.sum(2)
    return (groups * weights[..., None]).sum(2) / counts.clamp(min=1)[..., None], counts > 0
