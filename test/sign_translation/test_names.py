# ruff: noqa: RUF001
import sys

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.spelling.letters import DIGITS, LETTERS, Slot, Spelled
from sign_translation.spelling.names import Names, typed_answer
from sign_translation.spelling.speller import interpret
from test.support.processes import output_of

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
    ("names", "cause"),
    [
        (["a"] * 1001, "at most 1000"),
        (["Иван"], "cannot be spelled"),
        (["Anna", "Bob", "ANNA"], "'Anna' and 'ANNA' are spelled alike"),
        (["José", "Josè"], "'José' and 'Josè'"),
        (["Mary Ann", "Maryann"], "'Mary Ann' and 'Maryann'"),
        (["Bob", "Rob", "Bob|Rob"], r"'Bob\|Rob' and 'Bob'"),
    ],
)
def test_a_list_that_cannot_be_asked_is_refused(names, cause):
    with pytest.raises(InputError, match=cause):
        Names(names, LETTERS)


NEAR_TWINS = ["José", "Jose", "Müller", "Mueller", "Robert|Bob", "Bob", "Alex|Al", "Alan|Al"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("jose", "Jose"),
        ("mueller", "Mueller"),
        ("muller", "Müller"),
        ("bob", "Bob"),
        ("robert", "Robert|Bob"),
        ("alan", "Alan|Al"),
        ("al", None),
    ],
)
def test_an_exact_spelling_wins_by_hand_and_by_typing(text, name):
    for names in (NEAR_TWINS, NEAR_TWINS[::-1]):
        assert answer(text, names) == name
        assert typed_answer(text.upper(), names, LETTERS) == name


@pytest.mark.parametrize(
    ("text", "names", "alphabet", "name"),
    [
        ("JOSÉ", NEAR_TWINS, LETTERS, "José"),
        ("Jose\u0301", NEAR_TWINS, LETTERS, "José"),
        ("Zoë", ["Zoe"], LETTERS, "Zoe"),
        ("PEÑA", ["Pena", "Peña"], LETTERS + "ñ", "Peña"),
        ("PENA", ["Peña"], LETTERS + "ñ", None),
        ("IŞIK", ["Işık", "İlk"], LETTERS + "şı", "Işık"),
        ("ΝΙΚΟΣ", ["Νίκος"], "ικνοσ", "Νίκος"),
        ("ЯША", [], "ашя", "яша"),
        ("YASHA", [], "ашя", None),
        ("1.5", ["15"], DIGITS, None),
    ],
)
def test_a_typed_answer_follows_the_alphabet(text, names, alphabet, name):
    assert typed_answer(text, names, alphabet) == name


def test_alphabets_and_names_need_no_torch():
    program = """
import sys
from sign_translation.spelling import card, names
from sign_turntaking.core.bundled import find_model
letters, digits = card.read_alphabets(find_model("dgs_letters"))
print(names.typed_answer("ANNA", ["Anna"], letters), repr(digits), "torch" in sys.modules)
"""
    assert output_of([sys.executable, "-c", program]) == "Anna '' False\n"
