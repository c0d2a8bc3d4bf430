"""A recogniser's loss: which sign a window shows, whole or in part, and where no sign is."""

import torch
import torch.nn.functional as F
from torch import Tensor

from sign_translation.network.architecture import BLANK
from training.translation.module import TranslationModule
from training.translation.signs.batches import MADE_UP, Rows, SignBatch

_PART_WEIGHT, _TRANSITION_WEIGHT = 0.5, 0.3


class SignModule(TranslationModule):
    def loss(self, batch: SignBatch) -> Tensor:
        total = torch.stack([self._summed_loss(rows) for rows in batch.groups]).sum()
        return total / sum(rows.classes.numel() for rows in batch.groups)

    def _summed_loss(self, rows: Rows) -> Tensor:
        head = self.network.gloss_head
        assert head is not None
        states = self.network.encode(rows.features).states  # (B, steps, width)
        cores = rows.cores / self.network.architecture.stride  # (B, signs, 2), in steps
        steps = torch.arange(states.shape[1], device=states.device)
        inside = torch.minimum(cores[..., 1:], steps + 1) - torch.maximum(cores[..., :1], steps)
        inside = inside.clamp(min=0) + 1e-4  # (B, signs, steps): how much of a step is that sign
        # A window may catch only a part of its sign, so one step must name it too.
        part = F.one_hot(inside.flatten(0, 1).multinomial(1)[:, 0], len(steps)).view_as(inside)
        windows = torch.stack([inside / inside.sum(-1, keepdim=True), part.to(inside.dtype)])
        whole_loss, part_loss = self._naming_loss(head(windows @ states), rows.classes).sum((1, 2))

        transitions = (states @ head.weight[BLANK] + head.bias[BLANK]).float()  # (B, steps)
        is_between = (1 - inside.sum(1)).clamp(min=0)
        transition_loss = F.binary_cross_entropy_with_logits(
            transitions, is_between, reduction="sum"
        )
        return whole_loss + _PART_WEIGHT * part_loss + _TRANSITION_WEIGHT * transition_loss

    def _naming_loss(self, logits: Tensor, classes: Tensor) -> Tensor:
        """A made-up sign may be any distractor. Where there are none, it must favour no sign."""
        log_probabilities = logits[..., 1:].float().log_softmax(-1)  # without the blank
        unevenness = -log_probabilities.mean(-1)
        indexes = classes.clamp(min=0).expand_as(unevenness)[..., None]
        loss = (-log_probabilities.gather(-1, indexes)[..., 0]).lerp(unevenness, self.smoothing)
        if not (classes == MADE_UP).any():
            return loss
        distractors = log_probabilities[..., len(self._card.vocabulary) :]
        made_up = -distractors.logsumexp(-1) if self._card.distractors else unevenness
        return torch.where(classes == MADE_UP, made_up, loss)
