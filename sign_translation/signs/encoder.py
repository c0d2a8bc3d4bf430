"""A recogniser's network on some signing: one pass over all of it, and a closer look at a sign."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sign_translation.inputs.features import features, stacked
from sign_translation.inputs.utterance import Utterance, mirrored, right_handed, steadied, stretched
from sign_translation.network.architecture import BLANK
from sign_translation.network.arrays import Array
from sign_translation.signs.card import SignCard
from sign_translation.signs.network import SignNetwork, member_prefixes

_SLOWED = 1.5  # signs in a phrase are quicker than those that a recogniser learns from


class Steps(NamedTuple):
    """They part the frames evenly. Each state also holds what came just before and after it."""

    states: Array  # (steps, width)
    transitions: Array  # (steps,): the log odds that the hands are between signs


class Encoder:
    """It takes raised hands. The states of the network's members stand side by side."""

    def __init__(self, card: SignCard, network: SignNetwork) -> None:
        self._card, self._network = card, network
        arrays, heads = network.arrays(), [f"{each}gloss_head" for each in member_prefixes(card)]
        # So one head gives the mean of their logits.
        weights = np.hstack([arrays[f"{head}.weight"] for head in heads]).astype(np.float32)
        self.weight = weights / len(heads)
        self.bias = np.mean([arrays[f"{head}.bias"] for head in heads], 0, np.float32)
        self._latest_row: dict[bytes, Array] = {}

    def steps(self, signing: Utterance) -> Steps:
        frames = round(_SLOWED * len(signing) / self._card.features.frame_step)
        states = self._encode([stretched(steadied(signing), max(2, frames))])[0]
        return Steps(states, states @ self.weight[BLANK] + self.bias[BLANK])

    def signs(self, signs: Sequence[Utterance]) -> Array:
        """(N, width): each alone and at one pace, as made with either hand."""
        views = [stretched(right_handed(steadied(sign)), self._card.sign_frames) for sign in signs]
        views += [replace(view, hands=mirrored(view.hands)) for view in views]
        return self._encode(views).mean(1).reshape(2, len(signs), -1).mean(0)

    def row(self, signs: Sequence[Utterance]) -> Array:
        """As `signs`. An utterance is read again as it grows, so the last row's are kept."""
        keys, states = [_content(sign) for sign in signs], self._latest_row
        if new := {key: sign for key, sign in zip(keys, signs, strict=True) if key not in states}:
            states = states | dict(zip(new, self.signs(list(new.values())), strict=True))
        self._latest_row = {key: states[key] for key in keys}
        return np.stack([states[key] for key in keys])

    def _encode(self, views: Sequence[Utterance]) -> Array:
        """(N, steps, width), of views with as many frames."""
        return self._network.states(features(self._card.features, *stacked(views)))


def _content(sign: Utterance) -> bytes:
    return sign.hands.tobytes() + (b"" if sign.lips is None else sign.lips.tobytes())
