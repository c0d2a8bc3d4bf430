"""The translation network's losses and optimiser."""

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.optim.lr_scheduler import ReduceLROnPlateau

from sign_translation.card import TranslationCard
from sign_translation.network.transformer import BLANK, Encoding, TranslationNetwork
from training.common.engine import LossModule, one_cycle
from training.translation.batches import Batch
from training.translation.config import TranslationConfig
from training.translation.examples import Example
from training.translation.muon import Muon
from training.translation.scoring import error_of, readings_of
from training.translation.transfer import Thaw

_BOUNDARY_SPREAD = 0.8  # encoder steps
_BOUNDARY_WEIGHT = 0.5
_OPTIMISERS = {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW, "muon": Muon}


class TranslationModule(LossModule):
    """A sentence model is judged as in SignJoey: by greedy BLEU, or without a decoder by WER."""

    def __init__(
        self,
        config: TranslationConfig,
        card: TranslationCard,
        network: TranslationNetwork,
        validation: Sequence[Example],
        thaw: Thaw | None = None,
    ) -> None:
        super().__init__()
        self.network, self._settings, self._thaw = network, config.optimiser, thaw
        greedy = card.decoding.model_copy(update={"beam": 1, "gloss_beam": 1})
        self._card, self._validation = card.model_copy(update={"decoding": greedy}), validation
        self.watched = "val_loss" if card.sign_frames else "val_error"

    def loss(self, batch: Batch) -> Tensor:
        encoding = self.network.encode(batch.features, batch.lengths)
        smoothing = self._settings.label_smoothing * self.training
        loss = word_loss(self.network, encoding, batch, smoothing)
        if self.network.gloss_head is None:
            return loss / len(batch.words)
        head = self.network.gloss_head
        loss = loss + self._span_loss(head, encoding, batch, smoothing)
        if not self._card.sign_frames:
            return (loss + _ctc_loss(head(encoding.states), encoding, batch)) / len(batch.words)
        if batch.timed:
            loss = loss + _BOUNDARY_WEIGHT * self._boundary_loss(head, encoding, batch)
        return loss / (batch.glosses > 0).sum()

    def _span_loss(self, head: Any, encoding: Encoding, batch: Batch, smoothing: float) -> Tensor:
        """With a few clips a sign, CTC alone takes far too long to find where the signs are."""
        starts, ends = (batch.spans / self.network.architecture.stride).split(1, -1)
        steps = torch.arange(encoding.states.shape[1], device=starts.device)
        overlap = (torch.minimum(ends, steps + 1) - torch.maximum(starts, steps)).clamp(min=0)
        known = overlap.sum(-1) > 0  # (B, U)
        pooled = (overlap @ encoding.states)[known] / overlap.sum(-1, keepdim=True)[known]
        logits, glosses = head(pooled)[:, 1:].float(), batch.glosses[known] - 1
        named = glosses >= 0
        return self._doubt_loss(logits[~named]) + F.cross_entropy(
            logits[named], glosses[named], label_smoothing=smoothing, reduction="sum"
        )

    def _doubt_loss(self, logits: Tensor) -> Tensor:
        """A made-up sign may be any distractor. Where there are none, it must favour no sign."""
        log_shares = logits.log_softmax(-1)  # (signs, classes)
        if self._card.distractors:
            return -log_shares[:, len(self._card.vocabulary) :].logsumexp(-1).sum()
        return -log_shares.mean(-1).sum()

    def _boundary_loss(self, head: Any, encoding: Encoding, batch: Batch) -> Tensor:
        """A recogniser's blank says where one sign gives way to the next."""
        logits = (encoding.states @ head.weight[BLANK] + head.bias[BLANK]).float()  # (B, T)
        steps = torch.arange(logits.shape[1], device=logits.device)
        spans = batch.spans / self.network.architecture.stride
        boundaries = F.pad((spans[:, :-1, 1] + spans[:, 1:, 0]) / 2, (0, 1), value=-1e3)
        distance = (steps + 0.5 - boundaries[..., None]).abs().amin(1)
        target = torch.exp(-0.5 * (distance / _BOUNDARY_SPREAD) ** 2)
        real = steps < encoding.lengths[:, None]
        return F.binary_cross_entropy_with_logits(logits[real], target[real], reduction="sum")

    def on_before_optimizer_step(self, optimizer: Any) -> None:
        if self._thaw:
            self._thaw.hold_frozen(self.network, self.current_epoch)

    def on_validation_epoch_end(self) -> None:
        error = float(self.trainer.callback_metrics["val_loss"])
        if not self._card.sign_frames:
            readings = readings_of(self._card, self.network, self._validation)
            # The loss only breaks ties, as while BLEU is still 0.
            error = error_of(self._card, self._validation, readings) + 1e-5 * error
            self.log("val_error", error, prog_bar=True, sync_dist=True)
        if isinstance(schedule := self.lr_schedulers(), ReduceLROnPlateau):
            schedule.step(error)
            if schedule.optimizer.param_groups[0]["lr"] < self._settings.lowest_rate:
                self.trainer.should_stop = True

    def lr_scheduler_step(self, scheduler: Any, metric: Any) -> None:
        if not isinstance(scheduler, ReduceLROnPlateau):  # that one follows the validations
            scheduler.step()

    def configure_optimizers(self) -> Any:
        settings = self._settings
        hidden = [
            layer.weight
            for name, layer in self.network.named_modules()
            if isinstance(layer, torch.nn.Linear) and not name.endswith("head")
        ]
        others = [p for p in self.parameters() if all(p is not matrix for matrix in hidden)]
        optimiser = _OPTIMISERS[settings.kind](
            [{"params": others}, {"params": hidden, "orthogonal": True}],
            settings.learning_rate,
            settings.betas,
            weight_decay=settings.weight_decay,
            fused=settings.kind != "muon" and self.trainer.precision != "16-mixed",
        )
        if settings.schedule == "one_cycle":
            return one_cycle(self.trainer, optimiser)
        schedule = ReduceLROnPlateau(
            optimiser, factor=settings.factor, patience=settings.patience, threshold=0
        )
        return [optimiser], [{"scheduler": schedule, "monitor": "train_loss"}]


def word_loss(
    network: TranslationNetwork, encoding: Encoding, batch: Batch, smoothing: float = 0.0
) -> Tensor:
    """The decoder's cross-entropy, summed over the batch's words."""
    if (decoder := network.decoder) is None:
        return encoding.states.new_zeros(())
    logits, _ = decoder(batch.said, decoder.sources(encoding.states), encoding.padding_bias)
    return F.cross_entropy(
        logits.flatten(0, 1).float(),
        batch.words.flatten(),
        ignore_index=-1,
        label_smoothing=smoothing,
        reduction="sum",
    )


def _ctc_loss(logits: Tensor, encoding: Encoding, batch: Batch) -> Tensor:
    """A clip without glosses teaches nothing, and a gloss that has no class is passed over."""
    counts = (batch.glosses > 0).sum(1)
    losses = F.ctc_loss(
        logits.float().log_softmax(-1).transpose(0, 1),
        batch.glosses[batch.glosses > 0],
        encoding.lengths,
        counts,
        blank=BLANK,
        reduction="none",
        zero_infinity=True,
    )
    return (losses * (counts > 0)).sum()
