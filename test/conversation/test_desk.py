"""What a visitor at a screen relies on: time, commands, and one true state at a time."""

from dataclasses import replace

import pytest

from sign_turntaking import (
    Answer,
    Button,
    Caption,
    Cause,
    Label,
    Outcome,
    Pipeline,
    Question,
    QuestionKind,
    RobotActive,
    Settings,
    SlotMenu,
    State,
    Status,
    Tick,
    Touch,
)
from sign_turntaking.core.events import Listeners, Show
from test.support import footage, puppet
from test.support.splicing import filmed, rest, spliced

HELP = Label("help")
MENU = Question(QuestionKind.CHOICE, ("yes", "student"), id=5, timeout_s=30, commands=(HELP,))
NAMES = Question(QuestionKind.SPELLING, ("Anna", "Robert|Bob"), id=5, timeout_s=15)
HERE, NOBODY = filmed(rest(1)), puppet.frames([None])


def of_kind(kind, events):
    return [event for event in events if isinstance(event, kind)]


@pytest.fixture
def robot():
    return Pipeline(Settings(taught_signs="", turn_model="none"))


def seconds_until_it_ends(robot):
    return next(second for second in range(1, 400) if of_kind(Answer, robot.push(Tick(1))))


def test_time_stands_still_while_the_robot_shows_something(robot):
    robot.push(*HERE, MENU, Tick(5), RobotActive(True), Tick(100), RobotActive(False))
    assert seconds_until_it_ends(robot) == 25


def test_a_robot_that_never_stops_does_not_keep_a_question_for_ever(robot):
    robot.push(*HERE, RobotActive(True), MENU)
    assert seconds_until_it_ends(robot) == 330


def test_a_warning_counts_down_and_a_touch_gives_more_time(robot):
    robot.push(*HERE, MENU)
    left = [status.seconds_left for status in of_kind(Status, robot.push(*[Tick(1)] * 22))]
    assert left == [10, 9, 8]
    (status,) = of_kind(Status, robot.push(Touch(5, button=Button.MORE_TIME)))
    assert (status.seconds_left, seconds_until_it_ends(robot)) == (0, 45)


def test_asking_for_more_time_does_not_make_the_robot_overlook_a_sign():
    frames = spliced("student")
    events = footage.converse([*frames[:18], MENU, Touch(5, button=Button.MORE_TIME), *frames[18:]])
    assert [each.answer for each in of_kind(Answer, events)] == ["student"]


def test_a_pause_in_typing_does_not_end_the_question(robot):
    robot.push(*HERE, NAMES, Touch(5))
    assert seconds_until_it_ends(robot) == 45


def test_somebody_unseen_is_warned_before_their_visit_ends(robot):
    robot.push(*NOBODY, Touch(), replace(MENU, timeout_s=600))
    assert not robot.push(Tick(44))
    assert [each.seconds_left for each in of_kind(Status, robot.push(Tick(6)))] == [10]


def test_somebody_who_types_bent_out_of_view_is_the_same_visitor_when_they_stand_up(robot):
    frames = puppet.frames(puppet.resting(1) + [None] * 270, [None] * 240 + puppet.resting(2))
    typing = [*frames[:28], NAMES, Touch(5), *frames[28:130], Touch(5), *frames[130:230]]
    typing += [Touch(5), *frames[230:]]
    (answer,) = of_kind(Answer, robot.push(*typing, Touch(5, "BOB")))
    assert (answer.answer, robot.conversation.status.text) == ("Robert|Bob", "Bob")


def test_a_stranger_who_touches_just_before_they_are_seen_does_not_take_the_visit_over(robot):
    frames = puppet.frames(puppet.resting(1) + [None] * 330, [None] * 300 + puppet.resting(2))
    typing = [*frames[:28], NAMES, Touch(5), *frames[28:290], Touch(5), *frames[290:]]
    assert [each.outcome for each in of_kind(Answer, robot.push(*typing))] == [Outcome.PERSON_LEFT]


