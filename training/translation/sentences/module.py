"""A sentence model's losses: the decoder's, and CTC on the glosses."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from sign_translation.network.architecture import BLANK
from sign_translation.network.transformer import Encoding, TranslationNetwork
from sign_translation.sentences.card import SentenceCard
from training.translation.batches import Batch
from training.translation.calibration import with_decoding
from training.translation.config import Optimiser
from training.translation.examples import Example
from training.translation.module import TranslationModule
from training.translation.sentences.scoring import error_of, readings_of
from training.translation.transfer import Thaw


class SentenceModule(TranslationModule):
    """It is judged as in SignJoey: by greedy BLEU, or without a decoder by WER."""

    watched = "val_error"

    def __init__(
        self,
        settings: Optimiser,
        card: SentenceCard,
        network: TranslationNetwork,
        validation: Sequence[Example],
        thaw: Thaw | None,
    ) -> None:
        super().__init__(settings, card, network, thaw)
        self._greedy_card = with_decoding(card, beam=1, gloss_beam=1)
        self._validation = validation

    def loss(self, batch: Batch) -> Tensor:
        encoding = self.network.encode(batch.features, batch.lengths)
        loss = word_loss(self.network, encoding, batch, self.smoothing)
        if (head := self.network.gloss_head) is not None:
            # With a few clips a sign, CTC alone takes far too long to find where the signs are.
            loss = loss + self._span_loss(head, encoding, batch)
            loss = loss + _ctc_loss(head(encoding.states), encoding, batch)
        return loss / len(batch.words)

    def _span_loss(self, head: nn.Linear, encoding: Encoding, batch: Batch) -> Tensor:
        """The cross-entropy of each gloss whose span is known, from the mean state within it."""
        spans = batch.spans / self.network.architecture.stride  # (B, U, 2), in steps
        starts, ends = spans.split(1, -1)
        steps = torch.arange(encoding.states.shape[1], device=starts.device)
        overlap = torch.minimum(ends, steps + 1) - torch.maximum(starts, steps)  # (B, U, T)
        overlap = overlap.clamp(min=0)
        known = overlap.sum(-1) > 0  # (B, U)
        sums = (overlap @ encoding.states)[known]  # (signs, width)
        means = sums / overlap.sum(-1, keepdim=True)[known]
        logits = head(means)[:, 1:].float()  # without the blank
        return F.cross_entropy(
            logits,
            batch.glosses[known].clamp(min=0) - 1,
            ignore_index=-1,
            label_smoothing=self.smoothing,
            reduction="sum",
        )

    def validation_error(self) -> float:
        readings = readings_of(self._greedy_card, self.network, self._validation)
        error = error_of(self._validation, readings, text=bool(self._greedy_card.words))
        error += 1e-5 * super().validation_error()  # the loss breaks ties, as while BLEU is 0
        self.log(self.watched, error, prog_bar=True, sync_dist=True)
        return error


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
