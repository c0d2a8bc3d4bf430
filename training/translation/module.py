"""What training shares between the kinds of model: the optimiser, and its schedule."""

from typing import Any

import torch
from torch.optim.lr_scheduler import ReduceLROnPlateau

from sign_translation.card import TranslationCard
from sign_translation.network.transformer import TranslationNetwork
from training.common.engine import LossModule, one_cycle
from training.common.muon import Muon
from training.translation.config import Optimiser
from training.translation.transfer import Thaw

_OPTIMISERS = {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW, "muon": Muon}


class TranslationModule(LossModule):
    """Each kind adds its `loss`."""

    def __init__(
        self,
        settings: Optimiser,
        card: TranslationCard,
        network: TranslationNetwork,
        thaw: Thaw | None,
    ) -> None:
        super().__init__()
        self.network, self._settings, self._thaw = network, settings, thaw
        self._card = card

    @property
    def smoothing(self) -> float:
        return self._settings.label_smoothing if self.training else 0.0

    def validation_error(self) -> float:
        """What the plateau schedule follows."""
        return float(self.trainer.callback_metrics["val_loss"])

    def on_before_optimizer_step(self, optimizer: Any) -> None:
        if self._thaw:
            self._thaw.hold_frozen(self.network, self.current_epoch)

    def on_validation_epoch_end(self) -> None:
        error = self.validation_error()
        if isinstance(schedule := self.lr_schedulers(), ReduceLROnPlateau):
            schedule.step(error)
            if schedule.optimizer.param_groups[0]["lr"] < self._settings.lowest_rate:
                self.trainer.should_stop = True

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
