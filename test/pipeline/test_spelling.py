"""Spelling that is composed of real single hands."""

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Action, Question, QuestionKind, Translation
from sign_turntaking.words.spelling import Spelling
from test.support import footage, puppet
from test.support.spelled import hands_of, spelled
from training.translation.data import wlasl

SPELLING, NUMBER = Question(QuestionKind.SPELLING), Question(QuestionKind.NUMBER)


@pytest.fixture
def spell(sign_data):
    def points(text, hold_s=0.8, signer="massey1"):
        hands = hands_of(signer_id=signer)
        return spelled(text, hands, np.random.default_rng(0), hold_s)

    return points


def converse(question, points, before_s=0.3):
    frames = puppet.frames(puppet.resting(before_s) + points + puppet.resting(1.5))
    return footage.converse([question, *frames])


def answers(events):
    return [(final.reading.text, final.reading.doubt) for final in footage.finals(events)]


def left_handed(points):
    mirrored = points.copy()
    mirrored[kp.LEFT_HAND], mirrored[kp.RIGHT_HAND] = points[kp.RIGHT_HAND], points[kp.LEFT_HAND]
    for pair in (kp.WRISTS, kp.SHOULDERS):
        mirrored[pair] = points[pair][::-1]
    mirrored[:, 0] = (1 - mirrored[:, 0]) * (mirrored[:, 3] > 0)
    return mirrored


@pytest.mark.parametrize(
    ("question", "text"),
    [(SPELLING, "bill"), (SPELLING, "jay"), (SPELLING, "liz"), (SPELLING, "ali"), (NUMBER, "225")],
)
def test_either_hand_spells_with_doubled_and_drawn_letters(spell, question, text):
    for points in (spell(text), [left_handed(each) for each in spell(text)]):
        assert answers(converse(question, points)) == [(text, Doubt.NONE)]


def test_long_holds_end_no_turn_and_each_letter_is_reported(spell):
    events = converse(SPELLING, spell("lab", hold_s=4))
    so_far = [e.reading.text for e in events if isinstance(e, Translation) and not e.final]
    assert so_far == ["l", "la", "lab"]
    assert answers(events) == [("lab", Doubt.NONE)]


def test_a_hand_that_is_already_up_counts_and_a_much_longer_hold_ends_the_answer(spell):
    held = spell("5", hold_s=9)[10:-10]
    assert answers(converse(NUMBER, held, before_s=0)) == [("5", Doubt.NONE)]


def test_a_name_is_chosen_from_a_list_or_is_unexpected(spell):
    question = Question(QuestionKind.SPELLING, ("Bíll", "Will", "Anna"))
    assert answers(converse(question, spell("bill"))) == [("Bíll", Doubt.NONE)]
    assert answers(converse(question, spell("lucy")))[0][1] == Doubt.UNEXPECTED


def test_unasked_spelling_is_doubted_and_not_claimed_between_letters(spell):
    events = converse(Question(), spell("lab", hold_s=2.5))
    assert len(footage.decisions(events, Action.CLAIM)) == 1
    assert answers(events) == [("lab", Doubt.SPELLING)]


def test_spelling_without_holds_is_doubted(spell):
    assert answers(converse(SPELLING, spell("california", hold_s=0)))[0][1] != Doubt.NONE


@pytest.mark.parametrize(
    ("shapes", "hold_s"), [("a", 0.8), ("1c", 0.8), ("l1", 0.8), ("s2s2", 0.2), ("22", 0.2)]
)
def test_number_signs_above_nine_are_doubted(spell, shapes, hold_s):
    """The hand shapes of TEN, HUNDRED, TWENTY-ONE and TWELVE."""
    assert answers(converse(NUMBER, spell(shapes, hold_s, "massey3")))[0][1] != Doubt.NONE


def test_a_digit_at_the_chin_is_taken_for_a_sign(sign_data):
    mother = spelled("5", hands_of(signer_id="massey1"), np.random.default_rng(0), at=(-0.1, -0.2))
    assert answers(converse(NUMBER, mother)) == [("5", Doubt.UNSURE)]


def test_a_finger_that_circles_is_no_sure_z(sign_data):
    clips = [c for c in wlasl.read_clips(sign_data / "wlasl_hands") if c.glosses == ("ALONE",)]
    readings = [Spelling("asl_letters").answer(clip.source, SPELLING) for clip in clips]
    assert {reading.doubt for reading in readings if reading.text == "z"} == {Doubt.UNSURE}


def test_a_model_without_digits_refuses_a_number():
    with pytest.raises(InputError, match="dgs_letters: reads no digits"):
        footage.converse([NUMBER], translation_model="dgs")
