"""Which of a list of names a row of letters spells, or a typed text. This loads no network."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.menu import MAX_OPTION_LENGTH, wordings
from sign_translation.spelling.card import ASL_LOOK_ALIKES
from sign_translation.spelling.letters import (
    DIGITS,
    Probabilities,
    Spelled,
    lower_case,
    without_accent,
)

MAX_NAMES = 1000

_DOTLESS_I = "\u0131"
_UMLAUTS = {"ä": "ae", "ö": "oe", "ü": "ue"}

_MISREAD, _MISREAD_ALIKE = 0.0005, 0.015  # for any letter, and for one that is much like the hand
_MISSED, _MISSED_DOUBLE = 0.002, 0.15  # that a letter of the name has left no trace
_CLEAR_HOLD = 0.1  # a list makes it no likelier that a clear hold was not meant
_HELD_TWICE = 0.03  # that one letter has made two holds
_NO_SYMBOL = 0.1  # that a hand is held in no letter's shape, as while its owner thinks
# Priors beside 1 for a name on the list: of one that differs from it in a certain place, and of the
# letters as they were read.
_NEAR_NAME_PRIOR, _ANY_NAME_PRIOR = 0.004, 0.0005


class _Claim(NamedTuple):
    """An option's claim to a spelling. The least wins."""

    is_inexact: bool  # an accent was dropped, or an umlaut spelled out
    is_one_of_several: bool  # as Bob is in "Robert|Bob"


_Claims = dict[str, dict[int, _Claim]]  # for each spelling, by the index of the option


class Names:
    """Letter case, spaces and punctuation do not count, nor do accents that the alphabet lacks.
    "Robert|Bob" is one name. Where two are spelled alike, the exact one wins.

    It raises an `InputError` for a list that cannot be asked.
    """

    def __init__(
        self, options: Sequence[str], alphabet: str, look_alikes: Sequence[str] = ASL_LOOK_ALIKES
    ) -> None:
        if len(options) > MAX_NAMES:
            raise InputError(
                f"a spelled answer has at most {MAX_NAMES} options, not {len(options)}"
            )
        self.options, self._alphabet = list(dict.fromkeys(options)), alphabet
        self._confusions = _confusions(alphabet, look_alikes)
        as_written, as_spelled = _claims(self.options, alphabet)
        self._written, self._spelled = _winners(as_written), _winners(as_spelled)
        self._refuse_twins(as_spelled)
        ways = [(index, way) for way, owners in self._spelled.items() for index in owners]
        self._ways = [spelling for _, spelling in ways]
        self._owners = np.array([index for index, _ in ways])
        self._lengths = np.array([len(spelling) for _, spelling in ways])
        self._symbols = np.zeros((len(ways), self._lengths.max()), np.intp)
        for row, (_, spelling) in zip(self._symbols, ways, strict=True):
            row[: len(spelling)] = [alphabet.index(letter) for letter in spelling]

    def spelled_as(self, text: str) -> str | None:
        """The option that has just those letters, unless several have."""
        written = _written(text, self._alphabet)
        spellings = _spellings(written, self._alphabet)
        owners = self._written.get(written) or {
            index for spelling in spellings for index in self._spelled.get(spelling, ())
        }
        return self.options[min(owners)] if len(owners) == 1 else None

    def likeliest_wording(self, option: str, spelled: Spelled) -> str:
        """Of "Robert|Bob", the one that was spelled."""
        if len(wordings(option)) == 1:
            return option.strip()
        own = np.flatnonzero(self._owners == self.options.index(option))
        likeliest = own[self._of_spellings(spelled, 0.0)[own].argmax()]
        return wording_spelled_as(option, self._ways[likeliest], self._alphabet)

    def _refuse_twins(self, claims: _Claims) -> None:
        """Each option needs a spelling of its own. One that only loses to a more exact one, as José
        does to Jose, may instead be the only one that is written so."""
        spelled, written = _sole_owners(self._spelled), _sole_owners(self._written)
        tied = {index for owners in self._spelled.values() if len(owners) > 1 for index in owners}
        for index, option in enumerate(self.options):
            if index not in spelled and (index in tied or index not in written):
                rivals = {other for own in claims.values() if index in own for other in own}
                both = f"{option!r} and {self.options[min(rivals - {index})]!r}"
                raise InputError(f"the options {both} are spelled alike; make them differ")

    def probabilities(self, spelled: Spelled) -> Probabilities:
        """Each option's probability. What they lack of 1 is that of a name not on the list.

        Such a name may be any row of letters. Most often it is close to a listed one, as Anne is
        to Anna. So several unclear letters count less against a name than one clearly wrong letter.
        """
        exact = self._likelihoods(spelled, 0.0)
        with_near_names = self._likelihoods(spelled, _NEAR_NAME_PRIOR)
        as_read = np.prod([slot.confidence for slot in spelled.slots])
        return exact / (with_near_names.sum() + _ANY_NAME_PRIOR * as_read + 1e-300)

    def _likelihoods(self, spelled: Spelled, edit: float) -> Probabilities:
        """Of each option, which is that of its likeliest spelling."""
        likelihoods = np.zeros(len(self.options))
        np.maximum.at(likelihoods, self._owners, self._of_spellings(spelled, edit))
        return likelihoods

    def _of_spellings(self, spelled: Spelled, edit: float) -> Probabilities:
        """Each one's likelihood, summed over all ways to line its letters up with the slots.

        `edit` is the prior with which a letter is replaced, left out or put in.
        """
        symbols = self._symbols  # (spellings, letters)
        missed = np.where(np.diff(symbols, prepend=-1) == 0, _MISSED_DOUBLE, _MISSED) + edit
        # forward[:, n]: the slots so far have given the first n letters.
        forward = np.hstack([np.ones((len(symbols), 1)), missed.cumprod(1)])
        for slot in spelled.slots:
            letters = slot.probabilities + slot.probabilities @ self._confusions + _MISREAD
            emissions = letters[symbols]  # (spellings, letters)
            as_next_letter = forward[:, :-1] * slot.presence * (emissions + edit)
            as_same_letter = forward[:, 1:] * slot.presence * emissions * _HELD_TWICE
            as_no_letter = _NO_SYMBOL * max(1 - slot.probabilities.sum(), 0)
            absence = (1 - slot.presence) * (1 if slot.presence < 0.9 else _CLEAR_HOLD)
            forward *= absence + slot.presence * (as_no_letter + edit)
            forward[:, 1:] += as_same_letter
            # Letters are missed only right after a found one, so that no way is counted twice.
            for letter in range(1, symbols.shape[1]):
                as_next_letter[:, letter] += as_next_letter[:, letter - 1] * missed[:, letter]
            forward[:, 1:] += as_next_letter
        return forward[np.arange(len(forward)), self._lengths]


