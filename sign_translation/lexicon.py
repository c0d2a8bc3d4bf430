"""Which sign a stretch of signing is: one of a recogniser's, or one that its owner taught it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import torch
import torch.nn.functional as F
from torch import Tensor

from sign_translation.features import KeypointSpec, features, keypoint_input, stacked
from sign_translation.network import BLANK, TranslationNetwork
from sign_translation.signing import Signing, mirrored, raised, right_handed, stretched
from sign_translation.translation_card import TranslationCard

# A taught sign is likelier than the model's own signs together if the cosine to its examples' mean
# is above _LEVEL plus _RIVALRY times the cosine to the nearest of those.
_SLOPE, _LEVEL, _RIVALRY = 16.0, 0.15, 0.87
_DISPLACED = 3  # distractors per taught sign, one of which may well be that sign


class Lexicon:
    def __init__(self, card: TranslationCard, network: TranslationNetwork) -> None:
        assert isinstance(card.features, KeypointSpec)
        self.spec, self._card, self._members = card.features, card, network.members
        # The members' states stand side by side, so one head gives the mean of their logits.
        heads = [member.gloss_head for member in self._members if member.gloss_head]
        self._weight = torch.cat([head.weight for head in heads], 1).detach() / len(heads)
        self._bias = torch.stack([head.bias for head in heads]).detach().mean(0)
        self._directions = F.normalize(self._weight[1:])
        self.teach({})

    @torch.inference_mode()
    def teach(self, examples: Mapping[str, Sequence[Signing]]) -> None:
        """From now on know these words too, and no others that were taught before."""
        card, own = self._card, len(self._card.vocabulary)
        texts = {gloss: card.spelling(gloss) for gloss in card.vocabulary}
        texts |= {word.upper(): word for word in examples}
        self.signs = list(texts.items())  # gloss and text
        self._places = [list(texts).index(word.upper()) for word in examples]
        means = [F.normalize(self.example_states(signs)).mean(0) for signs in examples.values()]
        self._means = F.normalize(torch.stack(means)) if means else self._directions[:0]
        nearness = self._means @ self._directions[own:].T
        displaced = nearness.topk(min(_DISPLACED, len(card.distractors))).indices + own
        rivals = sorted(set(range(len(card.classes))) - set(displaced.flatten().tolist()))
        self._rivals = self._directions[rivals]

    @torch.inference_mode()
    def example_states(self, signs: Sequence[Signing]) -> Tensor:
        """`states` of signs as they were filmed."""
        cut = [raised(sign, self.spec.rest_depth)[0] for sign in signs]
        return self.states([part or sign for part, sign in zip(cut, signs, strict=True)])

    @staticmethod
    def likeness(states: Tensor) -> list[float]:
        """Each one's cosine to the mean of the others."""
        return F.cosine_similarity(states, states.sum(0) - states).tolist()

    @torch.inference_mode()
    def states(self, signs: Sequence[Signing]) -> Tensor:
        """(N, width): the encoder's mean for each sign, as it is and made with the other hand."""
        views = [stretched(right_handed(sign), self._card.sign_frames) for sign in signs]
        views += [replace(view, hands=mirrored(view.hands)) for view in views]
        return self._encode(features(self.spec, *stacked(views))).unflatten(0, (2, -1)).mean((0, 2))

    @torch.inference_mode()
    def boundaries(self, signing: Signing) -> Tensor:
        """For each of the encoder's steps, the probability that two signs meet there."""
        states = self._encode(keypoint_input(self.spec, signing)[None])[0]
        return (states @ self._weight[BLANK] + self._bias[BLANK]).sigmoid().cpu()

    def _encode(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self._weight.device)
        lengths = torch.full((len(inputs),), inputs.shape[1], device=inputs.device)
        return torch.cat([member.encode(inputs, lengths).states for member in self._members], -1)

    @torch.inference_mode()
    def logits(self, states: Tensor) -> Tensor:
        """(N, classes) of the model's own signs, distractors included, with a mean of 0."""
        logits = F.linear(states, self._weight[1:], self._bias[1:])
        return logits - logits.mean(-1, keepdim=True)

    @torch.inference_mode()
    def judge(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Each of `signs`' probability (N, signs), and how well any sign at all fits (N,)."""
        settings, own = self._card.decoding, len(self._card.vocabulary)
        logits = F.pad(self.logits(states), (0, 1), value=settings.no_sign_logit)
        logits /= settings.temperature
        best = logits.softmax(-1)[:, :-1].amax(-1)
        logits[:, own:-1] -= settings.distractor_penalty
        shares = F.pad(logits.softmax(-1)[:, :own], (0, len(self.signs) - own))
        if self._places:
            directions = F.normalize(states)
            level = _LEVEL + _RIVALRY * (directions @ self._rivals.T).amax(-1, keepdim=True)
            choice = (_SLOPE * torch.cat([level, directions @ self._means.T], 1)).softmax(-1)
            shares = shares * choice[:, :1]
            shares[:, self._places] += choice[:, 1:]
            best = torch.maximum(best * choice[:, 0], choice[:, 1:].amax(-1))
        return shares, best.log()
