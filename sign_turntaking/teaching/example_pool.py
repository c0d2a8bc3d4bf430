"""Marked examples add up, over several recordings, until a word has enough to be taught."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sign_translation.inputs.utterance import Utterance
from sign_translation.meanings import Meaning
from sign_translation.signs.taught_signs import (
    MAX_EXAMPLES,
    MIN_EXAMPLES,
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
    """A word's examples. `agreeing` counts those that show one sign."""

    text: str
    examples: list[Example]
    is_taught: bool
    meaning: Meaning | None = None
    agreeing: int = 0
    added: int = 0
    moved_away: int = 0  # to another word, which they are now marked as
    dropped: int = 0  # they had waited, and are unlike the sign that is taught

    @property
    def changed(self) -> bool:
        return bool(self.added or self.moved_away)

    @property
    def sign(self) -> TaughtSign:
        return _sign(self.text, self.examples, self.meaning)


class ExamplePool:
    """The taught and the waiting words. Nothing reaches the disk before `save`."""

    def __init__(self, store: TaughtSigns, checker: ExampleChecker) -> None:
        self._store, self._checker = store, checker
        self._since = store.snapshot()
        self._words: dict[str, Word] = {}
        for place in (store.waiting, store):  # a taught word takes the place of a waiting one
            for sign in place.read()[0]:
                examples = [Example(u, sign.sources.get(i)) for i, u in enumerate(sign.examples)]
                word = Word(sign.word, examples, place is store, sign.meaning)
                self._words[sign.word.casefold()] = word

    @property
    def words(self) -> list[Word]:
        return list(self._words.values())

    def is_taught(self, text: str) -> bool:
        word = self._words.get(text.casefold())
        return word is not None and word.is_taught

    def holds(self, text: str, source: Source) -> bool:
        word = self._words.get(text.casefold())
        return word is not None and _is_among(source, word.examples)

    def add(self, text: str, new: Sequence[Example], *, replace: bool) -> dict[Source, str]:
        """Gives the reason for each new example that is not taken."""
        word = self._words.get(text.casefold()) or self._new_word(text)
        before = list(word.examples)
        if word.is_taught and replace:
            reason = self._replace(word, new)
        elif word.is_taught:
            reason = self._extend(word, new)
        else:
            reason = self._collect(word, new)
        kept = {id(example) for example in word.examples}
        taken = [example for example in new if id(example) in kept]
        word.added += len(taken)
        word.dropped += 0 if replace else sum(id(example) not in kept for example in before)
        self._take_from_others(word, taken)
        if len(word.examples) == MAX_EXAMPLES:
            reason = f"the word has {MAX_EXAMPLES} examples, which is the limit"
        return {e.source: reason for e in new if e.source and id(e) not in kept}

    def save(self) -> None:
        changed = [word for word in self.words if word.changed]
        self._store.save_together(
            taught=[word.sign for word in changed if word.is_taught],
            waiting=[word.sign for word in changed if not word.is_taught],
            since=self._since,
        )

    def _new_word(self, text: str) -> Word:
        for file in (self._store.file_of(text), self._store.waiting.file_of(text)):
            if os.path.lexists(file):
                read_sign(file)  # says why it is unreadable, before anything overwrites it
        return self._words.setdefault(text.casefold(), Word(text, [], is_taught=False))

    def _replace(self, word: Word, new: Sequence[Example]) -> str:
        agreeing = self._agreeing(word.text, new[:MAX_EXAMPLES])
        if len(agreeing) < MIN_EXAMPLES:
            return f"--replace needs {MIN_EXAMPLES} examples of one sign, so the old sign stays"
        word.examples = agreeing
        return "it is not the same sign as the other examples"

    def _extend(self, word: Word, new: Sequence[Example]) -> str:
        for example in new:
            candidate, index = _sign(word.text, [*word.examples, example]), len(word.examples)
            if index < MAX_EXAMPLES and index not in self._checker.strays(candidate):
                word.examples.append(example)
        return "it is not the sign that is taught for this word; --replace teaches the word anew"

    def _collect(self, word: Word, new: Sequence[Example]) -> str:
        """All wait until enough agree, since it may be the first example that is wrong."""
        word.examples = [*word.examples, *new][:MAX_EXAMPLES]
        agreeing = self._agreeing(word.text, word.examples)
        word.agreeing = len(agreeing)
        if len(agreeing) >= MIN_EXAMPLES:
            word.examples, word.is_taught = agreeing, True
        return "it is not the same sign as the other examples"

    def _agreeing(self, text: str, examples: Sequence[Example]) -> list[Example]:
        """The largest group that shows one sign, as far as parting off the strays finds it."""
        strays = self._checker.strays(_sign(text, examples)) if len(examples) > 1 else []
        if not strays:
            return list(examples)
        most = [example for index, example in enumerate(examples) if index not in strays]
        others = [examples[index] for index in strays]
        return max(self._agreeing(text, most), self._agreeing(text, others), key=len)

    def _take_from_others(self, word: Word, taken: Sequence[Example]) -> None:
        """A span whose word was corrected again is no example of its former word."""
        for other in self.words:
            left = [e for e in other.examples if not (e.source and _is_among(e.source, taken))]
            if other is not word and len(left) < len(other.examples):
                other.moved_away += len(other.examples) - len(left)
                other.examples, other.agreeing = left, len(left)
                other.is_taught = other.is_taught and len(left) >= MIN_EXAMPLES


def _is_among(source: Source, examples: Iterable[Example]) -> bool:
    return any(each.source and each.source.is_same_as(source) for each in examples)


def _sign(text: str, examples: Sequence[Example], meaning: Meaning | None = None) -> TaughtSign:
    sources = {index: each.source for index, each in enumerate(examples) if each.source}
    return TaughtSign(text, [each.utterance for each in examples], sources, meaning)
