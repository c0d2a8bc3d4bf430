"""The example dialogues, with a scripted visitor and no ROS."""

import subprocess
import sys

import pytest

from examples import planned_dialogue, reception
from sign_turntaking import (
    Alternative,
    Cause,
    Doubt,
    Guess,
    Label,
    Outcome,
    ScriptedVisitor,
    Settings,
    SlotMenu,
)
from test.support.checkout import ROOT

CALLED, SEATED = ["A person is coming."], ["Ticket 17\nPlease take a seat."]


@pytest.mark.parametrize(
    ("replies", "shown"),
    [
        (["appointment", "bob", "yes", "17"], SEATED),
        (["appointment", "anna", "no", "mueller", "yes", Cause.NODE_DOWN, "17"], SEATED),
        (["bathroom"], ["The toilet is on the left."]),
        ([Guess("help", Doubt.UNSURE), "yes"], CALLED),
        (["student", Outcome.NO_ANSWER], CALLED),
        (["appointment", "zoe", Doubt.UNSEEN], CALLED),
    ],
)
def test_the_desk_serves_a_visitor(replies, shown):
    visitor = ScriptedVisitor(replies)
    reception.serve(visitor)
    assert visitor.shown == shown
    assert len(visitor.asked) == len(replies)


def test_the_desk_asks_again_by_the_doubt_and_stops_when_the_visitor_leaves(capsys):
    visitor = ScriptedVisitor([Doubt.NEGATED, "appointment", "anna"])
    with pytest.raises(reception.VisitorLeftError):
        reception.serve(visitor)
    assert visitor.asked[1].prompt == "Something else, then.\nWhat do you need?"
    assert (visitor.shown, capsys.readouterr().out) == ([], "")


def test_the_scripted_visitor_refuses_what_the_robot_would():
    visitor = ScriptedVisitor(["help"])
    assert "did you mean 'doctor'" in visitor.choice("", ["docter"]).message
    assert visitor.yes_no("", timeout_s=-1).outcome == Outcome.REFUSED
    assert visitor.choice("", ["help"]).answer == "help"
    german = ScriptedVisitor([], Settings(translation_model="dgs"))
    assert "no digits" in german.number("").message


def test_a_scripted_result_has_the_visit_and_the_alternatives():
    unsure = Guess("help", Doubt.UNSURE, (Alternative("doctor", 0.4),))
    visitor = ScriptedVisitor([unsure, Outcome.PERSON_LEFT, "help"])
    results = [visitor.choice("", ["help", "doctor"]) for _ in range(3)]
    assert [result.visit for result in results] == [1, 1, 2]
    assert results[0].translation.alternatives[0].text == "doctor"


@pytest.mark.parametrize(
    ("replies", "filled", "prompts"),
    [
        (["tomorrow doctor"], ["doctor", "tomorrow"], ["Yes?"]),
        (["xyzzy", Doubt.UNSURE, "today please"], ["xyzzy", "today"], ["Yes?", "When?", "When?"]),
        (["doctor not today", Cause.TIMEOUT], [], ["Yes?", "Yes?"]),
        (["doctor", Outcome.PERSON_LEFT], ["doctor"], ["Yes?", "When?"]),
    ],
)
def test_a_dialogue_asks_the_same_visitor_only_for_what_is_missing(replies, filled, prompts):
    slots = [SlotMenu("wish", ("doctor", "xyzzy")), SlotMenu("day", ("today", "tomorrow"), "When?")]
    visitor = ScriptedVisitor(replies)
    options, _ = visitor.fill("Yes?", slots, labels=[Label("xyzzy", "Magic")])
    assert options == dict(zip(["wish", "day"], filled, strict=False))
    assert [question.prompt for question in visitor.asked] == prompts
    assert all(question.visit == 1 for question in visitor.asked[1:])


def test_a_plan_follows_the_answers_and_is_told_what_cannot_be_asked():
    def inventive(history):
        if not history:
            return "What do you need?", ["painn"]
        assert "did you mean 'pain'" in history[0][1].message
        return planned_dialogue.plan(history)

    visitor = ScriptedVisitor(["pain", Doubt.UNSURE, "back"])
    assert planned_dialogue.converse(visitor, inventive) == ["pain", "back"]
    visitor = ScriptedVisitor(["medicine", "child"])
    assert planned_dialogue.converse(visitor, planned_dialogue.plan) == ["medicine", "child"]


def test_a_dialogue_and_the_conversation_import_neither_ros_nor_torch():
    program = (
        "import sys, examples.reception; from sign_turntaking import Dialogue;"
        "import sign_turntaking.conversation.conversation;"
        "sys.exit(bool({'rclpy', 'torch'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
