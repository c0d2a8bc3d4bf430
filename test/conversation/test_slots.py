"""Slots, finds, labels and ranges offline, on the demo's signs."""

from dataclasses import replace

import numpy as np
import pytest

from sign_turntaking import (
    Answer,
    Caption,
    Doubt,
    InputError,
    Label,
    Outcome,
    Pipeline,
    Question,
    QuestionKind,
    Reading,
    Settings,
    Sign,
    Slot,
    SlotMenu,
    Status,
    Tick,
    Touch,
    Translation,
)
from sign_turntaking.conversation.asking import Asking
from test.support import footage, puppet
from test.support.spelled import hands_of, spelled
from test.support.splicing import spliced

WISH, WHO = SlotMenu("wish", ("help", "doctor")), SlotMenu("who", ("student", "teacher"))
SLOTS = Question(QuestionKind.SLOTS, slots=(WISH, WHO), timeout_s=60)
CHOICE = Question(QuestionKind.CHOICE, ("help", "xyzzy"), labels=(Label("xyzzy", "Zauber"),))
NUMBER = Question(QuestionKind.NUMBER, range=(5, 12))


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(Settings(taught_signs=""))


def answers(events):
    return [event for event in events if isinstance(event, Answer)]


def options(result):
    return [slot.option for slot in result.slots]


def test_one_turn_fills_slots_in_any_order_and_each_find_is_shown_before_it_ends():
    question = replace(SLOTS, slots=(WISH, SlotMenu("urgent", ("yes", "teacher"))))
    events = footage.converse([question, *spliced("yes", "help", rest_s=0.4)], policy="timer")
    (answer,) = answers(events)
    assert (answer.answer, options(answer)) == ("help yes", ["help", "yes"])
    shown = [(e.caption, e.options) for e in events if isinstance(e, Status) and e.caption]
    assert shown[0] == (Caption.FOUND, ("yes",))
    assert shown[-1] == (Caption.UNDERSTOOD, ("help", "yes"))


@pytest.mark.parametrize(
    ("signed", "expected", "touched"),
    [
        ("help", ["help", "teacher"], False),
        ("student", ["", "student"], False),
        ("again", ["", "teacher"], True),
    ],
)
def test_a_touched_slot_stands_unless_the_turn_fills_it_anew(signed, expected, touched):
    frames = spliced(signed)
    (answer,) = answers(footage.converse([SLOTS, *frames[:20], Touch(0, "teacher"), *frames[20:]]))
    assert (answer.outcome, options(answer), answer.touched) == (
        Outcome.ANSWERED,
        expected,
        touched,
    )


def test_touches_end_the_question_when_all_slots_are_filled_or_no_more_come(pipeline):
    assert not answers(pipeline.push(SLOTS, Touch(0, "teacher"), Touch(0, "student")))
    (whole,) = answers(pipeline.push(Touch(0, "doctor")))
    assert (whole.answer, whole.touched) == ("doctor student", True)
    assert not answers(pipeline.push(SLOTS, Touch(0, "teacher"), Tick(14)))
    (part,) = answers(pipeline.push(Tick(1.5)))
    assert (part.outcome, options(part)) == (Outcome.ANSWERED, ["", "teacher"])


def read(start, end, text, doubt=Doubt.NONE, turn_id=1):
    slots = tuple(
        Slot(s.name, o, 0.9, Doubt.NONE) for s in (WISH, WHO) for o in s.options if o in text
    )
    reading = Reading(text=text, signs=(Sign(text, start, end, 0.9),), slots=slots).doubted(doubt)
    return Translation(end, 0, turn_id, False, start, end, "en", reading)


