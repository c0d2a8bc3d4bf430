"""Answers, timeouts, touches and departures offline, on the demo's signs and on puppets."""

from dataclasses import replace

import numpy as np
import pytest

from sign_turntaking import (
    Action,
    Answer,
    Caption,
    Cause,
    Doubt,
    Floor,
    InputError,
    Outcome,
    Pipeline,
    Question,
    QuestionKind,
    Settings,
    Status,
    Tick,
    Touch,
    open_recording,
)
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.turns.stage import ProjectedFrame
from test.support import footage, heads, puppet
from test.support.puppet import resting, signing
from test.support.spelled import hands_of, spelled
from test.support.splicing import filmed, rest, sign, spliced

MENU = Question(QuestionKind.CHOICE, ("help", "student"), id=5, timeout_s=5)
NAMES = Question(QuestionKind.SPELLING, ("Anna", "Müller", "Bill"), id=5, timeout_s=5)
NOBODY = [replace(rest(1)[0], signers=())]


def answers(inputs, **settings):
    return [event for event in footage.converse(inputs, **settings) if isinstance(event, Answer)]


def with_at(frames, *timed):
    """Each (seconds, input) comes after the frame of that time."""
    return [item for _, item in sorted([*((f.t, f) for f in frames), *timed], key=lambda e: e[0])]


def test_nobody_answers_in_time_by_the_frames_or_by_the_clock():
    (by_frames,) = answers([MENU, *filmed(rest(6))])
    assert (by_frames.cause, by_frames.t) == (Cause.TIMEOUT, pytest.approx(5, abs=0.04))
    assert [each.cause for each in answers([MENU, Tick(4.9), Tick(0.2)])] == [Cause.TIMEOUT]
    assert [each.cause for each in answers([MENU, Tick(4.9)])] == [Cause.INPUT_ENDED]


def test_the_timeout_waits_for_someone_who_is_signing_but_not_for_ever():
    question = Question(QuestionKind.NUMBER, timeout_s=1)
    (answer,) = answers([question, *puppet.frames(signing(25), step=6)], turn_model="none")
    assert (answer.cause, answer.t) == (Cause.TIMEOUT, pytest.approx(21, abs=0.21))


@pytest.mark.parametrize("timeout_s", [-1, float("nan"), float("inf")])
def test_a_timeout_that_would_never_end_is_refused(timeout_s):
    with pytest.raises(InputError, match="timeout_s"):
        answers([Question(timeout_s=timeout_s)])


def test_a_turn_that_was_over_before_the_question_is_no_answer():
    frames = spliced("student", rest(2), "help")
    (claim, _) = footage.decisions(footage.converse(frames), Action.CLAIM)
    assert [each.answer for each in answers(with_at(frames, (claim.t - 0.05, MENU)))] == ["help"]


def test_a_standing_question_is_answered_by_each_turn():
    frames = spliced("student", rest(2), "help")
    assert [each.answer for each in answers([replace(MENU, timeout_s=0), *frames])] == [
        "student",
        "help",
    ]


def test_someone_who_walks_away_within_a_turn_has_left():
    (answer,) = answers([MENU, *filmed(rest(1) + sign("help")[:25] + NOBODY * 70)])
    assert answer.outcome == Outcome.PERSON_LEFT


def test_a_question_for_a_visit_that_has_ended_is_never_shown():
    frames = filmed(rest(1) + NOBODY * 70 + rest(1))
    events = footage.converse([*frames, replace(MENU, visit=1)])
    assert [e.outcome for e in events if isinstance(e, Answer | Question)] == [Outcome.PERSON_LEFT]


def test_a_restart_ends_the_visit():
    frames = spliced("help")
    again = [replace(frame, t=frame.t + 1, epoch=1) for frame in frames]
    assert [each.outcome for each in answers([MENU, *frames[:25], *again])] == [Outcome.PERSON_LEFT]


def test_the_next_in_line_cannot_confirm_by_touch():
    frames = puppet.frames(resting(1) + [None] * 30, [None] * 35 + resting(25 / 30))
    (answer,) = answers(with_at(frames, (0.8, MENU), (1.3, Touch(5, "help"))))
    assert answer.outcome == Outcome.PERSON_LEFT


