"""What every speller finds in an utterance: a row of places at which a letter may stand."""

import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

LETTERS = "abcdefghijklmnopqrstuvwxyz"  # of the bundled spellers
DIGITS = "0123456789"

# Unicode does not take these apart into a letter and an accent.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"}
_DELIBERATE_HOLDS_S = {2: 0.7, 3: 0.25}  # so many holds, each so long

Probabilities = NDArray[np.float64]


def lower_case(text: str) -> str:
    """With each accented letter as one character, however it was typed."""
    return unicodedata.normalize("NFC", text).replace("İ", "i").lower()


def without_accent(letter: str) -> str:
    """That may be two letters, as for æ and ß."""
    parts = unicodedata.normalize("NFKD", _PLAIN.get(letter, letter).casefold())
    return "".join(filter(str.isalnum, parts))


@dataclass(frozen=True, eq=False)
class Slot:
    start: float
    end: float
    probabilities: Probabilities  # of each symbol of the alphabet, if there is one here
    presence: float  # the probability that there is

    @property
    def is_present(self) -> bool:
        return self.presence > 0.5

    @property
    def confidence(self) -> float:
        """The probability of its likeliest symbol or, if it is not present, that there is none."""
        if self.is_present:
            return self.presence * float(self.probabilities.max())
        return 1 - self.presence


@dataclass(frozen=True, eq=False)
class Spelled:
    alphabet: str
    slots: list[Slot]
    explained: float  # the share of the time with a raised hand that went into letters
    may_be_a_sign: bool = False  # many signs have the shape of a letter or a digit
    is_two_handed: bool = False

    @property
    def is_deliberate(self) -> bool:
        """Whether more shapes are held, and for longer, than in a sign."""
        holds_s = [slot.end - slot.start for slot in self.present]
        return any(
            sum(hold_s >= least_s for hold_s in holds_s) >= count
            for count, least_s in _DELIBERATE_HOLDS_S.items()
        )

    @property
    def present(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.is_present]

    @property
    def text(self) -> str:
        return "".join(self.alphabet[int(slot.probabilities.argmax())] for slot in self.present)
