"""The card of a model that reads fingerspelling, and its alphabets. This loads no network."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from sign_translation.common.cards import CARD, Card, read_card_values
from sign_translation.spelling.drawn import Movement
from sign_translation.spelling.letters import DIGITS, LETTERS, lower_case

# What a card means that does not state its own.
ASL_DRAWN: dict[str, Movement] = {"j": "hook", "z": "zigzag"}
ASL_LOOK_ALIKES = ("aemnst", "hkruv", "dltxz", "ght", "mnpq", "ijy", "ceo")


def _each_once(text: str) -> str:
    symbols = lower_case(text)
    if not symbols or len(set(symbols)) < len(symbols) or any(map(str.isspace, symbols)):
        raise ValueError(f"write each symbol once, with nothing between them, not {text!r}")
    return symbols


Symbols = Annotated[str, AfterValidator(_each_once)]


class SpellingCard(Card):
    kind: Literal["spelling"] = "spelling"
    alphabets: tuple[Symbols, ...] = Field(
        min_length=1, description="The letters, and the digits if it has them. Each is read apart."
    )
    drawn: dict[Symbols, Movement] = Field(
        ASL_DRAWN, description="The letters that a finger draws, each with its movement."
    )
    look_alikes: tuple[Symbols, ...] = Field(
        ASL_LOOK_ALIKES, description="Groups of letters that are mistaken for each other."
    )
    width: int = Field(ge=1, le=4096)

    @property
    def classes(self) -> int:
        return sum(len(alphabet) + 1 for alphabet in self.alphabets)

    def columns(self, alphabet: str) -> slice:
        """Of the network's output: the alphabet's symbols, and then any other shape."""
        earlier = self.alphabets[: self.alphabets.index(alphabet)]
        start = sum(len(each) + 1 for each in earlier)
        return slice(start, start + len(alphabet) + 1)


class Alphabets(NamedTuple):
    """What a speller reads, in lower case. Either is empty if it reads none."""

    letters: str
    digits: str

    @classmethod
    def of_card(cls, card: SpellingCard) -> "Alphabets":
        letters = next((each for each in card.alphabets if each != DIGITS), "")
        return cls(letters, DIGITS if DIGITS in card.alphabets else "")

    @classmethod
    def of_glosses(cls, glosses: Sequence[str]) -> "Alphabets":
        """Of a model that learned characters. A few among its words, such as I, are no alphabet."""
        symbols = {lower_case(gloss) for gloss in glosses}
        letters = letters_among(symbols)
        is_alphabet = set(LETTERS) <= symbols or all(len(symbol) == 1 for symbol in symbols)
        return cls(letters if is_alphabet else "", DIGITS if set(DIGITS) <= symbols else "")


def letters_among(labels: Collection[str]) -> str:
    return "".join(sorted({label for label in labels if len(label) == 1 and label.isalpha()}))


def read_alphabets(folder: Path) -> Alphabets:
    """From the card of a speller of either kind."""
    values = read_card_values(folder)
    if values.get("kind") == "translation":
        return Alphabets.of_glosses(values.get("vocabulary", ()))
    return Alphabets.of_card(SpellingCard.parse(values, folder / CARD))
