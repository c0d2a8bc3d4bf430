"""Which sign a span of signing is: one of a recogniser's, or one that its owner taught it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sign_translation.homonyms import key
from sign_translation.inputs.utterance import Utterance
from sign_translation.meanings import Meaning
from sign_translation.network.arrays import Array, softmax, unit
from sign_translation.signs.card import SignCard
from sign_translation.signs.encoder import Encoder
from sign_translation.signs.network import SignNetwork
from sign_translation.signs.vocabulary import CORE, choose_vocabulary

_DISPLACED = 3  # distractors per taught sign, one of which may well be that sign
# Among many taught signs, some are near any sign by chance. So all together get the prior of a few,
# and one that falls short of the level takes still less from a sign of the vocabulary.
_FEW, _SHORTFALL = 20, 0.5
_ALIKE = 0.33  # which one in 300 pairs of `asl`'s signs reaches
_UNTAUGHT = 500  # other signs that people may make, for a model that knows only taught ones
_KEPT_PRODUCTS = 16  # two for each utterance

Probabilities = NDArray[np.floating[Any]]


class Entry(NamedTuple):
    gloss: str
    text: str


class _Head:
    """The model's own classes. A turn's states come to it for each menu and with each preview, so
    it keeps its latest products, which are most of the cost."""

    def __init__(self, weight: Array, bias: Array) -> None:
        self._bias, self._lengths = bias, np.linalg.norm(weight, axis=1) + 1e-12
        self.directions = directions = unit(weight)

        @lru_cache(_KEPT_PRODUCTS)
        def products(states: bytes) -> Array:
            return np.frombuffer(states, np.float32).reshape(-1, weight.shape[1]) @ directions.T

        self._products = products

    def projections(self, states: Array) -> Array:
        """(N, classes): how far each state reaches in each class's direction."""
        return self._products(states.astype(np.float32, copy=False).tobytes())

    def logits(self, states: Array) -> Array:
        return self.projections(states) * self._lengths + self._bias


