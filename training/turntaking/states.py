"""The 256 states of future activity: two signers by four bins, each on or off."""

from itertools import accumulate

import torch
from torch import Tensor

from sign_turntaking.turns.projection.architecture import BIN_FRAMES, STATE_BITS

CODEBOOK = torch.from_numpy(STATE_BITS).view(-1, 2, 4)  # (256, signer, bin)


def future_states(activity: Tensor, bin_frames: tuple[int, ...] = BIN_FRAMES) -> Tensor:
    """The state that follows each frame: activity (..., 2, T) gives (..., T - horizon)."""
    frames = activity.shape[-1] - sum(bin_frames)
    total = activity.long().cumsum(-1)
    states = torch.zeros_like(total[..., :frames])
    for bit, (length, end) in enumerate(zip(bin_frames, accumulate(bin_frames), strict=True)):
        start = end - length
        active = total[..., end : end + frames] - total[..., start : start + frames]
        states += (2 * active >= length).long() << bit
    return states[..., 0, :] + (states[..., 1, :] << len(bin_frames))


def bin_probabilities(logits: Tensor) -> Tensor:
    """How likely each bin is to be on: logits (..., 256) give (..., 2, 4)."""
    return (logits.softmax(-1) @ CODEBOOK.to(logits).flatten(1)).unflatten(-1, (2, 4))


def shares(bins: Tensor) -> tuple[Tensor, Tensor]:
    """`p_now` and `p_future`, each (..., 2): the signers' shares of the near and the far bins."""
    expected = bins.unflatten(-1, (2, 2)).sum(-1)  # (..., signer, near or far)
    share = expected / (expected.sum(-2, keepdim=True) + 1e-5)
    return share[..., 0], share[..., 1]
