"""`words`: what a model knows, as a table."""

import logging
from collections.abc import Sequence

from sign_translation.meanings import Meaning
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.teaching.word_list import KnownWord, WordList

_HEADINGS = ("word", "kind", "named", "clips", "signers", "test clips right", "means")
_SENTENCE_HEADINGS = ("word", "kind", "means")
_UNKNOWN = "-"

_log = logging.getLogger(__name__)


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
    if taught < len(words) and not any(word.support for word in words):
        summary += " Its card does not say how well each is supported."
    return summary


def _not_found(term: str, known: WordList, model: str) -> str:
    near = ", ".join(map(repr, known.near(term)))
    sentences = [f"{model} knows no {term!r}."]
    sentences += [f"Near it: {near}."] if near else []
    sentences += ["`sign-turntaking teach` adds a sign."] if known.is_recogniser else []
    return " ".join(sentences)
