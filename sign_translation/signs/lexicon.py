"""Which sign a span of signing is: one of a recogniser's, or one that its owner taught it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from sign_translation.homonyms import key
from sign_translation.inputs.features import features, keypoint_input, stacked
from sign_translation.inputs.utterance import Utterance, mirrored, right_handed, stretched
from sign_translation.meanings import Meaning
from sign_translation.network.transformer import BLANK, TranslationNetwork
from sign_translation.signs.card import SignCard
from sign_translation.signs.vocabulary import CORE, choose_vocabulary

_DISPLACED = 3  # distractors per taught sign, one of which may well be that sign
# Among many taught signs, some are near any sign by chance. So all together get the prior of a few,
# and one that falls short of the level takes still less from a sign of the vocabulary.
_FEW, _SHORTFALL = 20, 0.5

Probabilities = NDArray[np.float64]


class Entry(NamedTuple):
    gloss: str
    text: str


class Lexicon:
    """`entries` are the signs that it knows: the model's own, and then the taught ones."""

    def __init__(self, card: SignCard, network: TranslationNetwork) -> None:
        self._card, self._members = card, network.members
        # The members' states stand side by side, so one head gives the mean of their logits.
        heads = [member.gloss_head for member in self._members if member.gloss_head]
        weights = torch.cat([head.weight for head in heads], 1)  # (1 + classes, width)
        self._weight = weights.detach() / len(heads)
        self._bias = torch.stack([head.bias for head in heads]).detach().mean(0)
        self._directions = F.normalize(self._weight[1:])
        columns = {gloss: column for column, gloss in enumerate(card.classes)}
        self._sign_columns = [columns[gloss] for gloss in card.signs]
        self._is_foreign = self._is_outside(frozenset(card.signs))
        self._commonness = commonness(card).to(self._weight.device)
        self.teach({})
        self.choose(CORE)

    def choose(self, vocabulary: str) -> None:
        """Which signs `classify` names, as the parameter `vocabulary` says it."""
        taught = [self.entries[index].text for index in self.taught_indexes]
        nameable, favoured = choose_vocabulary(self._card, vocabulary, taught)
        self._is_nameable = ~self._is_outside(nameable)[self._sign_columns]
        self._is_penalised = self._is_outside(favoured)

    def _is_outside(self, glosses: frozenset[str]) -> Tensor:
        """(classes + 1,), where the last stands for no sign at all."""
        outside = [gloss not in glosses for gloss in self._card.classes]
        return torch.tensor([*outside, False], device=self._weight.device)

    def teach(self, examples: Mapping[str, Sequence[Utterance]]) -> None:
        """From now on know these words too, and no others that were taught before."""
        self.set_prototypes({word: self.prototype(signs) for word, signs in examples.items()})

    @torch.inference_mode()
    def prototype(self, examples: Sequence[Utterance]) -> Tensor:
        """(width,): the examples' mean direction. It changes nothing, so any thread may ask."""
        directions = F.normalize(self.example_states(examples))
        return F.normalize(directions.mean(0), dim=0)

    @torch.inference_mode()
    def set_prototypes(
        self, prototypes: Mapping[str, Tensor], stated: Mapping[str, Meaning] | None = None
    ) -> None:
        """As `teach`, of signs that are encoded already, with the meanings that any state."""
        card, own = self._card, len(self._card.vocabulary)
        texts = {gloss: card.spelling(gloss) for gloss in card.signs}
        texts |= {word.upper(): word for word in prototypes}
        self.entries = [Entry(gloss, text) for gloss, text in texts.items()]
        indexes = {gloss: index for index, gloss in enumerate(texts)}
        self.taught_indexes = [indexes[word.upper()] for word in prototypes]
        self.indexes = {key(entry.text): index for index, entry in enumerate(self.entries)}
        self.meanings = card.with_stated(stated or {})
        senses = dict.fromkeys(map(key, self.meanings.wave_senses))
        self.wave_senses = [self.indexes[word] for word in senses if word in self.indexes]
        self.negations = [word for word in self.indexes if self.meanings.negates(word)]
        self._means = torch.stack(list(prototypes.values())) if prototypes else self._directions[:0]
        nearness = self._means @ self._directions[own:].T  # (taught, distractors)
        displaced = nearness.topk(min(_DISPLACED, len(card.distractors))).indices + own
        rivals = set(range(len(card.classes))) - set(displaced.flatten().tolist())
        self._rivals = self._directions[sorted(rivals)]

    @torch.inference_mode()
    def example_states(self, signs: Sequence[Utterance]) -> Tensor:
        """`states` of signs as they were filmed. One with no raised hand is taken whole."""
        return self.states([self._card.features.signing(sign)[0] or sign for sign in signs])

    @torch.inference_mode()
    def states(self, signs: Sequence[Utterance]) -> Tensor:
        """(N, width): the encoder's mean for each sign's raised frames, made with either hand."""
        views = [stretched(right_handed(sign), self._card.sign_frames) for sign in signs]
        views += [replace(view, hands=mirrored(view.hands)) for view in views]
        inputs = features(self._card.features, *stacked(views))  # (2 * N, frames, size)
        states = self._encode(inputs).unflatten(0, (2, -1))  # (2, N, steps, width)
        return states.mean((0, 2))

    @torch.inference_mode()
    def boundaries(self, utterance: Utterance) -> Tensor:
        """For each of the encoder's steps, the probability that two signs meet there."""
        states = self._encode(keypoint_input(self._card.features, utterance)[None])[0]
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
    def classify(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Each entry's probability (N, entries), and the log of how well any sign fits (N,).

        An entry that the vocabulary does not let it name has probability 0.
        """
        penalties = self._card.decoding.distractor_penalty * self._is_penalised
        probabilities, fit = self._own_probabilities(states, penalties)
        probabilities, fit = self._with_taught(states, probabilities * self._is_nameable, fit)
        return probabilities, fit.log()

    @torch.inference_mode()
    def classify_among_all(self, states: Tensor) -> tuple[Probabilities, Probabilities]:
        """As `classify`, with all of the language's signs alike, and the fit as a probability."""
        settings = self._card.decoding
        penalties = settings.distractor_penalty * self._is_foreign
        penalties += settings.menu_balance * self._commonness
        probabilities, fit = self._with_taught(states, *self._own_probabilities(states, penalties))
        return probabilities.double().cpu().numpy(), fit.double().cpu().numpy()

    def _own_probabilities(self, states: Tensor, penalties: Tensor) -> tuple[Tensor, Tensor]:
        """The probability of each of the model's signs (N, signs), and that of the likeliest
        class, which may be a foreign one (N,)."""
        settings = self._card.decoding
        # The last column stands for no sign at all.
        logits = F.pad(self.logits(states), (0, 1), value=settings.no_sign_logit)
        logits /= settings.temperature  # (N, classes + 1)
        likeliest = logits.softmax(-1)[:, :-1].amax(-1)
        return (logits - penalties).softmax(-1)[:, self._sign_columns], likeliest

    def _with_taught(
        self, states: Tensor, probabilities: Tensor, fit: Tensor
    ) -> tuple[Tensor, Tensor]:
        confidence = F.pad(probabilities[:, : len(self._card.vocabulary)], (0, 1)).amax(-1)
        new_words = len(self.entries) - probabilities.shape[1]
        probabilities = F.pad(probabilities, (0, new_words))  # (N, entries)
        if self.taught_indexes:
            untaught, taught = self._taught_probabilities(states, confidence)
            probabilities = probabilities * untaught[:, None]
            probabilities[:, self.taught_indexes] += taught
            fit = torch.maximum(fit * untaught, taught.amax(-1))
        return probabilities, fit

    def _taught_probabilities(self, states: Tensor, confidence: Tensor) -> tuple[Tensor, Tensor]:
        """The probability of no taught sign (N,), and of each (N, taught).

        `confidence` (N,) is the probability of the vocabulary's likeliest sign.
        """
        directions, settings = F.normalize(states), self._card.decoding
        nearest_rival = (directions @ self._rivals.T).amax(-1)
        level = settings.taught_level + settings.taught_rivalry * nearest_rival
        log_odds = settings.taught_slope * (directions @ self._means.T - level[:, None])
        crowding = math.log(max(1, len(self.taught_indexes) / _FEW))
        shortfall = (-log_odds).clamp(min=0)
        log_odds -= crowding * (1 + _SHORTFALL * shortfall * confidence[:, None])
        probabilities = F.pad(log_odds, (1, 0)).softmax(-1)  # (N, 1 + taught)
        return probabilities[:, 0], probabilities[:, 1:]


def commonness(card: SignCard) -> Tensor:
    """(classes + 1,): the log of each class's training clips, less their mean. 0 if unknown."""
    logs = {gloss: math.log(max(1, each.clips)) for gloss, each in card.support.items()}
    mean = sum(logs.values()) / max(1, len(logs))
    return torch.tensor([*(logs.get(gloss, mean) - mean for gloss in card.classes), 0.0])


def least_alike(states: Tensor) -> tuple[float, list[int]]:
    """Parts examples (N, width) in two, around the pair that is least alike.

    Gives the mean cosine between the two groups, and the indexes of the smaller one.
    """
    directions = F.normalize(states)
    cosines = directions @ directions.T
    first, second = divmod(int(cosines.argmin()), len(cosines))
    with_first = cosines[first] > cosines[second]
    if not with_first.any():  # all are the same
        return 1.0, []
    between = cosines[with_first][:, ~with_first].mean()
    smaller = min(with_first, ~with_first, key=lambda group: int(group.sum()))
    return float(between), torch.nonzero(smaller)[:, 0].tolist()
