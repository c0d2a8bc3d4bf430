"""Which sign a span of signing is: one of a recogniser's, or one that its owner taught it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from sign_translation.homonyms import key
from sign_translation.inputs.utterance import Utterance
from sign_translation.meanings import Meaning
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.signs.card import SignCard
from sign_translation.signs.encoder import Encoder
from sign_translation.signs.vocabulary import CORE, choose_vocabulary

_DISPLACED = 3  # distractors per taught sign, one of which may well be that sign
# Among many taught signs, some are near any sign by chance. So all together get the prior of a few,
# and one that falls short of the level takes still less from a sign of the vocabulary.
_FEW, _SHORTFALL = 20, 0.5
_ALIKE = 0.33  # which one in 300 pairs of `asl`'s signs reaches
_UNTAUGHT = 500  # other signs that people may make, for a model that knows only taught ones

Probabilities = NDArray[np.floating[Any]]


class Entry(NamedTuple):
    gloss: str
    text: str


class Lexicon:
    """`entries` are the signs that it knows: the model's own, and then the taught ones."""

    def __init__(self, card: SignCard, network: TranslationNetwork) -> None:
        self._card, self.encoder = card, Encoder(card, network)
        self._weight, self._bias = self.encoder.weight[1:], self.encoder.bias[1:]  # of the classes
        self._directions = F.normalize(self._weight)
        columns = {gloss: column for column, gloss in enumerate(card.classes)}
        self._sign_columns = torch.tensor(
            [columns[gloss] for gloss in card.signs], dtype=torch.long
        )
        self._is_foreign = self._is_outside(frozenset(card.signs))
        self._commonness = commonness(card).to(self._weight.device)
        self._barely_known = card.barely_known
        self.teach({})
        self.choose(CORE)

    def choose(self, vocabulary: str) -> None:
        """Which signs `classify` names, as the parameter `vocabulary` says it."""
        taught = [self.entries[index].text for index in self.taught_indexes]
        nameable, favoured = choose_vocabulary(self._card, vocabulary, taught)
        self._is_nameable = ~self._is_outside(nameable)[self._sign_columns]
        is_penalised, settings = self._is_outside(favoured), self._card.decoding
        is_favoured = ~self._is_outside(favoured - self._barely_known)
        is_favoured[-1] = False
        leads = (self._commonness - self._commonness[is_favoured].mean()).where(is_favoured, 0)
        self._penalties = settings.distractor_penalty * is_penalised + settings.menu_balance * leads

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
        self._texts = texts
        self.size = len(texts) if card.signs else len(texts) + _UNTAUGHT  # of what people may sign
        barely_known = self._barely_known - {word.upper() for word in prototypes}
        self.is_well_known = np.array([gloss not in barely_known for gloss in texts], bool)
        self.entries = [Entry(gloss, text) for gloss, text in texts.items()]
        indexes = {gloss: index for index, gloss in enumerate(texts)}
        self.taught_indexes = [indexes[word.upper()] for word in prototypes]
        self.indexes = {key(entry.text): index for index, entry in enumerate(self.entries)}
        self.meanings = card.with_stated(stated or {})
        senses = dict.fromkeys(map(key, self.meanings.wave_senses))
        self.wave_senses = [self.indexes[word] for word in senses if word in self.indexes]
        yes = dict.fromkeys(map(key, self.meanings.yes_words))
        self.affirmations = [self.indexes[word] for word in yes if word in self.indexes]
        self.negations = [word for word in self.indexes if self.meanings.negates(word)]
        self._means = torch.stack(list(prototypes.values())) if prototypes else self._directions[:0]
        nearness = self._means @ self._directions[own:].T  # (taught, distractors)
        displaced = nearness.topk(min(_DISPLACED, len(card.distractors))).indices + own
        rivals = set(range(len(card.classes))) - set(displaced.flatten().tolist())
        self._rivals = self._directions[sorted(rivals)]

    def example_states(self, signs: Sequence[Utterance]) -> Tensor:
        """(N, width), of signs as they were filmed. One with no raised hand is taken whole."""
        return self.encoder.signs([self._card.features.signing(sign)[0] or sign for sign in signs])

    @torch.inference_mode()
    def look_alikes(self, words: Iterable[str]) -> dict[str, list[str]]:
        """For each, the keys of the entries that look much like it, the likest first.

        A sign is known by how near it lies to each class, so that taught ones compare with all.
        """
        directions = self._directions[self._sign_columns]
        directions = F.pad(directions, (0, 0, 0, len(self.entries) - len(directions)))
        directions[self.taught_indexes] = self._means
        basis = self._directions - self._directions.mean(0)
        overlap = basis.T @ basis  # (width, width)
        lengths = ((directions @ overlap) * directions).sum(1).sqrt()
        alike = {}
        for word in words:
            index = self.indexes[word]
            likeness = directions @ (overlap @ directions[index]) / (lengths * lengths[index])
            ranked = likeness.argsort(descending=True)[: int((likeness > _ALIKE).sum())].tolist()
            alike[word] = [key(self.entries[other].text) for other in ranked if other != index]
        return alike

    def text_of(self, gloss: str) -> str:
        return self._texts[gloss]

    @torch.inference_mode()
    def logits(self, states: Tensor) -> Tensor:
        """(N, classes) of the model's own signs, distractors included, with a mean of 0."""
        logits = F.linear(states, self._weight, self._bias)
        return logits - logits.mean(-1, keepdim=True)

    @torch.inference_mode()
    def classify(self, states: Tensor) -> Probabilities:
        """(N, entries), with no question. An entry that the vocabulary leaves out has 0."""
        own = self._softmax(states, self._penalties)[:, self._sign_columns]
        return _array(self._with_taught(states, own * self._is_nameable))

    @torch.inference_mode()
    def classify_among_all(self, states: Tensor) -> Probabilities:
        """(N, entries), with the same prior for all of the language's signs."""
        settings = self._card.decoding
        penalties = settings.distractor_penalty * self._is_foreign
        penalties += settings.menu_balance * self._commonness
        own = self._softmax(states, penalties)[:, self._sign_columns]
        return _array(self._with_taught(states, own))

    @torch.inference_mode()
    def fits(self, states: Tensor) -> Probabilities:
        """(N,): the probability of the likeliest sign, which may be a foreign or a taught one."""
        own = self._softmax(states, 0)[:, :-1]
        if not self.taught_indexes:
            return _array(own.amax(-1))
        untaught, taught = self._taught_probabilities(states, own)
        return _array(torch.maximum(own.amax(-1) * untaught, taught.amax(-1)))

    def _softmax(self, states: Tensor, penalties: Tensor | float) -> Tensor:
        """(N, classes + 1), where the last stands for no sign at all."""
        settings = self._card.decoding
        logits = F.pad(self.logits(states), (0, 1), value=settings.no_sign_logit)
        return (logits / settings.temperature - penalties).softmax(-1)

    def _with_taught(self, states: Tensor, own: Tensor) -> Tensor:
        probabilities = F.pad(own, (0, len(self.entries) - own.shape[1]))  # (N, entries)
        if self.taught_indexes:
            untaught, taught = self._taught_probabilities(states, own)
            probabilities *= untaught[:, None]
            probabilities[:, self.taught_indexes] += taught
        return probabilities

    def _taught_probabilities(self, states: Tensor, own: Tensor) -> tuple[Tensor, Tensor]:
        """The probability of no taught sign (N,), and of each (N, taught).

        `own` (N, ...) begins with the probabilities of the vocabulary's signs.
        """
        directions, settings = F.normalize(states), self._card.decoding
        nearest_rival = (directions @ self._rivals.T).amax(-1)
        level = settings.taught_level + settings.taught_rivalry * nearest_rival
        log_odds = settings.taught_slope * (directions @ self._means.T - level[:, None])
        crowding = math.log(max(1, len(self.taught_indexes) / _FEW))
        shortfall = (-log_odds).clamp(min=0)
        likeliest = F.pad(own[:, : len(self._card.vocabulary)], (0, 1)).amax(-1, keepdim=True)
        log_odds -= crowding * (1 + _SHORTFALL * shortfall * likeliest)
        probabilities = F.pad(log_odds, (1, 0)).softmax(-1)  # (N, 1 + taught)
        return probabilities[:, 0], probabilities[:, 1:]


def _array(values: Tensor) -> Probabilities:
    return values.cpu().numpy()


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