@pytest.mark.parametrize(
    ("later", "text", "found"),
    [
        (read(0, 2, "help student"), "help student", ("help", "student")),
        (read(0, 2, "doctor"), "doctor", ("doctor",)),
        (read(0, 2, "", Doubt.UNEXPECTED), "", ()),
        (replace(read(0, 3, "help student"), start=2), "help student", ("help", "student")),
        (read(2, 3, "student"), "help student", ("help", "student")),
        (read(2, 3, "please", Doubt.UNEXPECTED), "help please", ("help",)),
        (read(2, 3, "not student", Doubt.NEGATED), "help not student", ()),
        (read(2, 3, "student", turn_id=2), "student", ("student",)),
    ],
)
def test_a_later_reading_of_the_same_signing_replaces_the_earlier(later, text, found):
    asking = Asking(SLOTS, 0.0, 0.0)
    assert [asking.read(each) for each in (read(0, 1, "help"), later)] == [None, None]
    assert (asking.so_far.text, asking.found) == (text, found)


def test_a_labelled_option_without_a_sign_is_for_touch_only():
    events = footage.converse([CHOICE, *spliced("help"), Touch(0, "xyzzy")])
    assert next(e for e in events if isinstance(e, Question)).touch_only == ("xyzzy",)
    assert [(e.answer, e.touch_only) for e in answers(events)] == [
        ("help", ("xyzzy",)),
        ("xyzzy", ("xyzzy",)),
    ]


def test_no_sign_answers_a_question_that_is_all_for_touch():
    (answer,) = answers(footage.converse([replace(CHOICE, options=("xyzzy",)), *spliced("help")]))
    assert answer.outcome == Outcome.NOT_UNDERSTOOD


@pytest.mark.parametrize(
    ("typed", "is_taken"),
    [("5", True), ("012", True), ("4", False), ("13", False), ("9" * 5000, False)],
)
def test_a_typed_number_must_lie_in_the_range(pipeline, typed, is_taken):
    (answer,) = answers(pipeline.push(replace(NUMBER, timeout_s=5), Touch(0, typed)))
    assert answer.answer == (typed if is_taken else "")


@pytest.mark.parametrize(("greatest", "doubt"), [(41, Doubt.NONE), (40, Doubt.UNEXPECTED)])
def test_a_signed_number_must_lie_in_the_range(sign_data, greatest, doubt):
    digits = spelled("41", hands_of(signer_id="massey1"), np.random.default_rng(0))
    frames = puppet.frames(puppet.resting(1) + digits + puppet.resting(1.5))
    (answer,) = answers(footage.converse([replace(NUMBER, range=(1, greatest)), *frames]))
    reading = answer.translation.reading
    assert (reading.text, reading.doubt) == ("41", doubt)
    assert all(int(other.text) <= greatest for other in reading.alternatives)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (replace(CHOICE, options=("docter", "xyzzy")), "did you mean 'doctor'"),
        (replace(CHOICE, options=("help",)), "label for 'xyzzy', but no such option"),
        (replace(CHOICE, labels=CHOICE.labels * 2), "label of 'xyzzy' is given twice"),
        (replace(CHOICE, labels=(Label("xyzzy", icon="toliet"),)), "did you mean 'toilet'"),
        (replace(CHOICE, labels=(Label("xyzzy", "x" * 201),)), "at most 200 characters"),
        (replace(CHOICE, slots=(WHO,)), "CHOICE takes no slots"),
        (replace(CHOICE, range=(1, 2)), "CHOICE takes no range"),
        (replace(SLOTS, options=("yes",)), "SLOTS takes no options"),
        (replace(SLOTS, slots=(WHO, WHO)), "slot 'who' is given twice"),
        (replace(NUMBER, range=(12, 5)), "least and the greatest"),
        (replace(NUMBER, range=(-1, 5)), "least and the greatest"),
        (replace(NUMBER, range=(5,)), "least and the greatest"),
        (replace(NUMBER, options=("7",)), "either options or a range"),
    ],
)
def test_a_question_whose_parts_do_not_fit_is_refused(pipeline, question, cause):
    with pytest.raises(InputError, match=cause):
        pipeline.push(question)
