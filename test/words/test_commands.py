"""Commands under each kind of question, with turns that are spliced from the demo's real signs."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt
from sign_turntaking.core.events import Action, Label, Question, QuestionKind, SlotMenu, Step
from sign_turntaking.core.question_kinds import check_parts
from sign_turntaking.pipeline import Pipeline
from test.support import footage, puppet
from test.support.spelled import hands_of, spelled
from test.words.test_questions import answers, asl_with, choice, settings, turn

COMMANDS = (Label("back|wrong"), Label("again"), Label("Assistance|Help"))
SLOTS = (SlotMenu("who", ("student", "nurse")), SlotMenu("day", ("today", "tomorrow")))
KINDS = {
    "choice": choice("student", "nurse"),
    "slots": Question(QuestionKind.SLOTS, slots=SLOTS),
    "yes_no": Question(QuestionKind.YES_NO),
    "spelling": Question(QuestionKind.SPELLING, ("Al", "Abe")),
    "number": Question(QuestionKind.NUMBER),
    "anything": Question(),
}


def asked(kind, commands=COMMANDS):
    return replace(KINDS[kind], commands=commands)


def read(question, frames, **changes):
    (final,) = footage.finals(footage.converse([question, *frames], **changes))
    return final.reading


@cache
def after_help(question):
    return footage.converse([question, *turn("help")])


@pytest.mark.parametrize("kind", KINDS)
def test_a_command_is_taken_under_any_kind_and_as_soon_as_an_option(kind):
    events = after_help(asked(kind))
    (final,) = footage.finals(events)
    reading = final.reading
    assert (reading.is_command, reading.understood, reading.slots) == (True, True, ())
    assert (reading.text, reading.wording) == ("Assistance|Help", "Help")
    (claim,) = footage.decisions(events, Action.CLAIM)
    (of_an_option,) = footage.decisions(after_help(choice("help", "nurse")), Action.CLAIM)
    assert claim.t < of_an_option.t + 0.35


@pytest.mark.parametrize(("kind", "sign"), [("slots", "student"), ("anything", "student")])
def test_an_answer_is_read_as_without_commands(kind, sign):
    reading = read(asked(kind), turn(sign))
    assert reading.understood
    assert reading == read(KINDS[kind], turn(sign))


@pytest.mark.parametrize(("kind", "sign"), [("slots", "student"), ("yes_no", "yes")])
def test_an_option_beside_a_command_is_in_doubt(kind, sign):
    reading = read(asked(kind), turn(sign, "help"))
    assert (reading.doubt, reading.is_command) == (Doubt.UNEXPECTED, False)
    assert not any(slot.option for slot in reading.slots)


def test_a_command_among_other_words_is_a_word_of_a_free_answer():
    reading = read(asked("anything"), turn("help", "student"))
    assert (reading.text, reading.understood, reading.is_command) == ("help student", True, False)


def test_an_option_that_begins_with_a_command_is_the_option():
    question = replace(choice("help student", "nurse"), commands=COMMANDS)
    assert answers([question, *turn("help", "student")]) == [("help student", Doubt.NONE)]


def test_a_negated_command_is_none(tmp_path):
    model = asl_with(tmp_path, negations=["student"])
    reading = read(asked("yes_no"), turn("student", "help"), translation_model=model)
    assert (reading.understood, reading.is_command) == (False, False)


@pytest.mark.parametrize("kind", ["choice", "spelling"])
def test_a_command_with_a_hole_is_not_understood(kind):
    frames = turn("help")
    reading = read(asked(kind), frames[:50] + frames[62:])
    assert (reading.doubt, reading.is_command) == (Doubt.UNSEEN, False)


def test_a_command_that_is_an_option_too_is_the_option_and_one_without_a_sign_is_for_touch():
    commands = (Label("help"), Label("nurse|again"), Label("zurück"), Label("back|zurückgehen"))
    question = replace(choice("help", "nurse"), commands=commands)
    assert Pipeline(settings()).reader.check(question).touch_only == ("nurse|again", "zurück")
    reading = read(question, turn("help"))
    assert (reading.text, reading.understood, reading.is_command) == ("help", True, False)


@pytest.mark.parametrize(("kind", "text"), [("spelling", "abe"), ("number", "15")])
def test_letters_and_digits_are_no_command(sign_data, kind, text):
    points = spelled(text, hands_of(signer_id="massey1"), np.random.default_rng(0))
    reading = read(asked(kind), puppet.frames(puppet.resting(0.5) + points + puppet.resting(1)))
    assert (reading.text.lower(), reading.understood, reading.is_command) == (text, True, False)


def test_a_first_letter_that_looks_like_a_command_does_not_end_the_spelling(sign_data):
    """WRONG is a Y at the chin."""
    hands, rng = hands_of(signer_id="massey1"), np.random.default_rng(0)
    points = spelled("yul", hands, rng, hold_s=(1.8, 0.6, 0.6), at=(-0.25, -0.1))
    question = replace(asked("spelling"), options=("Yul", "Abe"))
    reading = read(question, puppet.frames(puppet.resting(0.5) + points + puppet.resting(1)))
    assert (reading.text, reading.understood) == ("Yul", True)


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"commands": tuple(map(Label, "abcde"))}, "at most 4 commands, not 5"),
        ({"steps": (Step("Name"),) * 9}, "at most 8 steps, not 9"),
        ({"commands": (Label("back|wrong"), Label("Wrong"))}, "command 'wrong' is given twice"),
        ({"commands": (Label("back|"),)}, "has an empty part"),
        ({"commands": (Label("b" * 201),)}, "a command has at most 200"),
        ({"commands": (Label("back", "b" * 201),)}, "at most 200"),
        ({"steps": (Step("n" * 201),)}, "a step has at most 200"),
        ({"commands": (Label("back", icon="arow-left"),)}, "command 'back'.*'arrow-left'"),
        ({"steps": (Step("Name", "usr"),)}, "step 'Name': there is no icon"),
        ({"icon": "usr"}, "the question: there is no icon"),
    ],
)
def test_bad_commands_steps_and_icons_are_refused(parts, cause):
    with pytest.raises(InputError, match=cause):
        check_parts(Question(**parts))
