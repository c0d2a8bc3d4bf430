"""A recogniser's network on some signing: one pass over all of it, and a closer look at a sign."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor

from sign_translation.inputs.features import features, stacked
from sign_translation.inputs.utterance import Utterance, mirrored, right_handed, steadied, stretched
from sign_translation.network.transformer import BLANK, TranslationNetwork
from sign_translation.signs.card import SignCard

_SLOWED = 1.5  # signs in a phrase are quicker than those that a recogniser learns from


class Steps(NamedTuple):
    """They part the frames evenly. Each state also holds what came just before and after it."""

    states: Tensor  # (steps, width)
    transitions: Tensor  # (steps,): the log odds that the hands are between signs


class Encoder:
    """It takes raised hands. The states of the network's members stand side by side."""

    def __init__(self, card: SignCard, network: TranslationNetwork) -> None:
        self._card, self._members = card, network.members
        heads = [member.gloss_head for member in self._members if member.gloss_head]
        # So one head gives the mean of their logits.
        self.weight = torch.cat([head.weight for head in heads], 1).detach() / len(heads)
        self.bias = torch.stack([head.bias for head in heads]).detach().mean(0)

    @torch.inference_mode()
    def steps(self, signing: Utterance) -> Steps:
        frames = round(_SLOWED * len(signing) / self._card.features.frame_step)
        states = self._encode([stretched(steadied(signing), max(2, frames))])[0]
        return Steps(states, states @ self.weight[BLANK] + self.bias[BLANK])

    @torch.inference_mode()
    def signs(self, signs: Sequence[Utterance]) -> Tensor:
        """(N, width): each alone and at one pace, as made with either hand."""
        views = [stretched(right_handed(steadied(sign)), self._card.sign_frames) for sign in signs]
        views += [replace(view, hands=mirrored(view.hands)) for view in views]
        return self._encode(views).unflatten(0, (2, -1)).mean((0, 2))

    def _encode(self, views: Sequence[Utterance]) -> Tensor:
        """(N, steps, width), of views with as many frames."""
        inputs = features(self._card.features, *stacked(views)).to(self.weight.device)
        return torch.cat([member.encode(inputs).states for member in self._members], -1)
