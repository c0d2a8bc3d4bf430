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
    Guide,
    InputError,
    Label,
    Outcome,
    Prompt,
    SayOutcome,
    ScriptedVisitor,
    Settings,
    SlotMenu,
)
from sign_turntaking.parameters import Parameters
from sign_turntaking.signing.repertoire import Repertoire
from test.support.checkout import ROOT

BACK, START, HELP = "back", "start", "help"
WELCOME, DAY, NAME, TICKET = "What do you need?", "Which day?", "Your name?", "Your ticket number?"
COMING, CALL = "A person is coming.", "Call a person?"
CHECK_IN = ["appointment today", "bob", "yes", "17", "yes"]


@pytest.fixture
def visit(capsys):
    """The first line of each prompt at the desk, and what the desk tells its owner."""

    def serve(*replies):
        visitor = ScriptedVisitor(replies)
        reception.serve(visitor)
        serve.asked = visitor.asked
        return [each.prompt.splitlines()[0] for each in visitor.asked], capsys.readouterr().out

    return serve


def test_two_things_said_at_once_are_not_asked_again_and_the_name_is_as_given(visit):
    prompts, told = visit(*CHECK_IN)
    assert prompts == [WELCOME, NAME, "Bob, today", TICKET, "Ticket 17", "Ticket 17"]
    assert told == "Checked in: Robert|Bob, ticket 17\n"
    assert [sum(step.done for step in each.steps) for each in visit.asked[1:4]] == [1, 1, 2]
    assert visit.asked[2].signs[0] == "fs-Bob"


def test_each_of_the_desks_cards_has_a_sign_to_show():
    repertoire = Repertoire(Parameters())
    for option in (*reception.WISH.options, *reception.DAY.options):
        assert repertoire.form_of(option), option


@pytest.mark.parametrize(
    ("replies", "prompts"),
    [
        (["tomorrow", "appointment"], [WELCOME, WELCOME, NAME]),
        (["appointment", BACK, "bathroom"], [WELCOME, DAY, WELCOME, "The toilet is on the left."]),
        (["appointment", "today", BACK], [WELCOME, DAY, NAME, DAY]),
        (["doctor", "no"], [WELCOME, "Call a doctor?", WELCOME]),
        ([*CHECK_IN[:3], BACK], [WELCOME, NAME, "Bob, today", TICKET, NAME]),
        ([*CHECK_IN[:4], "no"], [WELCOME, NAME, "Bob, today", TICKET, "Ticket 17", TICKET]),
        (["appointment today", START, "yes"], [WELCOME, NAME, "Start again?", WELCOME]),
        (["appointment today", START, "no"], [WELCOME, NAME, "Start again?", NAME]),
        (["appointment today", HELP, "no"], [WELCOME, NAME, CALL, NAME]),
        ([Cause.TIMEOUT, Cause.NODE_DOWN, Cause.REPLACED, Cause.CANCELLED], [WELCOME] * 5),
        (["toilet", "appointment", BACK], [WELCOME, "The toilet is on the left.", DAY, WELCOME]),
        (
            [Doubt.UNSEEN, Guess("doctor", Doubt.UNSURE), HELP, "no"],
            [WELCOME, WELCOME, "Doctor", CALL, "Doctor"],
        ),
        ([Guess("appointment", Doubt.UNSURE), "yes"], [WELCOME, "Appointment", DAY]),
        (["bathroom", *[Doubt.UNEXPECTED] * 3], [WELCOME, *["The toilet is on the left."] * 4]),
    ],
)
def test_a_visitor_can_go_back_and_take_their_time_without_anything_being_done(
    visit, replies, prompts
):
    assert visit(*replies) == (prompts, "")


@pytest.mark.parametrize(
    ("replies", "reason"),
    [
        ([HELP, "yes"], "asked for a person"),
        ([HELP, HELP], "asked for a person"),
        (["bathroom", HELP, "yes"], "asked for a person"),
        (["appointment today", START, HELP, "yes"], "asked for a person"),
        (["doctor", "yes"], "needs a doctor"),
        (["appointment today", "zoe", Doubt.UNSEEN], "'Your name?' was not understood"),
    ],
)
def test_a_person_is_called_once_and_told_why(visit, replies, reason):
    prompts, told = visit(*replies, Doubt.UNSURE, Doubt.UNSURE)
    assert (prompts[-1], told.count("\n")) == (COMING, 1)
    assert reason in told
    assert all(each.commands[-1].option == HELP for each in visit.asked)
    assert {each.visit for each in visit.asked[1:]} == {1}


def test_going_back_repeats_nothing_that_the_robot_has_said():
    def errand(guide, opening):
        guide.say("hello")
        guide.choice(opening, ["today", "tomorrow"])
        guide.yes_no("Sure?")
        return opening

    visitor = ScriptedVisitor(["today", BACK, "tomorrow"])
    Guide(visitor).serve(errand, Prompt("When?"), print)
    assert (visitor.said, len(visitor.asked)) == (["hello"], 4)


def test_a_first_question_that_cannot_be_asked_is_an_error_and_no_endless_call():
    with pytest.raises(InputError, match="did you mean 'doctor'"):
        Guide(ScriptedVisitor([])).serve(lambda g, p: g.choice(p, ["docter"]), Prompt(""), print)


def test_the_scripted_visitor_refuses_what_the_robot_would():
    visitor = ScriptedVisitor(["help"])
    assert "did you mean 'doctor'" in visitor.choice("", ["docter"]).message
    assert visitor.yes_no("", timeout_s=-1).outcome == Outcome.REFUSED
    assert visitor.choice("", ["help"]).answer == "help"
    assert visitor.say("5 €").outcome == SayOutcome.REFUSED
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