def typed_answer(text: str, options: Sequence[str], alphabet: str) -> str | None:
    """The option that was typed or, with no options, the text in lower case. Else it is None.

    No near miss is mended, as a misread letter would be.
    """
    if not options:
        letters = _lower_case(text, alphabet)
        return letters if letters and set(letters) <= set(alphabet) else None
    if alphabet == DIGITS and not text.isdecimal():  # 1.5 is not 15
        return text if text in options else None
    return Names(options, alphabet).spelled_as(text)


def wording_spelled_as(option: str, text: str, alphabet: str) -> str:
    """The option's wording that has those letters. An exact one wins."""
    written = _written(text, alphabet)
    spellings = set(_spellings(written, alphabet))

    def distance(wording: str) -> tuple[bool, bool]:
        own = _written(wording, alphabet)
        return own != written, spellings.isdisjoint(_spellings(own, alphabet))

    return min(wordings(option), key=distance)


def _confusions(alphabet: str, look_alikes: Sequence[str]) -> Probabilities:
    """(symbols, symbols): how likely the one is to be read where the other is meant."""
    is_alike = np.zeros((len(alphabet), len(alphabet)))
    for group in look_alikes:
        members = np.flatnonzero([symbol in group for symbol in alphabet])
        is_alike[np.ix_(members, members)] = 1
    np.fill_diagonal(is_alike, 0)
    return _MISREAD_ALIKE * is_alike


def _claims(options: Sequence[str], alphabet: str) -> tuple[_Claims, _Claims]:
    """To the names as they are written, and as they are spelled with the alphabet."""
    as_written: _Claims = defaultdict(dict)
    as_spelled: _Claims = defaultdict(dict)
    for index, option in enumerate(options):
        if len(option) > MAX_OPTION_LENGTH:
            limit = f"an option has at most {MAX_OPTION_LENGTH} characters"
            raise InputError(f"{option!r:.60}: {limit}")
        names = {_written(name, alphabet) for name in option.split("|")}
        for name in sorted(names):
            as_written[name][index] = _Claim(False, len(names) > 1)
            for spelling in _spellings(name, alphabet):
                _check_spelling(option, spelling, alphabet)
                as_spelled[spelling][index] = _Claim(spelling not in names, len(names) > 1)
    return as_written, as_spelled


def _check_spelling(option: str, spelling: str, alphabet: str) -> None:
    refusal = f"the option {option!r} cannot be spelled with {alphabet[0]} to {alphabet[-1]}"
    if not spelling:
        raise InputError(f"{refusal}: it is empty, or has an empty part")
    if lacking := sorted(set(spelling) - set(alphabet)):
        raise InputError(f"{refusal}: the speller has no {', '.join(lacking)}")


def _winners(claims: _Claims) -> dict[str, set[int]]:
    best = {spelling: min(own.values()) for spelling, own in claims.items()}
    return {
        spelling: {index for index, claim in own.items() if claim == best[spelling]}
        for spelling, own in claims.items()
    }


def _sole_owners(winners: dict[str, set[int]]) -> set[int]:
    return {min(owners) for owners in winners.values() if len(owners) == 1}


def _lower_case(text: str, alphabet: str) -> str:
    """An alphabet with a dotless i, such as the Turkish, writes that one's capital as I."""
    composed = unicodedata.normalize("NFC", text)
    return lower_case(composed.replace("I", _DOTLESS_I) if _DOTLESS_I in alphabet else composed)


def _written(name: str, alphabet: str) -> str:
    characters = _lower_case(name, alphabet)
    return "".join(each for each in characters if each.isalnum() or each in alphabet)


def _spellings(written: str, alphabet: str) -> list[str]:
    """A letter that the alphabet lacks loses its accent, and an umlaut may be spelled out."""
    return [
        "".join(
            each if each in alphabet else without_accent(table.get(each, each)) for each in written
        )
        for table in ({}, _UMLAUTS)
    ]
