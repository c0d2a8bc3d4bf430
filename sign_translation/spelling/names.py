"""Which of a list of names a row of letters spells, if any."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.menu import MAX_OPTION_LENGTH
from sign_translation.spelling.letters import Shares, Spelled

MAX_NAMES = 1000

# Unicode does not take these apart into a letter and an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_MISREAD, _MISREAD_ALIKE = 0.002, 0.04  # for any letter, and for one that is much like the hand
_ALIKE = ("aemnst", "hkruv", "dltxz", "ght", "mnpq", "ijy", "ceo")
_MISSED, _MISSED_DOUBLE = 0.002, 0.15  # that a letter of the name has left no trace
_STRANGER = 0.02  # the prior of the letters as read, beside 1 for each name on the list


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

    def chances(self, spelled: Spelled) -> Shares:
        """Each option's probability. What they lack of 1 is that of a name not on the list."""
        likelihoods = np.zeros(len(self.options))
        np.maximum.at(likelihoods, self._owners, self._likelihoods(spelled))
        as_read = np.prod(
            [max(s.presence * s.shares.max(), 1 - s.presence) for s in spelled.slots], initial=1.0
        )
        return likelihoods / (likelihoods.sum() + _STRANGER * as_read + 1e-300)

    def _likelihoods(self, spelled: Spelled) -> Shares:
        """Of each spelling, by the best way to line its letters up with the slots."""
        symbols = self._symbols  # (spellings, letters)
        missed = np.where(np.diff(symbols, prepend=-1) == 0, _MISSED_DOUBLE, _MISSED)
        # best[:, n]: the slots so far have given the first n letters.
        best = np.hstack([np.ones((len(symbols), 1)), missed.cumprod(1)])
        for slot in spelled.slots:
            shares = slot.shares + _MISREAD + slot.shares @ self._misread
            as_letter = best[:, :-1] * slot.presence * shares[symbols]
            best *= (1 - slot.presence) * (1 if slot.presence < 0.9 else 0.2)
            best[:, 1:] = np.maximum(best[:, 1:], as_letter)
            for letter in range(symbols.shape[1]):
                skipping = best[:, letter] * missed[:, letter]
                best[:, letter + 1] = np.maximum(best[:, letter + 1], skipping)
        return best[np.arange(len(best)), self._lengths]


def _misreadings(alphabet: str) -> Shares:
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
