"""Phrases under a question: composed of the demo's real signs, and CopyCat's real ones."""

from functools import cache

import numpy as np
import pytest

from sign_translation.reading import Doubt
from sign_turntaking.conversation.conversation import Conversation
from sign_turntaking.core.events import (
    Action,
    Answer,
    Outcome,
    Question,
    QuestionKind,
    SlotMenu,
    Translation,
)
from sign_turntaking.core.segments import Purpose, Readout
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from test.support import copycat, footage, splicing

SLOTS = Question(
    QuestionKind.SLOTS,
    slots=(SlotMenu("wish", ("help", "doctor")), SlotMenu("who", ("student", "nurse"))),
)


def choice(*options):
    return Question(QuestionKind.CHOICE, options)


@cache
def pipeline():
    return Pipeline(PipelineSettings(taught_signs=""))


def converse(question, frames):
    return list(pipeline().run([question, *frames]))


def phrase(*words, hold_s=0.0, hold_after=-1):
    """The hands stay up between the signs, and are still for a while after one of them."""
    signs = [[f for f in splicing.sign(word) if splicing.wrist_depth(f) < 0.8] for word in words]
    signs[hold_after] += signs[hold_after][-1:] * round(30 * hold_s)
    rise, fall = splicing.sign(words[0])[:5], splicing.sign(words[-1])[-5:]
    return splicing.spliced(rise, *signs, fall)


def claims(events):
    return footage.decisions(events, Action.CLAIM)


@pytest.mark.parametrize("place", [0, 3, 7])
def test_an_option_is_found_wherever_it_lies(place):
    words = ["student", "yes"] * 3 + ["student"]
    words.insert(place, "help")
    (final,) = footage.finals(converse(choice("help", "nurse", "pain"), phrase(*words)))
    assert (final.reading.text, final.reading.understood) == ("help", True)
    assert final.reading.glosses.index("HELP") == place


@pytest.mark.parametrize("words", [("help", "yes", "student"), ("student", "yes", "help")])
def test_slots_are_filled_in_either_order_and_each_find_is_told_as_it_is_made(words):
    events = converse(SLOTS, phrase(*words))
    first, *_, second, final = (each for each in events if isinstance(each, Translation))
    assert (first.reading.text, second.reading.text) == (words[0], "help student")
    assert first.t < final.signs[-1].start
    assert [slot.option for slot in final.reading.slots] == ["help", "student"]
    assert next(each for each in events if isinstance(each, Answer)).answer == "help student"


def test_the_reading_costs_no_more_for_each_second_of_a_long_turn(monkeypatch):
    def frames_read_per_second(repeats):
        frames, read, counts = phrase(*["student", "yes"] * repeats), pipeline().reader.read, []

        def count(segment):
            counts.append(len(segment.keypoints))
            return read(segment) if segment.purpose == Purpose.CHECK else Readout(segment.id)

        with monkeypatch.context() as patch:
            patch.setattr(pipeline().reader, "read", count)
            converse(choice("help"), frames)
        return sum(counts) / len(frames)

    assert frames_read_per_second(20) < 1.3 * frames_read_per_second(8)


def test_a_phrase_that_has_answered_is_claimed_sooner():
    frames = phrase("student", "yes", "help")
    (answered,), (unanswered,) = (claims(converse(choice(w), frames)) for w in ("help", "nurse"))
    assert "answered" in answered.reason
    assert answered.t < unanswered.t - 0.4


def test_a_held_answer_is_claimed_soon():
    (claim,) = claims(converse(choice("yes"), phrase("help", "student", "yes", hold_s=3)))
    assert claim.t - claim.turn.end < 1.3


@pytest.mark.parametrize(("question", "text"), [(choice("help"), "help"), (SLOTS, "help student")])
def test_somebody_who_stops_to_think_before_the_answer_is_waited_for(question, text):
    frames = phrase("student", "help", hold_s=3, hold_after=0)
    (final,) = footage.finals(converse(question, frames))
    assert (final.reading.text, final.reading.doubt) == (text, Doubt.NONE)


def test_a_reader_that_falls_behind_brings_back_the_waits_without_one():
    frames = phrase("student", "yes", "help")
    (unasked,) = claims(converse(Question(is_open=False), frames))
    slow, events = Pipeline(PipelineSettings(taught_signs="")), []
    slow.push(choice("help"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Conversation, "unread", None)
        events += slow.push(*frames)
    assert [claim.t for claim in claims(events)] == [unasked.t]


def test_real_phrases_answer_a_menu(sign_data):
    phrases = [each for each in copycat.phrases("val", 4) if "lion" in each.words][:8]
    readings = [
        footage.finals(converse(choice("lion", "doctor", "help"), copycat.filmed([each.hands])))
        for each in phrases
    ]
    answers = [finals[0].reading.text for finals in readings if finals[0].reading.understood]
    assert set(answers) == {"lion"}
    assert len(answers) >= np.ceil(0.6 * len(phrases))


def test_an_option_that_was_signed_before_the_question_does_not_answer_it():
    frames = phrase("yes", "student", "help")
    outcomes = []
    for option in ("yes", "help"):
        events = pipeline().run(
            [Question(is_open=False), *frames[:95], choice(option), *frames[95:]]
        )
        outcomes += [each.outcome for each in events if isinstance(each, Answer)][-1:]
    assert outcomes == [Outcome.NOT_UNDERSTOOD, Outcome.ANSWERED]
