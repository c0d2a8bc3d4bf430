"""What a sentence says to a menu. The menu does not sway the search: the text must hold it."""

from collections.abc import Sequence
from dataclasses import replace

from sign_translation.homonyms import key
from sign_translation.menu import Menu, plain_words
from sign_translation.reading import Doubt, Reading


def as_answer(reading: Reading, menu: Menu, negations: Sequence[str]) -> Reading:
    # A gloss may be spelled with several words, and a text does not show where it ends.
    by_word = Menu(
        {plain_words(" ".join(phrase)): option for phrase, option in menu.options.items()},
        frozenset(plain_words(" ".join(phrase)) for phrase in menu.elsewhere),
    )
    denials = {key(word) for word in negations}
    words = plain_words(reading.text)
    verdict = by_word.judge(words, denials)
    if not verdict.option:
        return reading.doubted(verdict.doubt)
    if _denials_in(reading, menu, denials):
        return reading.doubted(Doubt.NEGATED)
    return replace(reading, text=verdict.option, wording=by_word.wording(words))


def _denials_in(reading: Reading, menu: Menu, denials: set[str]) -> set[str]:
    """Negations among the glosses that the decoder left out of its sentence."""
    said = set(plain_words(reading.text))
    return denials.intersection(map(key, reading.glosses)) - said - menu.words
