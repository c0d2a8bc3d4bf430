"""Which options of a menu a recogniser may take for each other, or for a sign that it lacks."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from sign_translation.common.errors import InputError
from sign_translation.menu import Menu
from sign_translation.signs.reader import SignReader
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.words.translator import Translator

_NAMED = 3  # common signs, for each option


def check_menu(options: Sequence[str], settings: TranslationSettings) -> bool:
    """Prints what it finds. Says whether no option looks like another, or like a negation."""
    reader = Translator(settings).reader
    if not isinstance(reader, SignReader):
        raise InputError(f"{settings.translation_model}: learned from sentences, not single signs")
    menu, lexicon = Menu.of(options, reader.words, teachable=True), reader.lexicon
    alike = lexicon.look_alikes(menu.words)
    risks = [*_alike_options(menu, alike)]
    notes = []
    common = {reader.card.spelling(gloss).casefold() for gloss in reader.card.vocabulary}
    common |= {lexicon.entries[index].text.casefold() for index in lexicon.taught_indexes}
    for word in sorted(menu.words):
        outside = [other for other in alike[word] if other not in menu.words]
        if negations := [other for other in outside if other in lexicon.negations]:
            risks.append(f"{word!r} looks like the negation {_listed(negations)}; confirm it.")
        if others := [each for each in outside if each in common and each not in negations]:
            notes.append(f"{word!r} looks like {_listed(others[:_NAMED])}, which the menu lacks.")
        if not lexicon.is_well_known[lexicon.indexes[word]]:
            notes.append(f"{word!r} rests on one clip, so try it with your signers.")
    print("\n".join([*risks, *notes]) or "No option looks like another, or like a common sign.")
    return not risks


def _alike_options(menu: Menu, alike: dict[str, list[str]]) -> Iterator[str]:
    """Two phrases are alike if each of their signs is."""
    pairs = {
        (first, second): None
        for (one, first), (other, second) in combinations(menu.options.items(), 2)
        if first != second
        and len(one) == len(other)
        and all(a == b or b in alike[a] for a, b in zip(one, other, strict=True))
    }
    for first, second in pairs:
        yield f"{first!r} and {second!r} look alike; confirm them, or join them with '|'."


def _listed(words: Sequence[str]) -> str:
    return " and ".join(map(repr, words))
