"""What a sentence says to a menu. The menu does not sway the search: the text must hold it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from sign_translation.homonyms import key
from sign_translation.menu import Menu, Phrase
from sign_translation.reading import Doubt, Reading


def as_answer(reading: Reading, menu: Menu, negations: Sequence[str]) -> Reading:
    # A gloss may be spelled with several words, and a text does not show where it ends.
    by_word = Menu({_words(" ".join(phrase)): option for phrase, option in menu.options.items()})
    denials = {key(word) for word in negations}
    verdict = by_word.judge(_words(reading.text), denials)
    if not verdict.option:
        return reading.doubted(verdict.doubt)
    if _denials_in(reading, menu, denials):
        return reading.doubted(Doubt.NEGATED)
    return replace(reading, text=verdict.option)


def _denials_in(reading: Reading, menu: Menu, denials: set[str]) -> set[str]:
    """Negations among the glosses that the decoder left out of its sentence."""
    return denials.intersection(map(key, reading.glosses)) - set(_words(reading.text)) - menu.words


def _words(text: str) -> Phrase:
    return tuple(word for word, _ in groupby(key(text).split()))
