"""A menu's rules, on evidence that is written out. Each sign is a mapping of words to chances."""

from functools import cache

import numpy as np
import pytest

from sign_translation.kinds import load_reader
from sign_translation.menu import Menu, Slots
from sign_translation.reading import Doubt
from sign_translation.signs.spotting import Spotting
from sign_turntaking.core.bundled import MODELS

STEPS = 4
VAGUE = {"table": 0.2, "clean": 0.2}


@cache
def asl():
    return load_reader(MODELS / "asl")


@pytest.fixture
def answer(monkeypatch):
    def read(options, *signs):
        lexicon = asl().lexicon
        table = np.zeros((len(signs), len(lexicon.entries)), np.float32)
        for row, sign in zip(table, signs, strict=True):
            row[:] = (1 - sum(sign.values())) / len(row)
            row[[lexicon.indexes[word] for word in sign]] = list(sign.values())
        monkeypatch.setattr(
            lexicon, "classify_among_all", lambda rows: table[rows[:, 0].astype(int)]
        )
        states = np.arange(len(signs))[:, None] * np.ones_like(lexicon.encoder.weight[0])
        spots = [range(STEPS * index, STEPS * (index + 1)) for index in range(len(signs))]
        windows = states.repeat(STEPS, 0)
        turn = Spotting(windows, np.ones(len(windows)), spots, states, np.arange(len(windows)))
        kind = Slots if isinstance(options, dict) else Menu
        reading = asl().interpret([turn], kind.of(options, asl().words, teachable=False))
        return reading.text if reading.understood else reading.doubt

    return read


def test_an_option_needs_little_evidence_alone_and_more_in_a_long_turn(answer):
    faint = {"doctor": 0.005} | VAGUE
    others = [{word: 0.9} for word in ("red", "blue", "book", "cat", "dog", "water", "milk", "eat")]
    menu = ["doctor", "coffee", "bus", "pain", "home"]
    assert answer(menu, faint) == "doctor"
    assert answer(menu, faint, *others) == Doubt.UNEXPECTED
    assert answer(menu, *others, {"doctor": 0.5}, *others) == "doctor"


def test_the_favour_decides_neither_between_options_nor_against_a_sure_sign(answer):
    assert answer(["mother", "father"], {"mother": 0.5, "father": 0.3}) != "mother"
    assert answer(["mother", "sister"], {"father": 0.95, "mother": 0.02}) != "mother"
    assert answer(["today|now", "bus"], {"today": 0.4, "now": 0.4}) == "today|now"
    assert answer(["mother", "sister"], {"mom": 0.6, "mother": 0.3}) == "mother"


@pytest.mark.parametrize("negation", ["not", "don't want", "cannot", "not yet"])
def test_a_negation_anywhere_undoes_the_answer(answer, negation):
    signs = [{negation: 0.4}, VAGUE, {"red": 0.9}, VAGUE, {"doctor": 0.9}]
    assert answer(["doctor"], *signs) == answer(["doctor"], *signs[::-1]) == Doubt.NEGATED
    assert answer(["doctor"], *signs[1:]) == "doctor"


def test_what_may_be_a_negation_puts_the_answer_in_doubt(answer):
    assert answer(["doctor"], {"not": 0.03} | VAGUE, {"doctor": 0.9}) == Doubt.UNSURE
    assert answer(["tomorrow"], {"tomorrow": 0.6, "not": 0.2}) == Doubt.UNSURE


def test_a_negation_that_is_taken_for_the_option_beside_it_gives_no_answer(answer):
    tomorrow = {"tomorrow": 0.99, "not": 0.004}
    assert answer(["today", "tomorrow"], tomorrow) == "tomorrow"
    assert answer(["today", "tomorrow"], tomorrow, tomorrow) == Doubt.UNSURE


def test_a_negation_alone_takes_back_whatever_slots_were_touched(answer):
    assert answer({"who": ["doctor"], "day": ["today"]}, {"no": 0.9}) == Doubt.NEGATED
