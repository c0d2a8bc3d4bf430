import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.spelling.letters import LETTERS, Slot, Spelled
from sign_translation.spelling.names import Names
from sign_translation.spelling.speller import interpret

NAMES = ["Müller", "Zoë O'Neil", "Robert|Bob", "Anna", "Strauß", "Jon", "Jan"]


def answer(text, names=NAMES):
    probabilities = 0.97 * np.eye(len(LETTERS))
    slots = [Slot(n, n + 1, probabilities[LETTERS.index(c)], 0.99) for n, c in enumerate(text)]
    reading = interpret(Spelled(LETTERS, slots, 1.0), Names(names, LETTERS))
    return reading.text if reading.understood else None


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("mueller", "Müller"),
        ("muller", "Müller"),
        ("zoeoneil", "Zoë O'Neil"),
        ("bob", "Robert|Bob"),
        ("strauss", "Strauß"),
        ("ana", "Anna"),
        ("anne", None),
        ("jin", None),
        ("peter", None),
    ],
)
def test_accents_case_and_small_misreadings_do_not_matter(text, name):
    assert answer(text) == name


def test_several_unclear_letters_count_less_than_one_that_is_clearly_another():
    def hand(**probabilities):
        return Slot(0, 1, np.array([probabilities.get(letter, 0.0) for letter in LETTERS]), 0.99)

    unclear = [hand(n=0.8, m=0.15), hand(a=0.97), hand(u=0.8, r=0.15), hand(v=0.8, k=0.15)]
    reading = interpret(Spelled(LETTERS, unclear, 1.0), Names(["Mark", "Anna"], LETTERS))
    assert (reading.text, reading.understood) == ("Mark", True)
    assert answer("mary", ["Mark", "Anna"]) is None


@pytest.mark.parametrize(
    ("names", "cause"), [(["a"] * 1001, "at most 1000"), (["Иван"], "cannot be spelled")]
)
def test_a_list_that_cannot_be_asked_is_refused(names, cause):
    with pytest.raises(InputError, match=cause):
        Names(names, LETTERS)
