"""Which of a list of names a row of letters spells, if any."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.menu import MAX_OPTION_LENGTH
from sign_translation.spelling.letters import Probabilities, Spelled

MAX_NAMES = 1000

# Unicode does not take these apart into a letter and an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_MISREAD, _MISREAD_ALIKE = 0.0005, 0.015  # for any letter, and for one that is much like the hand
_ALIKE = ("aemnst", "hkruv", "dltxz", "ght", "mnpq", "ijy", "ceo")
_MISSED, _MISSED_DOUBLE = 0.002, 0.15  # that a letter of the name has left no trace
_CLEAR_HOLD = 0.1  # a list makes it no likelier that a clear hold was not meant
_HELD_TWICE = 0.03  # that one letter has made two holds
_NO_SYMBOL = 0.1  # that a hand is held in no letter's shape, as while its owner thinks
# Priors beside 1 for a name on the list: of one that differs from it in a certain place, and of the
# letters as they were read.
_NEAR_NAME, _ANY_NAME = 0.004, 0.0005


class Names:
    """Accents, letter case, spaces and punctuation do not count. "Robert|Bob" is one name."""

    def __init__(self, options: Sequence[str], alphabet: str) -> None:
        if len(options) > MAX_NAMES:
            raise InputError(
                f"a spelled answer has at most {MAX_NAMES} options, not {len(options)}"
            )
        self._misread = _misreadings(alphabet)
        self.options = list(dict.fromkeys(options))
        ways = [
            (index, spelling)
            for index, option in enumerate(self.options)
            for spelling in _spellings(option, alphabet)
        ]
        self._ways = ways
        self._owners = np.array([index for index, _ in ways])
        self._lengths = np.array([len(spelling) for _, spelling in ways])
        self._symbols = np.zeros((len(ways), self._lengths.max()), np.intp)
        for row, (_, spelling) in zip(self._symbols, ways, strict=True):
            row[: len(spelling)] = [alphabet.index(letter) for letter in spelling]

    def spelled_as(self, letters: str) -> str | None:
        """The option that has just those letters, unless several have."""
        owners = {index for index, spelling in self._ways if spelling == letters}
        return self.options[owners.pop()] if len(owners) == 1 else None

    def probabilities(self, spelled: Spelled) -> Probabilities:
        """Each option's probability. What they lack of 1 is that of a name not on the list.

        Such a name may be any row of letters. Most often it is close to a listed one, as Anne is
        to Anna. So several unclear letters count less against a name than one clearly wrong letter.
        """
        exact = self._likelihoods(spelled, 0.0)
        with_near_names = self._likelihoods(spelled, _NEAR_NAME)
        freely = np.prod(
            [max(s.presence * s.probabilities.max(), 1 - s.presence) for s in spelled.slots]
        )
        return exact / (with_near_names.sum() + _ANY_NAME * freely + 1e-300)

    def _likelihoods(self, spelled: Spelled, edit: float) -> Probabilities:
        """Of each option, summed over all ways to line its letters up with the slots.

        `edit` is the prior with which a letter is replaced, left out or put in.
        """
        symbols = self._symbols  # (spellings, letters)
        missed = np.where(np.diff(symbols, prepend=-1) == 0, _MISSED_DOUBLE, _MISSED) + edit
        # forward[:, n]: the slots so far have given the first n letters.
        forward = np.hstack([np.ones((len(symbols), 1)), missed.cumprod(1)])
        for slot in spelled.slots:
            fits = (slot.probabilities + slot.probabilities @ self._misread + _MISREAD)[
                symbols
            ]  # (spellings, letters)
            as_next_letter = forward[:, :-1] * slot.presence * (fits + edit)
            as_same_letter = forward[:, 1:] * slot.presence * fits * _HELD_TWICE
            as_no_letter = _NO_SYMBOL * max(1 - slot.probabilities.sum(), 0)
            absence = (1 - slot.presence) * (1 if slot.presence < 0.9 else _CLEAR_HOLD)
            forward *= absence + slot.presence * (as_no_letter + edit)
            forward[:, 1:] += as_same_letter
            # Letters are missed only right after a found one, so that no way is counted twice.
            for letter in range(1, symbols.shape[1]):
                as_next_letter[:, letter] += as_next_letter[:, letter - 1] * missed[:, letter]
            forward[:, 1:] += as_next_letter
        likelihoods = np.zeros(len(self.options))
        np.maximum.at(likelihoods, self._owners, forward[np.arange(len(forward)), self._lengths])
        return likelihoods


def _misreadings(alphabet: str) -> Probabilities:
    """(symbols, symbols): how likely the one is to be read where the other is meant."""
    is_alike = [
        [read != meant and any({read, meant} <= set(g) for g in _ALIKE) for meant in alphabet]
        for read in alphabet
    ]
    return _MISREAD_ALIKE * np.array(is_alike)


def _spellings(option: str, alphabet: str) -> set[str]:
    if len(option) > MAX_OPTION_LENGTH:
        raise InputError(f"{option!r:.60}: an option has at most {MAX_OPTION_LENGTH} characters")
    spellings = set()
    for way in unicodedata.normalize("NFC", option).casefold().split("|"):
        for variant in (way, way.translate(_UMLAUTS)):
            parts = unicodedata.normalize("NFKD", variant.translate(_PLAIN))
            plain = "".join(filter(str.isalnum, parts))
            if not plain or set(plain) - set(alphabet):
                span = f"{alphabet[0]} to {alphabet[-1]}"
                raise InputError(f"the option {option!r} cannot be spelled with {span}")
            spellings.add(plain)
    return spellings