class Lexicon:
    """`entries` are the signs that it knows: the model's own, and then the taught ones."""

    def __init__(self, card: SignCard, network: SignNetwork) -> None:
        self._card, self.encoder = card, Encoder(card, network)
        self._head = _Head(self.encoder.weight[1:], self.encoder.bias[1:])
        columns = {gloss: column for column, gloss in enumerate(card.classes)}
        self._sign_columns = np.array([columns[gloss] for gloss in card.signs], np.intp)
        self._is_foreign = self._is_outside(frozenset(card.signs))
        self._commonness = commonness(card)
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
        usual = self._commonness[is_favoured].mean() if is_favoured.any() else 0
        leads = np.where(is_favoured, self._commonness - usual, 0)
        self._penalties = settings.distractor_penalty * is_penalised + settings.menu_balance * leads

    def _is_outside(self, glosses: frozenset[str]) -> NDArray[np.bool_]:
        """(classes + 1,), where the last stands for no sign at all."""
        outside = [gloss not in glosses for gloss in self._card.classes]
        return np.array([*outside, False])

    def teach(self, examples: Mapping[str, Sequence[Utterance]]) -> None:
        """From now on know these words too, and no others that were taught before."""
        self.set_prototypes({word: self.prototype(signs) for word, signs in examples.items()})

    def prototype(self, examples: Sequence[Utterance]) -> Array:
        """(width,): the examples' mean direction. It changes nothing, so any thread may ask."""
        with np.errstate(all="ignore"):  # `Prototypes` refuses what has overflowed
            return unit(unit(self.example_states(examples)).mean(0))

    def set_prototypes(
        self, prototypes: Mapping[str, Array], stated: Mapping[str, Meaning] | None = None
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
        self._means = (
            np.stack(list(prototypes.values())) if prototypes else self._head.directions[:0]
        )
        nearness = self._means @ self._head.directions[own:].T  # (taught, distractors)
        self._is_rival = np.ones(len(card.classes), bool)
        for _ in range(min(_DISPLACED, len(card.distractors))):  # quicker than sorting
            nearest = nearness.argmax(1)
            self._is_rival[own + nearest] = False
            nearness[np.arange(len(nearness)), nearest] = -np.inf

    def example_states(self, signs: Sequence[Utterance]) -> Array:
        """(N, width), of signs as they were filmed. One with no raised hand is taken whole."""
        return self.encoder.signs([self._card.features.signing(sign)[0] or sign for sign in signs])

    def look_alikes(self, words: Iterable[str]) -> dict[str, list[str]]:
        """For each, the keys of the entries that look much like it, the likest first.

        A sign is known by how near it lies to each class, so that taught ones compare with all.
        """
        directions = self._head.directions[self._sign_columns]
        directions = np.pad(directions, ((0, len(self.entries) - len(directions)), (0, 0)))
        directions[self.taught_indexes] = self._means
        basis = self._head.directions - self._head.directions.mean(0)
        overlap = basis.T @ basis  # (width, width)
        lengths = np.sqrt(((directions @ overlap) * directions).sum(1))
        alike = {}
        for word in words:
            index = self.indexes[word]
            likeness = directions @ (overlap @ directions[index]) / (lengths * lengths[index])
            ranked = np.argsort(-likeness)[: (likeness > _ALIKE).sum()].tolist()
            alike[word] = [key(self.entries[other].text) for other in ranked if other != index]
        return alike

    def text_of(self, gloss: str) -> str:
        return self._texts[gloss]

    def logits(self, states: Array) -> Array:
        """(N, classes) of the model's own signs, distractors included, with a mean of 0."""
        logits = self._head.logits(states)
        return logits - logits.mean(-1, keepdims=True)

    def classify(self, states: Array) -> Probabilities:
        """(N, entries), with no question. An entry that the vocabulary leaves out has 0."""
        own = self._softmax(states, self._penalties).take(self._sign_columns, 1)
        return self._with_taught(states, own * self._is_nameable)

    def classify_among_all(self, states: Array) -> Probabilities:
        """(N, entries), with the same prior for all of the language's signs."""
        settings = self._card.decoding
        penalties = settings.distractor_penalty * self._is_foreign
        penalties += settings.menu_balance * self._commonness
        own = self._softmax(states, penalties).take(self._sign_columns, 1)
        return self._with_taught(states, own)

    def fits(self, states: Array) -> Probabilities:
        """(N,): the probability of the likeliest sign, which may be a foreign or a taught one."""
        own = self._softmax(states, 0)[:, :-1]
        if not self.taught_indexes:
            return own.max(-1)
        untaught, taught = self._taught_probabilities(states, own)
        return np.maximum(own.max(-1) * untaught, taught.max(-1))

    def _softmax(self, states: Array, penalties: Probabilities | float) -> Array:
        """(N, classes + 1), where the last stands for no sign at all."""
        settings = self._card.decoding
        no_sign = np.full((len(states), 1), settings.no_sign_logit, np.float32)
        logits = np.hstack([self.logits(states), no_sign])
        return softmax(logits / settings.temperature - np.asarray(penalties, np.float32))

    def _with_taught(self, states: Array, own: Array) -> Array:
        probabilities = np.zeros((len(own), len(self.entries)), np.float32)
        probabilities[:, : own.shape[1]] = own
        if self.taught_indexes:
            untaught, taught = self._taught_probabilities(states, own)
            probabilities *= untaught[:, None]
            probabilities[:, self.taught_indexes] += taught
        return probabilities

    def _taught_probabilities(self, states: Array, own: Array) -> tuple[Array, Array]:
        """The probability of no taught sign (N,), and of each (N, taught).

        `own` (N, ...) begins with the probabilities of the vocabulary's signs.
        """
        directions, settings = unit(states), self._card.decoding
        rivals = self._head.projections(states).max(-1, where=self._is_rival, initial=-np.inf)
        nearest_rival = np.maximum(rivals / (np.linalg.norm(states, axis=1) + 1e-12), -1)
        level = settings.taught_level + settings.taught_rivalry * nearest_rival
        log_odds = settings.taught_slope * (directions @ self._means.T - level[:, None])
        crowding = math.log(max(1, len(self.taught_indexes) / _FEW))
        shortfall = np.maximum(-log_odds, 0)
        likeliest = own[:, : len(self._card.vocabulary)].max(-1, keepdims=True, initial=0)
        log_odds -= crowding * (1 + _SHORTFALL * shortfall * likeliest)
        probabilities = softmax(np.pad(log_odds, ((0, 0), (1, 0))))  # (N, 1 + taught)
        return probabilities[:, 0], probabilities[:, 1:]


def commonness(card: SignCard) -> Array:
    """(classes + 1,): the log of each class's training clips, less their mean. 0 if unknown."""
    logs = {gloss: math.log(max(1, each.clips)) for gloss, each in card.support.items()}
    mean = sum(logs.values()) / max(1, len(logs))
    return np.array([*(logs.get(gloss, mean) - mean for gloss in card.classes), 0], np.float32)


def least_alike(states: Array) -> tuple[float, list[int]]:
    """Parts examples (N, width) in two, around the pair that is least alike.

    Gives the mean cosine between the two groups, and the indexes of the smaller one.
    """
    directions = unit(states)
    cosines = directions @ directions.T
    first, second = divmod(int(cosines.argmin()), len(cosines))
    with_first = cosines[first] > cosines[second]
    if not with_first.any():  # all are the same
        return 1.0, []
    between = cosines[with_first][:, ~with_first].mean()
    smaller = min(with_first, ~with_first, key=lambda group: int(group.sum()))
    return float(between), np.flatnonzero(smaller).tolist()
