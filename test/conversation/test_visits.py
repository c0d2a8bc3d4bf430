"""Whose question it is, with real people in composed video."""

import pytest

from sign_turntaking import Answer, Floor, Outcome, Question, QuestionKind, Translation
from test.support import footage, swapping

MENU = Question(QuestionKind.CHOICE, ("help", "please", "yes"), timeout_s=30)


def converse(clip, question=MENU):
    return footage.converse([question, *footage.watch(footage.held(clip, 0.6))])


def outcome(events):
    (answer,) = (event for event in events if isinstance(event, Answer))
    return answer.outcome, answer.answer


def visits(events):
    return {event.visit for event in events if isinstance(event, Floor)} - {0}


@pytest.mark.parametrize(("first", "after_s"), [("night", 0.3), ("bird", 1.2), ("want", 5)])
def test_somebody_who_takes_the_visitors_place_does_not_answer_for_them(clip, first, after_s):
    newcomer = swapping.joined(swapping.still(clip("help")[0][1], 1), clip("help"))
    events = converse(swapping.swap(swapping.still(clip(first)[-1][1], 0.5), newcomer, after_s))
    assert outcome(events) == (Outcome.PERSON_LEFT, "")
    assert visits(events) == {1, 2}
    assert [final.reading.text for final in footage.finals(events)] == ["help"]


def test_a_visitor_who_is_hidden_for_a_second_is_still_asked(clip):
    waiting = swapping.joined(swapping.still(clip("help")[0][1], 3), clip("help"))
    events = converse(swapping.hidden(waiting, at_s=0.5, for_s=1))
    assert (outcome(events), visits(events)) == ((Outcome.ANSWERED, "help"), {1})


@pytest.mark.parametrize("bystander_at_s", [0.5, 2.5, 3.3], ids=["first", "at once", "after"])
def test_a_bystander_neither_answers_nor_shows_in_what_is_read(clip, bystander_at_s):
    both = swapping.together(clip("help"), clip("please"), 2.5, bystander_at_s)
    arriving = [(t, image.copy()) for t, image in both[:20]]
    for _, image in arriving:
        image[:, 640:] = swapping.empty_room(image[:, 640:])
    events = converse(swapping.joined(arriving, both))
    assert (outcome(events), visits(events)) == ((Outcome.ANSWERED, "help"), {1})
    assert {event.reading.text for event in events if isinstance(event, Translation)} == {"help"}


def test_the_visitors_head_is_still_watched_after_a_bystander_has_signed(clip):
    both = swapping.together(clip("help")[:1], clip("please"), 0.1, 0.1)
    alone = both[0][1].copy()
    alone[:, 640:] = swapping.empty_room(alone[:, 640:])
    last = footage.track(footage.held(swapping.joined(swapping.still(alone, 0.7), both), 0))[-1]
    visitor = next(signer for signer in last.signers if not signer.is_partner)
    assert (visitor.points[0, 0] < 0.5, visitor.head.covered < 0.5) == (True, True)
