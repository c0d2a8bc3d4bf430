"""The translation network's losses and optimiser."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from sign_translation.network import BLANK, END, Encoding, TranslationNetwork
from training.engine import LossModule, one_cycle
from training.translation.batches import Batch
from training.translation.config import Optimiser


class TranslationModule(LossModule):
    def __init__(self, network: TranslationNetwork, optimiser: Optimiser) -> None:
        super().__init__()
        self.network, self._settings = network, optimiser

    def loss(self, batch: Batch) -> Tensor:
        """CTC, the decoder's cross-entropy, and a cross-entropy over each sign's known span."""
        encoding = self.network.encode(batch.features, batch.lengths)
        logits = self.network.gloss_head(encoding.states).float()  # (B, T, classes)
        counts = (batch.glosses >= 0).sum(1)
        loss = F.ctc_loss(
            logits.log_softmax(-1).transpose(0, 1),
            batch.glosses.clamp(min=0),
            encoding.lengths,
            counts,
            blank=BLANK,
            reduction="sum",
            zero_infinity=True,
        )
        return (
            loss + self._span_loss(logits, batch) + self._word_loss(encoding, batch)
        ) / counts.sum()

    def _span_loss(self, logits: Tensor, batch: Batch) -> Tensor:
        """With a few clips a sign, CTC alone takes far too long to find where the signs are."""
        stride = self.network.architecture.stride
        steps = torch.arange(logits.shape[1], device=logits.device) * stride
        starts, ends = batch.spans[..., :1], batch.spans[..., 1:]
        overlap = (torch.minimum(ends, steps + stride) - torch.maximum(starts, steps)).clamp(min=0)
        known = overlap.sum(-1) > 0  # (B, U)
        pooled = (overlap @ logits[..., 1:])[known] / overlap.sum(-1, keepdim=True)[known]
        return F.cross_entropy(
            pooled,
            batch.glosses[known] - 1,
            label_smoothing=self._settings.label_smoothing,
            reduction="sum",
        )

    def _word_loss(self, encoding: Encoding, batch: Batch) -> Tensor | float:
        decoder = self.network.decoder
        if decoder is None:
            return 0.0
        before = F.pad(batch.words[:, :-1].clamp(min=0), (1, 0), value=END)
        logits, _ = decoder(before, decoder.sources(encoding.states), encoding.padding_bias)
        return F.cross_entropy(
            logits.transpose(1, 2), batch.words, ignore_index=-1, reduction="sum"
        )

    def configure_optimizers(self) -> Any:
        settings = self._settings
        optimiser = torch.optim.AdamW(
            self.parameters(),
            settings.learning_rate,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        return one_cycle(self.trainer, optimiser)
