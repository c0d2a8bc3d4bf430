"""All the words that a model knows, from its card and the taught signs. No network is loaded."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from sign_translation.common.cards import CARD, read_card_values
from sign_translation.homonyms import key
from sign_translation.meanings import Meaning, Meanings
from sign_translation.signs.support import Support
from sign_translation.signs.taught_signs import TaughtSigns
from sign_translation.signs.vocabulary import SignWords, nameable_words
from sign_turntaking.core.bundled import find_model
from sign_turntaking.parameters import TranslationSettings

_NEAR_MATCHES = 5


@dataclass(frozen=True)
class KnownWord:
    text: str
    kind: str  # core, further or taught for a recogniser; gloss or word for a sentence model
    needs_question: bool = False
    support: Support | None = None
    taught_examples: int = 0
    meaning: Meaning = Meaning.PLAIN


class _CardWords(SignWords):
    """The words of either kind of card."""

    sign_frames: int = 0
    words: tuple[str, ...] = ()

    @classmethod
    def read(cls, folder: Path) -> "_CardWords":
        values = read_card_values(folder, "translation")
        return cls.parse({k: v for k, v in values.items() if k in cls.model_fields}, folder / CARD)


@dataclass(frozen=True)
class WordList:
    words: list[KnownWord]  # in alphabetical order
    is_recogniser: bool
    faults: list[str]  # of the taught signs' files

    @classmethod
    def read(cls, settings: TranslationSettings) -> "WordList":
        folder = find_model(settings.translation_model)
        card = _CardWords.read(folder)
        if not card.sign_frames:
            return cls(_listed(_sentence_words(card), card), is_recogniser=False, faults=[])
        store = TaughtSigns.named(settings.taught_signs)
        taught, faults = store.read() if store else ([], [])
        words = _own_signs(card)
        for sign in taught:
            own = words.get(sign.word.upper(), KnownWord(sign.word, "taught"))
            words[sign.word.upper()] = replace(
                own, text=sign.word, taught_examples=len(sign.examples)
            )
        nameable = nameable_words(card, settings.vocabulary, [sign.word for sign in taught])
        named = set(map(key, nameable))
        known = [replace(w, needs_question=key(w.text) not in named) for w in words.values()]
        stated = {sign.word: sign.meaning for sign in taught if sign.meaning}
        return cls(_listed(known, card.with_stated(stated)), is_recogniser=True, faults=faults)

    def search(self, term: str) -> list[KnownWord]:
        """The words that hold `term`: itself first, and then those that begin with it."""
        term = plain(term)
        found = [word for word in self.words if term and term in plain(word.text)]
        return sorted(found, key=lambda w: (plain(w.text) != term, plain(w.text).find(term) > 0))

    def near(self, term: str) -> list[str]:
        """Words that are spelled much like `term`, or are a part of it."""
        texts = {plain(word.text): word.text for word in self.words}
        parts = [part for part in plain(term).split() if part in texts]
        close = get_close_matches(plain(term), texts, _NEAR_MATCHES)
        close.sort(key=lambda each: sorted(each) != sorted(plain(term)))  # swapped letters first
        return [texts[each] for each in dict.fromkeys(parts + close)][:_NEAR_MATCHES]


def _own_signs(card: _CardWords) -> dict[str, KnownWord]:
    """By gloss."""
    kinds = dict.fromkeys(card.signs, "further") | dict.fromkeys(card.vocabulary, "core")
    return {
        gloss: KnownWord(card.spelling(gloss), kind, support=card.support.get(gloss))
        for gloss, kind in kinds.items()
    }


def _sentence_words(card: _CardWords) -> list[KnownWord]:
    glosses = [KnownWord(gloss, "gloss") for gloss in card.vocabulary]
    return glosses + [KnownWord(word, "word") for word in card.words]


def _listed(words: Collection[KnownWord], meanings: Meanings) -> list[KnownWord]:
    in_order = sorted(words, key=lambda word: plain(word.text))
    return [replace(word, meaning=meanings.of(word.text)) for word in in_order]


def plain(text: str) -> str:
    """Without case and punctuation, so that THANK-YOU finds "thank you"."""
    return re.sub(r"[\s-]+", " ", key(text)).strip()
