import pytest

from sign_translation.common.errors import InputError
from sign_translation.kinds import read_translation_card
from sign_translation.menu import MAX_OPTIONS, Menu, Slots
from sign_translation.reading import Doubt, Reading, fill_slots
from sign_translation.sentences.answering import as_answer
from sign_translation.signs.vocabulary import nameable_words
from sign_turntaking.core.bundled import MODELS

KNOWN = ["toilet", "bathroom", "doctor", "thank you", "you", "not", "understand", "no", "please"]
KNOWN += ["last year", "last", "year", "Universität"]
NEGATIONS = ["not", "no", "not yet"]


def menu(*options):
    return Menu.of(options, KNOWN, teachable=True)


@pytest.mark.parametrize(
    ("signed", "option", "doubt"),
    [
        ("bathroom", "Toilet | bathroom", Doubt.NONE),
        ("toilet,bathroom,please", "Toilet | bathroom", Doubt.NONE),
        ("not,understand", "not understand", Doubt.NONE),
        ("understand", "UNDERSTAND", Doubt.NONE),
        ("last,year", "last year", Doubt.NONE),
        ("last year", "last year", Doubt.NONE),
        ("thank you", "", Doubt.UNEXPECTED),
        ("not", "", Doubt.UNEXPECTED),
        ("toilet,you", "", Doubt.UNEXPECTED),
        ("toilet,no", "", Doubt.NEGATED),
        ("not yet,please,toilet", "", Doubt.NEGATED),
    ],
)
def test_one_option_answers_unless_it_is_negated(signed, option, doubt):
    options = menu("Toilet | bathroom", "UNDERSTAND", "not understand", "you", "last year")
    assert options.judge(tuple(signed.split(",")), NEGATIONS) == (option, doubt)


@pytest.mark.parametrize(
    "option", ["UNIVERSITÄT", "universitaet", "Universita\u0308t", "thank_you!"]
)
def test_an_option_is_taken_as_people_type_it(option):
    assert list(menu(option).options.values()) == [option]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["docter"], "does not know 'docter'; did you mean 'doctor'.*teach"),
        (["thank you zebra"], "does not know 'zebra'"),
        ([], "1 to 100 options"),
        (["you"] * (MAX_OPTIONS + 1), "1 to 100 options"),
        ([" "], "is empty"),
        (["toilet|"], "empty part"),
        (["Doctor", "toilet|doctor"], "both signed 'doctor'"),
        (["you " * 7], "at most 6 words"),
        (["x" * 10**6], "at most 200 characters"),
    ],
)
def test_a_menu_that_cannot_be_read_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        menu(*options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "1 to 8 slots"),
        ({" ": ["you"]}, "needs a name"),
        ({"who": ["you"], "wish": []}, "slot 'wish': .* and an option"),
        ({"who": ["docter"]}, "did you mean 'doctor'"),
        ({"who": ["doctor"], "wish": ["toilet|doctor"]}, "both signed 'doctor'"),
        ({"who": ["nurse"], "wish": ["nurse"]}, "'nurse' is given twice"),
    ],
)
def test_slots_that_cannot_be_read_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Slots.of(options, KNOWN, teachable=True, optional=["nurse"])


def test_an_optional_option_keeps_the_signs_that_it_has():
    options = ["toilet|loo", "nurse", "you " * 7]
    found = Menu.of(options, KNOWN, teachable=True, optional=options)
    assert found.options == {("toilet",): "toilet|loo"}


def test_a_turn_fills_the_slots_that_it_answers_unless_it_negates_one():
    def filled(doubt):
        reading = fill_slots({"who": Reading((), "you", 0.9, True), "day": Reading(doubt=doubt)})
        return reading.understood, [slot.option for slot in reading.slots]

    assert filled(Doubt.UNEXPECTED) == (True, ["you", ""])
    assert filled(Doubt.NEGATED) == (False, ["", ""])


def test_a_sentence_answers_only_with_an_option_in_its_text():
    def answer(text, glosses=(), *, understood=True):
        reading = Reading(glosses, text, 0.9, understood)
        reading = as_answer(reading, menu("Doctor", "thank you"), NEGATIONS)
        return reading.text, reading.doubt

    assert answer("the doctor , please .") == ("Doctor", Doubt.NONE)
    assert answer("thank you") == ("thank you", Doubt.NONE)
    assert answer("the doctor", understood=False) == ("Doctor", Doubt.UNSURE)
    assert answer("not the doctor") == ("not the doctor", Doubt.NEGATED)
    assert answer("the doctor", ("NOT", "DOCTOR")) == ("the doctor", Doubt.NEGATED)
    assert answer("the toilet") == ("the toilet", Doubt.UNEXPECTED)


def test_the_vocabulary_chooses_what_may_be_named():
    asl, dgs = (read_translation_card(MODELS / name) for name in ("asl", "dgs"))
    assert {"appointment", "nurse", "pain", "today", "not"} <= set(nameable_words(asl, "all"))
    assert len(nameable_words(asl, "Core, nurse")) == len(asl.vocabulary) + 1
    assert nameable_words(asl, "ALL, thank you,", ["Kiosk"]) == ["all", "Kiosk", "thank you"]
    assert len(nameable_words(dgs, "all")) == 30  # its distractors are ASL
    with pytest.raises(InputError, match="did you mean 'nurse'"):
        nameable_words(asl, "nurce")


def test_a_stray_word_of_a_longer_option_gives_no_answer():
    menu = Menu.of(["week", "last week"], ["last", "week"], teachable=False)
    assert menu.judge(("last", "week"), ()).option == "last week"
    assert menu.judge(("red", "week"), ()).option == "week"
    for words in (("week", "last"), ("last", "red", "week")):
        assert menu.judge(words, ()).doubt == Doubt.UNEXPECTED


def test_the_words_of_another_slots_option_neither_answer_nor_negate():
    options = {"who": ["doctor"], "what": ["no pain", "animal doctor"]}
    who = Slots.of(options, ["doctor", "no", "pain", "animal"], teachable=False).menus["who"]
    assert who.judge(("doctor", "no", "pain"), ["no"]).option == "doctor"
    assert who.judge(("animal", "doctor"), ["no"]).doubt == Doubt.UNEXPECTED
