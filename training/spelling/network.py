"""The layers of `sign_translation.spelling.network`, as torch trains them."""

import torch
from torch import Tensor, nn

from sign_translation.spelling.card import SpellingCard
from sign_translation.spelling.network import SHAPE_FEATURES, ShapeNetwork, shape_features


class TrainableShapeNetwork(nn.Module):
    def __init__(self, card: SpellingCard) -> None:
        super().__init__()
        self._card = card
        self.layers = nn.Sequential(
            nn.BatchNorm1d(SHAPE_FEATURES),
            nn.Linear(SHAPE_FEATURES, card.width),
            nn.GELU(),
            nn.Dropout(0.1),
            nn.Linear(card.width, card.width),
            nn.GELU(),
            nn.Linear(card.width, card.classes),
        )

    def forward(self, hands: Tensor) -> Tensor:
        features = shape_features(hands.float().numpy(force=True))
        return self.layers(torch.from_numpy(features).to(hands.device))

    def in_numpy(self) -> ShapeNetwork:
        arrays = {name: values.numpy(force=True) for name, values in self.state_dict().items()}
        return ShapeNetwork(self._card, arrays)
