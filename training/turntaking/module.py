"""The projection network's loss and optimiser."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.optim.lr_scheduler import ReduceLROnPlateau

from training.common.engine import LossModule, one_cycle
from training.common.muon import Muon
from training.turntaking.config import Optimiser
from training.turntaking.network import ProjectionNetwork
from training.turntaking.windows import Window


class ProjectionModule(LossModule):
    def __init__(self, network: ProjectionNetwork, optimiser: Optimiser) -> None:
        super().__init__()
        self.network, self._settings = network, optimiser

    def loss(self, batch: Window) -> Tensor:
        """Per frame: the state's cross-entropy, plus the sum of both signers' activity losses."""
        states, signing = self.network(batch.inputs)
        projection = F.cross_entropy(states.flatten(0, 1).float(), batch.states.flatten())
        return projection + 2 * F.binary_cross_entropy_with_logits(signing.float(), batch.active)

    def on_validation_epoch_end(self) -> None:
        if isinstance(schedule := self.lr_schedulers(), ReduceLROnPlateau):
            schedule.step(float(self.trainer.callback_metrics["val_loss"]))

    def configure_optimizers(self) -> Any:
        settings = self._settings
        kind = Muon if settings.kind == "muon" else torch.optim.AdamW
        optimiser = kind(
            self._parameter_groups(), settings.learning_rate, weight_decay=settings.weight_decay
        )
        if settings.schedule == "constant":
            return optimiser
        if settings.schedule == "cosine":
            return one_cycle(self.trainer, optimiser)
        plateau = ReduceLROnPlateau(optimiser, factor=0.5, patience=settings.patience)
        return [optimiser], [{"scheduler": plateau, "monitor": "train_loss"}]

    def _parameter_groups(self) -> list[dict[str, Any]]:
        if self._settings.kind != "muon":
            return [{"params": list(self.parameters())}]
        matrices = self.network.hidden_matrices()
        others = [each for each in self.parameters() if not any(each is m for m in matrices)]
        return [{"params": matrices, "orthogonal": True}, {"params": others}]
