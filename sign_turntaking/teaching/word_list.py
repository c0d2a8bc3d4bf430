"""A table of the words that a model knows, from its card and the taught signs alone."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from sign_translation.homonyms import key
from sign_translation.kinds import read_translation_card
from sign_translation.meanings import Meaning, Meanings
from sign_translation.signs.card import SignCard
from sign_translation.signs.support import Support
from sign_translation.signs.taught_signs import TaughtSigns
from sign_translation.signs.vocabulary import nameable_words
from sign_turntaking.core.bundled import find_model
from sign_turntaking.parameters import TranslationSettings

_NEAR_MATCHES = 5
_HEADINGS = ("word", "kind", "named", "clips", "signers", "test clips right", "means")
_SENTENCE_HEADINGS = ("word", "kind", "means")
_UNKNOWN = "-"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class KnownWord:
    text: str
    kind: str  # core, further or taught for a recogniser; gloss or word for a sentence model
    needs_question: bool = False
    support: Support | None = None
    taught_examples: int = 0
    meaning: Meaning = Meaning.PLAIN


@dataclass(frozen=True)
class WordList:
    words: list[KnownWord]  # in alphabetical order
    is_recogniser: bool
    faults: list[str]  # of the taught signs' files

    @classmethod
    def read(cls, settings: TranslationSettings) -> "WordList":
        card = read_translation_card(find_model(settings.translation_model))
        if not isinstance(card, SignCard):
            listed = [KnownWord(gloss, "gloss") for gloss in card.vocabulary]
            listed += [KnownWord(word, "word") for word in card.words]
            return cls(_listed(listed, card), is_recogniser=False, faults=[])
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


def _own_signs(card: SignCard) -> dict[str, KnownWord]:
    """By gloss."""
    kinds = dict.fromkeys(card.signs, "further") | dict.fromkeys(card.vocabulary, "core")
    return {
        gloss: KnownWord(card.spelling(gloss), kind, support=card.support.get(gloss))
        for gloss, kind in kinds.items()
    }


def _listed(words: Collection[KnownWord], meanings: Meanings) -> list[KnownWord]:
    in_order = sorted(words, key=lambda word: plain(word.text))
    return [replace(word, meaning=meanings.of(word.text)) for word in in_order]


def plain(text: str) -> str:
    """Without case and punctuation, so that THANK-YOU finds "thank you"."""
    return re.sub(r"[\s-]+", " ", key(text)).strip()


def list_words(terms: Sequence[str], settings: TranslationSettings) -> bool:
    """All the words, or those that hold one of `terms`. Says whether every term was found."""
    known, model = WordList.read(settings), settings.translation_model
    for fault in known.faults:
        _log.warning("warning: %s", fault)
    terms = [part.strip() for term in terms for part in term.split(",") if part.strip()]
    found = {term: known.search(term) for term in terms}
    shown = list(dict.fromkeys(word for each in found.values() for word in each))
    if shown or not terms:
        _print_table(shown or known.words, _HEADINGS if known.is_recogniser else _SENTENCE_HEADINGS)
    if not terms:
        print(f"\n{_summary(known, model)}")
    for term in terms:
        if not found[term]:
            print(_not_found(term, known, model))
    return all(found.values())


def _print_table(words: Sequence[KnownWord], headings: Sequence[str]) -> None:
    rows = [headings, *([row[name] for name in headings] for row in map(_row, words))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _row(word: KnownWord) -> dict[str, str]:
    support = word.support
    clips = [str(support.clips)] if support else []
    clips += [f"{word.taught_examples} taught"] if word.taught_examples else []
    cells = (
        word.text if word.text.isprintable() else ascii(word.text),
        word.kind,
        "when asked" if word.needs_question else "always",
        " + ".join(clips) or _UNKNOWN,
        str(support.signers) if support and support.signers else _UNKNOWN,
        f"{support.right} of {support.tested}" if support and support.tested else _UNKNOWN,
        "" if word.meaning == Meaning.PLAIN else word.meaning.value,
    )
    return dict(zip(_HEADINGS, cells, strict=True))


def _summary(known: WordList, model: str) -> str:
    words = known.words
    if not known.is_recogniser:
        glosses = sum(word.kind == "gloss" for word in words)
        return f"{model} learned from sentences: {glosses} glosses, {len(words) - glosses} words."
    taught = sum(bool(word.taught_examples) for word in words)
    named = sum(not word.needs_question for word in words)
    summary = f"{model} knows {len(words)} signs, {taught} of them taught, "
    summary += f"and may name {named} without a question."
    if single := sum(w.support is not None and w.support.clips == 1 for w in words):
        summary += f" {single} rest on a single clip of one signer, and are found less often."
    if taught < len(words) and not any(word.support for word in words):
        summary += " Its card does not say how well each is supported."
    return summary


def _not_found(term: str, known: WordList, model: str) -> str:
    near = ", ".join(map(repr, known.near(term)))
    sentences = [f"{model} knows no {term!r}."]
    sentences += [f"Near it: {near}."] if near else []
    sentences += ["`sign-turntaking teach` adds a sign."] if known.is_recogniser else []
    return " ".join(sentences)
