"""What a recogniser reads when it has a menu, or one for each of several slots.

The menus are a prior: their signs need less evidence than the others. Wherever one of them, or a
negation, is then the likeliest, it is found, and each menu judges the row of finds.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from sign_translation.homonyms import key
from sign_translation.menu import Menu
from sign_translation.reading import MAX_ALTERNATIVES, Alternative, Doubt, Reading, Sign
from sign_translation.signs.card import SignCard
from sign_translation.signs.lexicon import Lexicon
from sign_translation.signs.naming import Namer
from sign_translation.signs.spotting import Spotting
from sign_translation.signs.weighing import Weighing, weigh

_OTHER = ""  # in place of any word that is neither on a menu nor a negation
_MIN_ALTERNATIVE = 0.01


class _Find(NamedTuple):
    word: str
    sign: Sign


class Answerer:
    def __init__(
        self, card: SignCard, lexicon: Lexicon, namer: Namer, menus: Mapping[str, Menu]
    ) -> None:
        self._card, self._lexicon, self._namer, self._menus = card, lexicon, namer, menus
        asked = {word for menu in menus.values() for word in menu.words} & lexicon.indexes.keys()
        self._unasked_negations = sorted(set(lexicon.negations) - asked)
        self._words = [*sorted(asked), *self._unasked_negations]
        self._watched = [lexicon.indexes[word] for word in self._words]
        self._negations = self._watched[len(asked) :]
        answers = {way: each for menu in menus.values() for way, each in menu.options.items()}
        self._meanings = {lexicon.indexes[w]: answers.get((w,), w) for w in sorted(asked)}

    def read(self, turn: Sequence[Spotting]) -> dict[str, Reading]:
        """By the menu's name."""
        odds = len(self._menus) * self._card.decoding.menu_odds
        weighing = weigh(turn, self._lexicon, self._meanings, self._negations, odds)
        finds, first = [], 0
        for spotting in turn:
            finds += self._finds(spotting, weighing, first)
            first += len(spotting.windows)
        finds = _without_repeats(finds)
        readings = {
            name: self._reading(m, turn, finds, weighing) for name, m in self._menus.items()
        }
        # Slots may have been filled by touch, which a negation alone takes back.
        if "" not in readings and any(word in self._unasked_negations for word, _ in finds):
            return {name: reading.doubted(Doubt.NEGATED) for name, reading in readings.items()}
        return readings

    def _finds(self, spotting: Spotting, weighing: Weighing, first: int) -> list[_Find]:
        """The signs of the utterance that begins at that step of the turn. A spot in which nothing
        is found is some other sign."""
        evidence, posterior = weighing.evidence[first:], weighing.posterior[first:]
        found, finds = weighing.found[first:].tolist(), []
        for spot in spotting.spots:
            runs = [(index, list(steps)) for index, steps in groupby(spot, found.__getitem__)]
            runs = [(index, steps) for index, steps in runs if index >= 0]
            for index, steps in runs:
                extent = spot if len(runs) == 1 else range(steps[0], steps[-1] + 1)
                gloss = self._lexicon.entries[self._watched[index]].gloss
                sign = Sign(gloss, *spotting.interval(extent), float(posterior[steps, index].max()))
                finds.append(_Find(self._words[index], sign))
            if not runs:
                others = evidence[spot].mean(0)
                others[self._watched] = 0
                finds.append(_Find(_OTHER, self._namer.one_sign(spotting, spot, others).signs[0]))
        return finds

    def _reading(
        self, menu: Menu, turn: Sequence[Spotting], finds: Sequence[_Find], weighing: Weighing
    ) -> Reading:
        peaks = dict(zip(self._words, weighing.posterior.max(0).tolist(), strict=True))
        options = [
            Alternative(option, min(peaks.get(word, 0) for word in phrase))
            for phrase, option in menu.options.items()
        ]
        words = tuple(find.word for find in finds)
        option, doubt = menu.judge(words, self._lexicon.negations)
        if doubt == Doubt.UNEXPECTED:
            return _offering(self._namer.read(turn).doubted(doubt), options)
        confidence = min(peaks[find.word] for find in finds if find.word in menu.words)
        if option:
            confidence = max(each.confidence for each in options if each.text == option)
            confidence *= weighing.not_negated
        if option and confidence <= self._card.decoding.menu_threshold:
            doubt = Doubt.UNSURE
        # The signs that cause the reading's doubt bear it.
        causes = self._lexicon.negations if doubt == Doubt.NEGATED else menu.words
        signs = tuple(replace(s, doubt=doubt) if word in causes else s for word, s in finds)
        glosses = tuple(sign.gloss for sign in signs)
        text = option or " ".join(map(self._lexicon.text_of, glosses))
        wording = menu.wording(words) if option else ""
        reading = Reading(glosses, text, confidence, signs=signs).doubted(doubt)
        return _offering(replace(reading, wording=wording), options)


def _without_repeats(finds: Sequence[_Find]) -> list[_Find]:
    """Many signs repeat their movement, so a sign twice in a row is that sign once."""
    merged = []
    for (word, _), group in groupby(finds, lambda find: (find.word, find.sign.gloss)):
        signs = [find.sign for find in group]
        surest = max(signs, key=lambda sign: sign.confidence)
        merged.append(_Find(word, replace(surest, start=signs[0].start, end=signs[-1].end)))
    return merged


def _offering(reading: Reading, options: list[Alternative]) -> Reading:
    """The likely options go before the reading's own alternatives, where not all have room."""
    likely = [option for option in options if option.confidence > _MIN_ALTERNATIVE]
    offered = {key(reading.text): Alternative(reading.text, reading.confidence)}
    for other in [*sorted(likely, key=lambda each: -each.confidence), *reading.alternatives]:
        offered.setdefault(key(other.text), other)
    kept = list(offered.values())[1 : 1 + MAX_ALTERNATIVES]
    return replace(reading, alternatives=tuple(sorted(kept, key=lambda other: -other.confidence)))
