"""What a recogniser reads when it has a menu.

The menu is a prior: its signs need less evidence than the others. A beam search then finds the
likely rows of words, and each verdict of the menu gets the probability of the rows that lead to it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from sign_translation.homonyms import key
from sign_translation.menu import Menu, Phrase, Verdict
from sign_translation.reading import MAX_ALTERNATIVES, Alternative, Doubt, Reading, Sign
from sign_translation.signs.card import SignCard
from sign_translation.signs.lattice import Lattice
from sign_translation.signs.lexicon import Lexicon, Probabilities
from sign_translation.signs.naming import Namer

_OTHER = ""  # in place of any word that is neither on the menu nor a negation
_BEAM = 32
_NEGLIGIBLE = 1e-4
_OTHER_SIGN_PENALTY = 0.7  # on a row of words, for each other sign beside its answer
_NEGATION_PRIOR = 5.0  # on a row whose answer is negated
_NEGATION_PENALTY = 20.0  # an answer must outweigh its negation so many times over
_READABLE = 0.1  # a sign beside the answer that is less sure may be anything, a negation too
_NO_SIGN_PRIOR = 5.0  # under a question, of movement that is none of the signs
_TAUGHT_PRIOR = 0.015  # of the menu's prior, since a taught sign has a high one already
_UNTAUGHT = 500  # other signs that people may make, for a model that knows only taught ones
_MIN_ALTERNATIVE = 0.01

K = TypeVar("K")


class _Step(NamedTuple):
    """One span, read as one word."""

    lattice: Lattice
    span: int
    word: str
    probability: float


class _Row(NamedTuple):
    """All the chains of spans that give the same words."""

    weight: float
    best_weight: float
    best: tuple[_Step, ...]


class Answerer:
    def __init__(self, card: SignCard, lexicon: Lexicon, namer: Namer, menu: Menu) -> None:
        self._settings, self._lexicon, self._namer, self._menu = card.decoding, lexicon, namer, menu
        self._has_signs = bool(card.signs)
        self._negations = set(lexicon.negations)
        indexes = lexicon.indexes
        self._expected = sorted(indexes[word] for word in menu.words if word in indexes)
        self._watched = {word: indexes[word] for word in sorted(menu.words) if word in indexes}
        self._watched |= {word: indexes[word] for word in lexicon.negations}

    def read(self, turn: Sequence[Lattice]) -> Reading:
        rows: dict[Phrase, _Row] = {(): _Row(1.0, 1.0, ())}
        for lattice in turn:
            rows = self._extended(rows, lattice)
        probabilities, examples = self._verdicts(rows)
        verdict, *others = sorted(probabilities, key=lambda each: -probabilities[each])
        if verdict.option:
            probabilities[verdict] /= 1 + _NEGATION_PENALTY * probabilities.get(
                Verdict("", Doubt.NEGATED), 0
            )
        if verdict.doubt == Doubt.UNEXPECTED:
            reading = self._namer.read(turn).doubted(Doubt.UNEXPECTED)
        else:
            reading = self._reading(verdict, probabilities[verdict], examples[verdict])
        options = [
            Alternative(other.option, probabilities[other])
            for other in others
            if other.option and probabilities[other] > _MIN_ALTERNATIVE
        ]
        return _offering(reading, options)

    def _extended(self, rows: dict[Phrase, _Row], lattice: Lattice) -> dict[Phrase, _Row]:
        """The rows of words so far, each followed by what that utterance may say."""
        probabilities, fits = self._probabilities(lattice)
        weights = np.exp(lattice.log_odds) * fits
        reached: dict[int, dict[Phrase, _Row]] = defaultdict(dict, {0: rows})  # by frame
        for index, (start, end) in enumerate(lattice.spans):
            steps = self._steps(lattice, index, probabilities[index])
            for words, row in _likeliest(reached[start]).items():
                for step in steps:
                    repeats = step.word != _OTHER and words[-1:] == (step.word,)
                    factor = float(weights[index]) * step.probability
                    longer = _Row(row.weight * factor, row.best_weight * factor, (*row.best, step))
                    _merge(reached[end], words if repeats else (*words, step.word), longer)
        rows = _likeliest(reached[max(reached)])
        total = sum(row.weight for row in rows.values())
        return {w: _Row(r.weight / total, r.best_weight / total, r.best) for w, r in rows.items()}

    def _probabilities(self, lattice: Lattice) -> tuple[Probabilities, Probabilities]:
        """Each entry's probability given the menu (spans, entries), and how well any fits."""
        probabilities, fits = self._lexicon.classify_among_all(lattice.states)
        unnamed = _NO_SIGN_PRIOR * (1 - probabilities.sum(1, keepdims=True)).clip(min=0)
        prior, menu_prior = np.ones_like(probabilities), self._menu_prior()
        prior[:, self._expected] = menu_prior
        taught = [index for index in self._lexicon.taught_indexes if index in self._expected]
        prior[:, taught] = max(_TAUGHT_PRIOR * menu_prior, min(menu_prior, _NO_SIGN_PRIOR))
        senses = self._lexicon.wave_senses
        asked = [index for index in senses if index in self._expected]
        for index in filter(lattice.is_waved, range(len(probabilities))):
            # A wave for attention must not pass for whichever option is most like it.
            prior[index] = 1
            if asked:
                probabilities[index, asked[0]] += 1
                prior[index, asked] = menu_prior
        if asked:
            form = probabilities[:, senses].sum(1, keepdims=True)
            probabilities[:, senses] = 0
            probabilities[:, asked] = form / len(asked)
            prior[:, asked] = prior[:, asked].min(1, keepdims=True)
        probabilities *= prior
        probabilities /= probabilities.sum(1, keepdims=True) + unnamed
        return probabilities, np.maximum(fits, probabilities[:, self._expected].max(1, initial=0))

    def _menu_prior(self) -> float:
        """How many times as likely as another sign each of the menu's is, before any is seen."""
        others = len(self._lexicon.entries) - len(self._expected) if self._has_signs else _UNTAUGHT
        return max(1.0, self._settings.menu_odds * others / max(1, len(self._expected)))

    def _steps(self, lattice: Lattice, index: int, probabilities: Probabilities) -> list[_Step]:
        by_word = {word: float(probabilities[entry]) for word, entry in self._watched.items()}
        by_word[_OTHER] = 1 - sum(by_word.values())
        return [_Step(lattice, index, w, each) for w, each in by_word.items() if each > _NEGLIGIBLE]

    def _verdicts(
        self, rows: dict[Phrase, _Row]
    ) -> tuple[dict[Verdict, float], dict[Verdict, Sequence[_Step]]]:
        """Each verdict's probability, and its likeliest chain of spans."""
        merged: dict[Verdict, _Row] = {}
        for words, row in rows.items():
            verdict = self._menu.judge(words, self._negations)
            factor = _NEGATION_PRIOR if verdict.doubt == Doubt.NEGATED else 1.0
            if verdict.doubt != Doubt.UNEXPECTED:
                factor *= _OTHER_SIGN_PENALTY ** words.count(_OTHER)
            _merge(merged, verdict, _Row(factor * row.weight, factor * row.best_weight, row.best))
        total = sum(row.weight for row in merged.values())
        probabilities = {verdict: row.weight / total for verdict, row in merged.items()}
        return probabilities, {verdict: row.best for verdict, row in merged.items()}

    def _reading(self, verdict: Verdict, probability: float, steps: Sequence[_Step]) -> Reading:
        signs: list[Sign] = []
        doubt = verdict.doubt
        for step in steps:
            sign = self._sign(step, verdict)
            if signs and signs[-1].gloss == sign.gloss:
                surer = max(signs[-1], sign, key=lambda each: each.confidence)
                sign = replace(surer, start=signs.pop().start, end=sign.end)
            signs.append(sign)
        is_unreadable = any(sign.confidence < _READABLE for sign in signs)
        if not doubt and (probability <= self._settings.menu_threshold or is_unreadable):
            doubt = Doubt.UNSURE
            weakest = min(signs, key=lambda sign: sign.confidence)
            signs[signs.index(weakest)] = replace(weakest, doubt=weakest.doubt or doubt)
        texts = dict(self._lexicon.entries)
        text = verdict.option or " ".join(texts[sign.gloss] for sign in signs)
        glosses = tuple(sign.gloss for sign in signs)
        return Reading(glosses, text, probability, signs=tuple(signs)).doubted(doubt)

    def _sign(self, step: _Step, verdict: Verdict) -> Sign:
        if step.word == _OTHER:
            probabilities, _ = self._lexicon.classify_among_all(step.lattice.states[[step.span]])
            probabilities[0, list(self._watched.values())] = 0
            (sign,) = self._namer.one_sign(step.lattice, step.span, probabilities[0]).signs
            is_sure = sign.confidence > self._settings.threshold
            return sign if sign.doubt or is_sure else replace(sign, doubt=Doubt.UNSURE)
        gloss = self._lexicon.entries[self._watched[step.word]].gloss
        doubt = Doubt.NONE
        if verdict.doubt == Doubt.NEGATED and step.word in self._negations:
            doubt = Doubt.NEGATED
        return Sign(gloss, *step.lattice.interval(step.span), step.probability, doubt)


def _offering(reading: Reading, options: list[Alternative]) -> Reading:
    """The options go before the reading's own alternatives, where not all have room."""
    texts = {key(reading.text), *(key(option.text) for option in options)}
    own = [other for other in reading.alternatives if key(other.text) not in texts]
    offered = [option for option in options if key(option.text) != key(reading.text)]
    kept = [*offered, *own][:MAX_ALTERNATIVES]
    return replace(reading, alternatives=tuple(sorted(kept, key=lambda other: -other.confidence)))


def _likeliest(rows: dict[Phrase, _Row]) -> dict[Phrase, _Row]:
    return dict(sorted(rows.items(), key=lambda item: -item[1].weight)[:_BEAM])


def _merge(rows: dict[K, _Row], name: K, row: _Row) -> None:
    if before := rows.get(name):
        best = before if before.best_weight >= row.best_weight else row
        row = best._replace(weight=before.weight + row.weight)
    rows[name] = row
