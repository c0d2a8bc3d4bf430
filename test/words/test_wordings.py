"""Which of an option's wordings was given, and slots that nothing waits for."""

from dataclasses import replace

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt, Reading
from sign_turntaking.core.events import Label, Question, QuestionKind, SlotMenu
from sign_turntaking.core.question_kinds import KINDS, check_parts
from test.support import puppet
from test.support.spelled import hands_of, spelled
from test.words.test_commands import read
from test.words.test_questions import choice, turn

NAMES = Question(QuestionKind.SPELLING, ("Robert | Bob", "Jose|José|Pepe", "Müller"))
WISH, WHO = SlotMenu("wish", ("aid|Help", "nurse")), SlotMenu("who", ("student",), optional=True)
SLOTS = Question(QuestionKind.SLOTS, slots=(WISH, WHO), labels=(Label("student", "Pupil"),))


def test_a_signed_option_gives_the_wording_that_was_signed():
    reading = read(choice("nurse|Help", "pain"), turn("help"))
    assert (reading.text, reading.wording) == ("nurse|Help", "Help")


def test_a_spelled_name_gives_the_wording_that_was_spelled(sign_data):
    points = spelled("bob", hands_of(signer_id="massey1"), np.random.default_rng(0))
    reading = read(NAMES, puppet.frames(puppet.resting(0.5) + points + puppet.resting(1)))
    assert (reading.text, reading.wording) == ("Robert | Bob", "Bob")


def test_a_guess_gives_away_no_wording():
    sure = Reading(text="Robert|Bob", understood=True, wording="Bob")
    assert (sure.wording, sure.doubted(Doubt.UNSEEN).wording) == ("Bob", "")


@pytest.mark.parametrize(
    ("typed", "wording"),
    [("BOB", "Bob"), ("JOSÉ", "José"), ("jose", "Jose"), ("mueller", "Müller"), ("bo", "")],
)
def test_a_typed_name_gives_the_wording_that_was_typed(typed, wording):
    question = replace(NAMES, alphabet="abcdefghijklmnopqrstuvwxyz")
    assert KINDS[question.kind].wording(question, typed) == wording


def test_an_optional_slot_is_read_but_has_no_cards():
    reading = read(SLOTS, turn("help", "student"))
    assert [slot.option for slot in reading.slots] == ["aid|Help", "student"]
    assert reading.wording == "Help student"
    kind = KINDS[SLOTS.kind]
    assert (kind.cards(SLOTS), kind.touched(SLOTS, "student")) == (WISH.options, None)
    with pytest.raises(InputError, match="a slot that is not optional"):
        check_parts(replace(SLOTS, slots=(WHO,)))