def test_a_touch_begins_a_visit_that_goes_on_when_the_camera_finds_the_person():
    frames = filmed(NOBODY * 150 + rest(2))
    events = footage.converse(
        with_at(frames, (0.5, Touch()), (1, NAMES), (4.5, Touch(5)), (6.5, Touch(5, "ANNA")))
    )
    floors = [(e.visit, e.partner) for e in events if isinstance(e, Floor) and e.visit]
    assert [*dict.fromkeys(floors)] == [(1, None), (1, 0)]
    assert [(e.answer, e.touched, e.visit) for e in events if isinstance(e, Answer)] == [
        ("Anna", True, 1)
    ]


def test_typing_keeps_the_visit_and_the_question_while_the_person_bends_out_of_view():
    frames = filmed(rest(1) + NOBODY * 300)
    (answer,) = answers(with_at(frames, (0.7, NAMES), (0.9, Touch(5)), (10, Touch(5, "bill"))))
    assert (answer.answer, answer.visit) == ("Bill", 1)


@pytest.mark.parametrize(
    ("question", "text", "expected"),
    [
        (NAMES, "MUELLER", "Müller"),
        (NAMES, "ANA", ""),
        (Question(QuestionKind.NUMBER), "007", "007"),
        (Question(QuestionKind.NUMBER), "7a", ""),
        (Question(QuestionKind.YES_NO), "maybe", ""),
    ],
)
def test_a_typed_answer_counts_only_as_it_stands(question, text, expected):
    (answer,) = answers([question, Touch(answer=text)])
    assert (answer.answer, answer.touched) == (expected, True)


def test_a_bystander_who_signs_gets_their_turn_once_the_visitor_has_let_the_question_pass():
    visitor = resting(9, x=0.3, width=0.33)
    bystander = (
        resting(1, x=0.7)
        + signing(1, x=0.7)
        + resting(4.5, x=0.7)
        + signing(1, x=0.7)
        + resting(1.5, x=0.7)
    )
    events = footage.converse([MENU, *puppet.frames(visitor, bystander)])
    assert [e.cause for e in events if isinstance(e, Answer)] == [Cause.TIMEOUT]
    assert [(d.turn.signer, d.t > 7) for d in footage.decisions(events, Action.CLAIM)] == [
        (1, True)
    ]


@pytest.mark.parametrize(("hidden_frames", "bystander_signs"), [(1, True), (30, False)])
def test_a_bystander_does_not_take_over_while_the_visitor_is_hidden(hidden_frames, bystander_signs):
    standing = resting(3, x=0.3, width=0.33)
    visitor = standing + [None] * hidden_frames + standing
    bystander = resting(1, x=0.7) + (signing if bystander_signs else resting)(1, x=0.7)
    frames = puppet.frames(visitor, bystander + resting(4 + hidden_frames / 30, x=0.7))
    assert [each.cause for each in answers([MENU, *frames])] == [Cause.TIMEOUT]


def test_a_standing_question_passes_to_a_bystander_when_the_visitor_has_long_been_silent():
    turn = signing(1, x=0.7) + resting(7, x=0.7)
    frames = puppet.frames(resting(25, x=0.3, width=0.33), resting(1, x=0.7) + turn * 3, step=2)
    events = footage.converse([replace(MENU, timeout_s=0), *frames], turn_model="none")
    assert [(each.signer, each.t > 17) for each in footage.finals(events)] == [(1, True)]


def test_somebody_who_is_still_walking_up_cannot_confirm_by_touch():
    walking = [puppet.pose(x=0.9 - index / 75) for index in range(36)]
    frames = puppet.frames(resting(2) + [None] * 48, [None] * 72 + walking)
    assert not frames[-1].partner
    assert [each.outcome for each in answers([MENU, *frames, Touch(5, "help")])] == [
        Outcome.PERSON_LEFT
    ]


