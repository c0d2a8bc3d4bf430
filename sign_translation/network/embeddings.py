"""The network's first layer for each kind of input: (N, size) to (N, width)."""

import torch
from torch import Tensor, nn

from sign_translation.network.architecture import hand_width


class Projection(nn.Sequential):
    """SignJoey's. Several parts that come side by side are thereby concatenated."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__(nn.Linear(size, width), nn.BatchNorm1d(width), nn.Softsign())


class ProductFusion(nn.Module):
    """The paper's: the parts' vectors are multiplied, element by element."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.size, self.projection = size, Projection(size, width)

    def forward(self, x: Tensor) -> Tensor:
        return self.projection(x.unflatten(1, (-1, self.size)).prod(1))


class GatedFusion(nn.Module):
    """Each frame weighs the parts anew, for each channel."""

    def __init__(self, parts: int, size: int, width: int) -> None:
        super().__init__()
        self.projections = nn.ModuleList(Projection(size, width) for _ in range(parts))
        self.gate = nn.Linear(parts * width, parts * width)

    def forward(self, x: Tensor) -> Tensor:
        pairs = zip(self.projections, x.chunk(len(self.projections), 1), strict=True)
        parts = torch.stack([projection(part) for projection, part in pairs], 1)
        return (parts * self.gate(parts.flatten(1)).view_as(parts).softmax(1)).sum(1)


class HandEmbedding(nn.Module):
    """Both hands pass the same layer, so that what is learned of one holds for the other."""

    def __init__(self, hand_size: int, rest_size: int, width: int) -> None:
        super().__init__()
        inner = hand_width(width)
        self.split = 2 * hand_size
        self.hand = nn.Sequential(nn.Linear(hand_size, inner), nn.BatchNorm1d(inner), nn.GELU())
        self.projection = Projection(2 * inner + rest_size, width)

    def forward(self, x: Tensor) -> Tensor:
        hands = self.hand(x[:, : self.split].reshape(2 * len(x), -1)).view(len(x), -1)
        return self.projection(torch.cat([hands, x[:, self.split :]], 1))


class Tokens(nn.Embedding):
    """Glosses or words by their class."""

    def __init__(self, classes: int, width: int) -> None:
        super().__init__(classes, width)
        nn.init.normal_(self.weight, std=width**-0.5)

    def forward(self, classes: Tensor) -> Tensor:
        return super().forward(classes) * self.embedding_dim**0.5
