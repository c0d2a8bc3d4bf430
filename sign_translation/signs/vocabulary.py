"""Which of a recogniser's signs may be named when there is no question."""

from collections.abc import Iterable
from typing import NamedTuple

from sign_translation.common.errors import InputError
from sign_translation.homonyms import key
from sign_translation.menu import unknown_word
from sign_translation.signs.card import SignCard

ALL, CORE = "all", "core"


class Vocabulary(NamedTuple):
    """Glosses of the model's own signs. A taught sign may always be named."""

    nameable: frozenset[str]
    favoured: frozenset[str]  # the others need more evidence


def choose_vocabulary(card: SignCard, setting: str, taught: Iterable[str] = ()) -> Vocabulary:
    """`setting` is `all`, or words with commas between them, of which one may be `core`."""
    words = [word.strip() for word in setting.split(",") if word.strip()]
    if not words:
        raise InputError(f"vocabulary: give {ALL}, {CORE}, or words with commas between them")
    if [key(word) for word in words] == [ALL]:
        return Vocabulary(frozenset(card.signs) - card.barely_known, frozenset(card.vocabulary))
    glosses: dict[str, list[str]] = {key(word): [] for word in taught}
    glosses |= {key(card.spelling(gloss)): [gloss] for gloss in card.signs}
    glosses[CORE] = [*card.vocabulary, *glosses.get(CORE, [])]
    for word in words:
        if key(word) not in glosses:
            raise InputError(f"vocabulary: {unknown_word(word, list(glosses), teachable=True)}")
    chosen = frozenset(gloss for word in words for gloss in glosses[key(word)])
    return Vocabulary(chosen, chosen)


def nameable_words(card: SignCard, setting: str, taught: Iterable[str] = ()) -> list[str]:
    """The words that the parameter `vocabulary` lets a recogniser name, with the taught ones."""
    taught = list(taught)
    own = map(card.spelling, choose_vocabulary(card, setting, taught).nameable)
    return sorted({key(word): word for word in [*own, *taught]}.values(), key=key)