def test_a_refused_question_does_not_swallow_the_open_ones_answer():
    """A slow reader refuses it only after the turn has been claimed."""
    pipeline, frames = Pipeline(Settings(taught_signs="")), spliced("help")
    patient = replace(MENU, timeout_s=15)
    conversation, events = pipeline.conversation, pipeline.push(patient, *frames[:45])
    conversation.push(Question(QuestionKind.CHOICE, ("xyzzy",), timeout_s=5))
    for frame in frames[45:]:
        conversation.push(ProjectedFrame(frame, []))
    while segment := conversation.unread:
        events += conversation.push(pipeline.reader.read(segment))
    outcomes = [each.outcome for each in events if isinstance(each, Answer)]
    assert outcomes == [Outcome.REFUSED, Outcome.ANSWERED]


def test_set_partner_overrules_an_open_question():
    frames = puppet.frames(resting(2, x=0.3, width=0.33), resting(2, x=0.7))
    swapped = tuple(replace(s, is_partner=s.id == 1) for s in frames[0].signers)
    frames[30:] = [replace(frame, signers=swapped, partner_is_set=True) for frame in frames[30:]]
    assert [each.outcome for each in answers([MENU, *frames])] == [Outcome.PERSON_LEFT]


def test_a_persons_pauses_are_remembered_through_a_frame_without_them():
    pausing = (signing(1) + resting(1)) * 4 + resting(2)
    frames = puppet.frames(
        [*pausing, None, *resting(2.5), *signing(1), *resting(1), *signing(1), *resting(2)]
    )
    claims = footage.decisions(footage.converse(frames), Action.CLAIM)
    assert len([claim for claim in claims if claim.t > len(pausing) / 30]) == 1


def test_a_nod_answers_whatever_the_stamps():
    still = [heads.turned(puppet.pose())] * 45
    frames = puppet.frames(still + heads.swinging(resting(1.2), "pitch") + still)
    late = [replace(frame, t=frame.t + 1_800_000_000.123456) for frame in frames]
    assert [each.answer for each in answers([Question(QuestionKind.YES_NO), *late])] == ["yes"]


def test_letters_that_began_before_the_nodes_watched_are_no_answer(sign_data):
    word = spelled("bad", hands_of(signer_id="massey1"), np.random.default_rng(1))
    frames = puppet.frames(word[35:] + resting(1))
    (answer,) = answers(with_at(frames, (0.4, Question(QuestionKind.SPELLING, timeout_s=9))))
    assert (answer.outcome, answer.translation.reading.doubt) == (
        Outcome.NOT_UNDERSTOOD,
        Doubt.UNSEEN,
    )


def test_a_doubted_name_is_shown_only_as_its_letters_and_goes_with_the_visitor(sign_data):
    word = spelled("anxy", hands_of(signer_id="massey1"), np.random.default_rng(0))
    frames = puppet.frames(resting(1) + word + resting(1) + [None] * 70)
    shown = [event for event in footage.converse([NAMES, *frames]) if isinstance(event, Status)]
    assert [each.text[0] for each in shown if each.caption == Caption.DOUBTED][-1] == "A"
    assert "Anna" not in {each.text for each in shown}
    assert (shown[-1].caption, shown[-1].text) == (Caption.NONE, "")


def test_a_freeze_at_rest_that_ends_with_the_hands_up_is_a_hole():
    frames = spliced(rest(1), sign("student")[-25:], "help")
    frozen = [replace(frame, repeated=10 < n < 60) for n, frame in enumerate(frames)]
    assert [each.translation.reading.doubt for each in answers([MENU, *frozen])] == [Doubt.UNSEEN]


def test_a_bag_replays_to_the_same_answers(tmp_path):
    frames = filmed(rest(1) + sign("help") + rest(7) + NOBODY * 70 + rest(3) + sign("student"))
    asked = [(t, replace(MENU, id=0, timeout_s=4)) for t in (0.5, 3.5, 4.2, 9.5, 13.5)]
    events = footage.converse(with_at(frames, *asked, (4, Touch(2, "student"))))
    writer = BagWriter(tmp_path / "bag", {})
    for event in events:
        writer.write(event)
    writer.close()
    first = [(e.outcome.name, e.cause.name, e.answer) for e in events if isinstance(e, Answer)]
    assert [outcome for outcome, *_ in first] == [
        "ANSWERED",
        "ANSWERED",
        "NO_ANSWER",
        "PERSON_LEFT",
        "ANSWERED",
    ]
    again = answers(open_recording([tmp_path / "bag"]))
    assert [(e.outcome.name, e.cause.name, e.answer) for e in again] == first
