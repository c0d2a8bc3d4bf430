"""A recogniser's loss: each sign's class, and in sequences where two signs meet."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from sign_translation.network.transformer import BLANK, Encoding
from training.translation.batches import Batch
from training.translation.module import TranslationModule

_BOUNDARY_SPREAD = 0.8  # encoder steps
_BOUNDARY_WEIGHT = 0.5
_FAR_AWAY = -1e3  # a boundary for the rows that have none


class SignModule(TranslationModule):
    def loss(self, batch: Batch) -> Tensor:
        encoding, head = self.network.encode(batch.features, batch.lengths), self.network.gloss_head
        assert head is not None
        loss = self.span_loss(head, encoding, batch)
        if batch.timed:
            loss = loss + _BOUNDARY_WEIGHT * self._boundary_loss(head, encoding, batch)
        return loss / (batch.glosses > 0).sum()

    def _boundary_loss(self, head: nn.Linear, encoding: Encoding, batch: Batch) -> Tensor:
        """A recogniser's blank says where one sign gives way to the next."""
        logits = (encoding.states @ head.weight[BLANK] + head.bias[BLANK]).float()  # (B, T)
        steps = torch.arange(logits.shape[1], device=logits.device)
        spans = batch.spans / self.network.architecture.stride
        boundaries = (spans[:, :-1, 1] + spans[:, 1:, 0]) / 2  # (B, U - 1)
        boundaries = F.pad(boundaries, (0, 1), value=_FAR_AWAY)
        distance = (steps + 0.5 - boundaries[..., None]).abs().amin(1)  # (B, T)
        target = torch.exp(-0.5 * (distance / _BOUNDARY_SPREAD) ** 2)
        real = steps < encoding.lengths[:, None]
        return F.binary_cross_entropy_with_logits(logits[real], target[real], reduction="sum")
