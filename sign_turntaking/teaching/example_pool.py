"""Marked examples teach a word, and add up over several recordings."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sign_translation.inputs.utterance import Utterance
from sign_translation.meanings import Meaning
from sign_translation.signs.taught_signs import (
    MAX_EXAMPLES,
    Source,
    TaughtSign,
    TaughtSigns,
    read_sign,
)
from sign_turntaking.teaching.example_checks import ExampleChecker


class Example(NamedTuple):
    utterance: Utterance
    source: Source | None


@dataclass
class Word:
    """It is taught while it has examples."""

    text: str
    examples: list[Example]
    meaning: Meaning | None = None
    added: int = 0
    moved_away: int = 0  # to another word, which they are now marked as

    @property
    def changed(self) -> bool:
        return bool(self.added or self.moved_away)

    @property
    def sign(self) -> TaughtSign:
        return _sign(self.text, self.examples, self.meaning)


class ExamplePool:
    """The taught words. Nothing reaches the disk before `save`."""

    def __init__(self, store: TaughtSigns, checker: ExampleChecker) -> None:
        self._store, self._checker = store, checker
        self._since = store.versions()
        self._words: dict[str, Word] = {}
        for sign in store.read()[0]:
            examples = [Example(u, sign.sources.get(i)) for i, u in enumerate(sign.examples)]
            self._words[sign.word.casefold()] = Word(sign.word, examples, sign.meaning)

    @property
    def words(self) -> list[Word]:
        return list(self._words.values())

    def is_taught(self, text: str) -> bool:
        word = self._words.get(text.casefold())
        return word is not None and bool(word.examples)

    def holds(self, text: str, source: Source) -> bool:
        word = self._words.get(text.casefold())
        return word is not None and _is_among(source, word.examples)

    def add(self, text: str, new: Sequence[Example], *, replace: bool) -> dict[Source, str]:
        """Gives the reason for each new example that is not taken."""
        word = self._words.get(text.casefold()) or self._new_word(text)
        reason = self._extend(word, new) if word.examples and not replace else self._set(word, new)
        kept = {id(example) for example in word.examples}
        taken = [example for example in new if id(example) in kept]
        word.added += len(taken)
        self._take_from_others(word, taken)
        if len(word.examples) == MAX_EXAMPLES:
            reason = f"the word has {MAX_EXAMPLES} examples, which is the limit"
        return {e.source: reason for e in new if e.source and id(e) not in kept}

    def save(self) -> None:
        self._store.save(*(word.sign for word in self.words if word.changed), since=self._since)

    def _new_word(self, text: str) -> Word:
        if os.path.lexists(file := self._store.file_of(text)):
            read_sign(file)  # says why it is unreadable, before anything overwrites it
        return self._words.setdefault(text.casefold(), Word(text, []))

    def _set(self, word: Word, new: Sequence[Example]) -> str:
        """Unless most of the examples agree, any of them may be the wrong one."""
        new = new[:MAX_EXAMPLES]
        agreeing = self._checker.agreeing(_sign(word.text, new))
        if 2 * len(agreeing) <= len(new):
            return "the examples of this word are not the same sign"
        word.examples = [new[index] for index in agreeing]
        return "it is not the same sign as the other examples"

    def _extend(self, word: Word, new: Sequence[Example]) -> str:
        for example in new:
            candidate, index = _sign(word.text, [*word.examples, example]), len(word.examples)
            if index < MAX_EXAMPLES and index not in self._checker.strays(candidate):
                word.examples.append(example)
        return "it is not the sign that is taught for this word; --replace teaches the word anew"

    def _take_from_others(self, word: Word, taken: Sequence[Example]) -> None:
        """A span whose word was corrected again is no example of its former word."""
        for other in self.words:
            left = [e for e in other.examples if not (e.source and _is_among(e.source, taken))]
            if other is not word and len(left) < len(other.examples):
                other.moved_away += len(other.examples) - len(left)
                other.examples = left


def _is_among(source: Source, examples: Iterable[Example]) -> bool:
    return any(each.source and each.source.is_same_as(source) for each in examples)


def _sign(text: str, examples: Sequence[Example], meaning: Meaning | None = None) -> TaughtSign:
    sources = {index: each.source for index, each in enumerate(examples) if each.source}
    return TaughtSign(text, [each.utterance for each in examples], sources, meaning)
