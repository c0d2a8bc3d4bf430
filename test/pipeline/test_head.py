"""The demo's real signs under a synthetic head."""

import pytest

from sign_translation.reading import Doubt
from sign_turntaking.core.events import (
    Action,
    Gesture,
    GestureKind,
    Question,
    QuestionKind,
    RobotActive,
)
from test.support import footage, heads, puppet

YES_NO = Question(QuestionKind.YES_NO)


def head_alone(axis, aside=0, **swing):
    still = [heads.turned(puppet.pose(), aside)] * 45
    swinging = heads.swinging(puppet.resting(1.2), axis, aside=aside, **swing)
    return puppet.frames(still + swinging + still)


def said(inputs):
    return [(f.reading.text, f.reading.doubt) for f in footage.finals(footage.converse(inputs))]


@pytest.mark.parametrize(
    ("questions", "word", "axis", "doubt"),
    [
        ([], "help", "yaw", Doubt.NEGATED),
        ([], "help", "pitch", Doubt.NONE),
        ([Question(QuestionKind.CHOICE, ("help", "pain"))], "help", "yaw", Doubt.NEGATED),
        ([YES_NO], "yes", "yaw", Doubt.NEGATED),
        ([YES_NO], "yes", "pitch", Doubt.NONE),
    ],
)
def test_a_shake_negates_the_sign_and_a_nod_does_not(questions, word, axis, doubt):
    assert said([*questions, *heads.signed(word, axis)]) == [(word, doubt)]


@pytest.mark.parametrize(("axis", "answer"), [("pitch", "yes"), ("yaw", "no")])
def test_the_head_alone_answers_only_a_yes_or_no_question(axis, answer):
    events = footage.converse([YES_NO, *head_alone(axis)])
    assert len(footage.decisions(events, Action.CLAIM)) == 1
    assert [(f.reading.text, f.reading.understood) for f in footage.finals(events)] == [
        (answer, True)
    ]
    assert said(head_alone(axis)) == []


@pytest.mark.parametrize("axis", ["pitch", "yaw"])
def test_a_nod_or_a_shake_at_somebody_else_is_no_answer(axis):
    events = footage.converse([YES_NO, *head_alone(axis, aside=0.7)])
    assert [each.looking for each in events if isinstance(each, Gesture)] == [False]
    assert not footage.decisions(events, Action.CLAIM)


def test_a_shake_answers_although_it_turns_the_head_far_aside():
    assert said([YES_NO, *head_alone("yaw", angle=0.6)]) == [("no", Doubt.NONE)]


def test_a_shake_negates_the_sign_wherever_the_person_looks():
    assert said(heads.signed("help", "yaw", aside=0.7)) == [("help", Doubt.NEGATED)]


def test_a_nod_while_the_robot_is_active_is_a_backchannel():
    events = footage.converse([YES_NO, RobotActive(True), *head_alone("pitch")])
    assert [each.gesture for each in events if isinstance(each, Gesture)] == [GestureKind.NOD]
    assert not footage.decisions(events, Action.GIVE_WAY, Action.CLAIM)


def test_a_shake_answers_while_the_robot_still_signs_its_question():
    events = footage.converse([YES_NO, RobotActive(True), *head_alone("yaw")])
    assert [final.reading.text for final in footage.finals(events)] == ["no"]