def test_somebody_may_bend_out_of_view_between_a_card_and_the_first_key(robot):
    frames = puppet.frames(puppet.resting(1) + [None] * 120)
    events = robot.push(*frames[:28], MENU, Touch(5, "yes"), NAMES, *frames[28:], Touch(5, "anna"))
    assert [(each.answer, each.visit) for each in of_kind(Answer, events)] == [
        ("yes", 1),
        ("Anna", 1),
    ]


def test_a_double_tap_on_the_idle_screen_does_not_confirm_itself(robot):
    call = Touch(0, "help", Button.COMMAND)
    assert len(of_kind(Answer, robot.push(*NOBODY, call, MENU, MENU, Tick(0.3), call))) == 1


def test_a_command_is_signed_or_touched_and_gets_no_tick(robot):
    (signed,) = of_kind(Answer, robot.push(MENU, *spliced("help")))
    assert robot.conversation.status.caption == Caption.NONE
    (touched,) = of_kind(Answer, robot.push(MENU, Touch(5, "help", Button.COMMAND)))
    assert {(each.outcome, each.answer) for each in (signed, touched)} == {
        (Outcome.COMMAND, "help")
    }


def test_a_command_on_the_idle_screen_goes_to_that_visits_next_question_only(robot):
    call = Touch(0, "help", Button.COMMAND)
    assert of_kind(Answer, robot.push(*NOBODY, call, MENU))[0].outcome == Outcome.COMMAND
    assert not of_kind(Answer, robot.push(MENU))
    robot.push(replace(MENU, is_open=False), call, Tick(61))
    assert not of_kind(Answer, robot.push(Touch(), MENU))


def test_a_touch_does_not_wait_for_an_optional_slot(robot):
    slots = (SlotMenu("wish", ("doctor",)), SlotMenu("day", ("today",), optional=True))
    events = robot.push(*HERE, Question(QuestionKind.SLOTS, slots=slots), Touch(0, "doctor"))
    assert [each.answer for each in of_kind(Answer, events)] == ["doctor"]


@pytest.mark.parametrize(
    ("typed", "next_one", "caption"),
    [
        ("anna", None, Caption.TOUCHED),
        ("anna", NAMES, Caption.NONE),
        ("zoe", NAMES, Caption.DOUBTED),
        ("zoe", MENU, Caption.NONE),
        ("zoe", replace(NAMES, prompt="A person is coming."), Caption.NONE),
        ("zoe", Show("A person is coming."), Caption.NONE),
    ],
)
def test_only_a_doubt_stays_and_only_under_the_same_question(robot, typed, next_one, caption):
    robot.push(*HERE, NAMES, Touch(5, typed))
    if isinstance(next_one, Show):
        robot.conversation.push(next_one)
    elif next_one:
        robot.push(next_one)
    assert robot.conversation.status.caption == caption


@pytest.mark.parametrize(("asks", "state"), [(True, State.NOT_ASKING), (False, State.NO_BEHAVIOUR)])
def test_signing_that_reaches_nobody_is_neither_invited_nor_ticked(robot, asks, state):
    frames = spliced(rest(1), "student")
    robot.conversation.push(Listeners(ask=asks, translations=False))
    robot.push(*frames[:40])
    events = robot.push(*frames[40:])
    assert footage.finals(events)[0].reading.understood
    assert (of_kind(Status, events), robot.conversation.status.state) == ([], state)


def test_a_question_ends_with_whoever_asked_it(robot):
    robot.conversation.push(Listeners(ask=True, translations=False))
    robot.push(*HERE, MENU)
    (answer,) = of_kind(Answer, robot.conversation.push(Listeners(ask=False, translations=False)))
    assert (answer.cause, robot.conversation.status.state) == (Cause.CANCELLED, State.NO_BEHAVIOUR)
