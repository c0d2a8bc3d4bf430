"""When the robot begins to sign, and when it stops."""

from dataclasses import replace

import numpy as np
import pytest

from sign_turntaking import Action, Button, Decision, Floor, Framing, Holder, Question, Touch, Turn
from sign_turntaking.core.events import SayingState, SayOutcome, Show
from sign_turntaking.parameters import SigningSettings
from sign_turntaking.signing.performer import LOOK_S, SLOW, Performer, Row
from sign_turntaking.signing.repertoire import Repertoire

LOOKING = Floor(0.0, Holder.NOBODY, None, Framing.READY, partner=0, visit=7, looking=True)
EMPTY = Floor(0.0, Holder.NOBODY, None, Framing.NOBODY)
SIGNING, FINISHED, STOPPED = SayingState.SIGNING, SayingState.FINISHED, SayingState.STOPPED
REPERTOIRE = Repertoire(SigningSettings(taught_signs=""))


def decided(action):
    return Decision(0.0, action, "", Turn(3, 0, 0.0, 0.0))


def saying(floor=LOOKING, *before, question_id=0):
    performer, row = Performer(REPERTOIRE), Row.of(REPERTOIRE, ["fs-bob", "17"], "Bob, 17")
    row.question_id = question_id
    for event in (floor, *before):
        performer.note(event, 0.0)
    performer.say(row, 0.0)
    return performer, row


def states(performer, now, *events):
    for event in events:
        performer.note(event, now)
    return [each.state for each in performer.update(now)]


def test_a_row_is_signed_from_rest_to_rest_and_tells_how_far_it_is():
    performer, row = saying()
    assert states(performer, 0) == [SIGNING]
    assert (states(performer, row.performance.parts[1].start_s), row.shown) == ([], 1)
    assert np.abs(performer.keypoints().signer.points - REPERTOIRE.rest).max() > 0.1
    assert states(performer, row.duration_s) == [FINISHED]
    assert (row.said.outcome, row.said.shown, row.said.spelled) == (
        SayOutcome.FINISHED,
        2,
        row.signs,
    )
    assert performer.keypoints().signer.points is REPERTOIRE.rest
    assert not performer.is_busy


@pytest.mark.parametrize(("now", "events"), [(0.5, [LOOKING]), (LOOK_S, [])])
def test_it_begins_when_the_person_looks_or_after_a_short_limit(now, events):
    performer, _ = saying(replace(LOOKING, looking=False))
    assert states(performer, 0.4) == []
    assert states(performer, now, *events) == [SIGNING]


def test_it_does_not_begin_while_the_person_signs():
    performer, _ = saying(LOOKING, decided(Action.LISTEN))
    assert states(performer, 10) == []
    assert states(performer, 11, decided(Action.CLAIM)) == [SIGNING]


def test_a_prompt_is_kept_for_whoever_comes():
    performer, _ = saying(EMPTY, question_id=5)
    assert (states(performer, 10), performer.is_busy) == ([], False)
    assert states(performer, 11, LOOKING) == [SIGNING]


@pytest.mark.parametrize(
    ("event", "outcome"),
    [
        (decided(Action.GIVE_WAY), SayOutcome.GAVE_WAY),
        (Touch(5), SayOutcome.GAVE_WAY),
        (replace(LOOKING, visit=8), SayOutcome.PERSON_LEFT),
        (Question(id=5, is_open=False), SayOutcome.STOPPED),
    ],
)
def test_it_stops_and_says_why(event, outcome):
    performer, row = saying(question_id=5)
    states(performer, 0)
    states(performer, row.performance.parts[1].start_s)
    assert states(performer, row.performance.parts[1].start_s, event) == [STOPPED]
    assert (row.said.outcome, row.said.shown) == (outcome, 1)


def test_a_late_tap_on_the_last_question_does_not_stop_this_prompt():
    performer, _ = saying(question_id=5)
    assert states(performer, 0, Touch(4, "yes")) == [SIGNING]


def test_the_hand_that_asks_for_a_slow_replay_does_not_stop_it():
    performer, row = saying()
    states(performer, 0)
    states(performer, 50, decided(Action.LISTEN))
    assert states(performer, 51, Touch(button=Button.SLOWER), decided(Action.GIVE_WAY)) == [SIGNING]
    assert states(performer, 51 + row.duration_s) == []
    assert states(performer, 51.1 + row.duration_s / SLOW) == [FINISHED]


def test_the_next_visitor_cannot_replay_the_last_ones_name():
    performer, _ = saying()
    states(performer, 0)
    states(performer, 50, replace(LOOKING, visit=8))
    assert states(performer, 51, Touch(button=Button.REPLAY)) == []


def test_a_shown_text_waits_for_no_signs_and_cuts_none_off():
    performer, _ = saying()
    assert states(performer, 0, Show("Room 12")) == [SIGNING]
    states(performer, 50)
    performer.note(Show("Room 12", clip="upstairs"), 51)
    assert [each.text for each in performer.update(51) if each.state == SIGNING] == ["upstairs"]
