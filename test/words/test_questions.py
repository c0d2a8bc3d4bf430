"""Reading turns that are spliced from the demo's real signs."""

import json
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from sign_translation.building import new_network
from sign_translation.common.errors import InputError
from sign_translation.common.model_folder import save_model
from sign_translation.inputs.utterance import Utterance
from sign_translation.kinds import load_reader
from sign_translation.menu import Menu
from sign_translation.reading import Doubt
from sign_translation.signs.encoder import Encoder
from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.bundled import MODELS
from sign_turntaking.core.events import Action, Question, QuestionKind, Translation
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.pipeline import Pipeline
from test.support import footage, splicing

YES_NO, CLOSED = Question(QuestionKind.YES_NO), Question(is_open=False)


def choice(*options):
    return Question(QuestionKind.CHOICE, options)


def settings(**changes):
    return PipelineSettings(**{"taught_signs": ""} | changes)


@cache
def turn(*words, rest_s=0.0):
    return splicing.spliced(*words, rest_s=rest_s)


def play(pipeline, inputs):
    """Settings among the inputs change the reader, as the translation node's parameters do."""
    events = []
    for item in inputs:
        if isinstance(item, PipelineSettings):
            pipeline.reader.reconfigure(item, pipeline.conversation.questions.expected)
        else:
            events += pipeline.push(item)
    return [event for event in events if isinstance(event, Translation)]


def answers(inputs, **changes):
    finals = footage.finals(play(Pipeline(settings(**changes)), inputs))
    return [(final.reading.text, final.reading.doubt) for final in finals]


def with_after(frames, action, *inserted):
    """Those come after the frame of the first decision of that kind about a turn."""
    t = next(d.t for d in footage.decisions(footage.converse(frames), action) if d.turn)
    return [*(f for f in frames if f.t <= t), *inserted, *(f for f in frames if f.t > t)]


def early_claim():
    return turn("help", "student", rest_s=1.0)


def example(word) -> Utterance:
    signers = [frame.signers[0] for frame in splicing.sign(word)]
    return utterance_of(np.stack([signer.points for signer in signers]), signers[0].aspect)


def asl_with(folder, **fields):
    shutil.copytree(MODELS / "asl", folder / "asl")
    card = folder / "asl/model.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | fields))
    return str(card.parent)


@pytest.mark.parametrize(
    ("question", "signs", "text", "doubt"),
    [
        (choice("Nurse|HELP", "pain"), ["help"], "Nurse|HELP", Doubt.NONE),
        (choice("nurse", "pain"), ["help"], "help", Doubt.UNEXPECTED),
        (choice("help", "student"), ["help", "student"], "help student", Doubt.UNEXPECTED),
        (choice("help", "Help student"), ["help", "student"], "Help student", Doubt.NONE),
        (choice("help nurse", "pain"), ["help", "student"], "help student", Doubt.UNEXPECTED),
        (choice("student", "pain"), ["help", "student"], "student", Doubt.NONE),
        (YES_NO, ["yes"], "yes", Doubt.NONE),
    ],
)
def test_a_turn_is_read_under_the_question(question, signs, text, doubt):
    assert answers([question, *turn(*signs)]) == [(text, doubt)]


def test_yes_does_not_pass_for_an_option_that_it_resembles():
    ((text, doubt),) = answers([choice("toilet|bathroom", "doctor"), *turn("yes")])
    assert (text, doubt) == ("yes", Doubt.UNEXPECTED)


def test_a_negation_in_another_utterance_of_the_turn_undoes_the_answer(tmp_path):
    model = asl_with(tmp_path, negations=["student"])
    pipeline = Pipeline(settings(translation_model=model, preset="patient"))
    events = turn("help", "student", rest_s=0.4)
    found, withdrawn, final = play(pipeline, [choice("help", "pain"), *events])
    assert (found.final, found.reading.text, found.reading.understood) == (False, "help", True)
    assert (withdrawn.final, withdrawn.reading.understood) == (False, False)
    assert (final.reading.text, final.reading.doubt) == ("help student", Doubt.NEGATED)
    assert [sign.doubt for sign in final.signs] == [Doubt.NONE, Doubt.NEGATED]


def test_a_sign_is_encoded_once_and_before_its_pause_is_over(monkeypatch):
    pipeline, encoded_at = Pipeline(settings()), []
    encode = Encoder.steps
    monkeypatch.setattr(
        Encoder,
        "steps",
        lambda *args: encoded_at.append(pipeline.conversation.unread.t) or encode(*args),
    )
    said = play(pipeline, turn("help"))
    assert len(encoded_at) == 1
    assert encoded_at[0] < said[0].t - 0.05


def test_a_refused_question_changes_nothing():
    pipeline = Pipeline(settings())
    pipeline.push(choice("HELP", "pain"))
    for question in (choice("nurce"), choice(), Question(QuestionKind.YES_NO, ("help",))):
        with pytest.raises(InputError):
            pipeline.push(question)
    assert play(pipeline, turn("help"))[-1].reading.text == "HELP"
    pipeline.push(replace(choice("nurce"), is_open=False))


def test_a_question_holds_when_time_starts_again():
    events = [*turn("help"), choice("HELP"), *turn("help")]
    assert [text for text, _ in answers(events)] == ["help", "HELP"]


def test_german_yes_and_no_are_answers_as_soon_as_they_are_taught(tmp_path):
    pipeline = Pipeline(settings(translation_model="dgs", taught_signs=str(tmp_path)))
    for word, sign in {"Ja": "yes", "nein": "help"}.items():
        TaughtSigns(tmp_path).save(TaughtSign(word, [example(sign)]))
    reading = play(pipeline, [YES_NO, *turn("help")])[-1].reading
    assert (reading.text, reading.glosses, reading.understood) == ("no", ("NEIN",), True)


def test_a_sign_outside_the_vocabulary_is_unknown_and_may_still_be_an_option():
    pipeline = Pipeline(settings(vocabulary="student, nurse"))
    final = play(pipeline, turn("student", "help"))[-1]
    assert final.reading.doubt == Doubt.UNKNOWN_SIGN
    assert [sign.doubt for sign in final.signs] == [Doubt.NONE, Doubt.UNKNOWN_SIGN]
    assert play(pipeline, [choice("help"), *turn("help")])[-1].reading.understood


def test_a_hole_is_unseen_whatever_the_question():
    frames = splicing.spliced("student", "yes")
    pipeline = Pipeline(settings())
    final = play(pipeline, [choice("yes"), *frames[:45] + frames[57:]])[-1]
    assert final.reading.doubt == Doubt.UNSEEN
    assert (final.signs[0].doubt, final.signs[-1].doubt) == (Doubt.UNSEEN, Doubt.NONE)


def test_a_turn_is_read_wholly_by_the_model_of_its_end():
    events = with_after(turn("help"), Action.LISTEN, settings(translation_model="dgs"))
    finals = footage.finals(play(Pipeline(settings()), [*turn("help"), *events]))
    assert [final.language for final in finals] == ["en", "de"]
    assert (
        finals[1].reading
        == play(Pipeline(settings(translation_model="dgs")), turn("help"))[-1].reading
    )


def test_a_bad_change_leaves_the_old_model_working(tmp_path):
    card = load_reader(MODELS / "dgs").card
    card = card.model_copy(update={"features": card.features.model_copy(update={"mouth": True})})
    save_model(tmp_path / "lips", card, new_network(card))
    pipeline = Pipeline(settings())
    pipeline.push(choice("HELP"))
    for change, cause in (
        ({"translation_model": "nowhere"}, "neither a folder"),
        ({"translation_model": "dgs"}, "cannot read the open question"),
        ({"translation_model": str(tmp_path / "lips")}, "other inputs"),
        ({"vocabulary": "nurce"}, "did you mean 'nurse'"),
    ):
        with pytest.raises(InputError, match=cause):
            play(pipeline, [settings(**change)])
    assert play(pipeline, turn("help"))[-1].reading.text == "HELP"


def test_signing_on_after_a_claim_continues_the_turn():
    first, second = footage.finals(play(Pipeline(settings()), early_claim()))
    assert (first.reading.text, first.continues) == ("help", 0)
    assert (second.reading.text, second.continues) == ("help student", first.turn_id)
    assert second.start == first.start


def test_a_later_turn_or_an_answer_to_a_new_question_stands_alone():
    assert answers(turn("help", "student", rest_s=2.5))[-1][0] == "student"
    asked = with_after(early_claim(), Action.CLAIM, CLOSED, choice("help", "student"))
    assert answers([choice("help"), *asked]) == [("help", Doubt.NONE), ("student", Doubt.NONE)]
    closed = with_after(early_claim(), Action.CLAIM, CLOSED)
    assert answers([choice("help"), *closed])[-1][0] == "help student"


def test_too_long_ends_no_question_that_the_turn_answers(tmp_path):
    decoding = load_reader(MODELS / "asl").card.decoding.model_dump() | {"least_clarity": 1}
    pipeline = Pipeline(settings(translation_model=asl_with(tmp_path, decoding=decoding)))
    frames = turn("student", "help", "student", "help", "yes")
    assert {each.reading.doubt for each in play(pipeline, [choice("yes"), *frames])} == {Doubt.NONE}
    (final,) = play(pipeline, [choice("purple"), *frames])
    assert (final.final, final.reading.doubt) == (True, Doubt.TOO_LONG)


def test_fluent_signing_is_too_long_early_and_once():
    """Pieces of signs, backwards and run together, stand in for it."""
    raised = [f for word in ("again", "student", "help") for f in splicing.sign(word)[12:-12]]
    pieces = [raised[start % len(raised) :][:7][::-1] for start in range(0, 1600, 31)]
    frames = splicing.spliced([frame for piece in pieces for frame in piece])
    early, final = play(Pipeline(settings()), frames)
    assert (early.final, early.reading.doubt) == (False, Doubt.TOO_LONG)
    assert final.reading.doubt == Doubt.TOO_LONG
    assert early.t - final.start < 5.5
    assert final.signs[-1].end <= early.t < final.end - 5


def test_a_deliberate_row_of_signs_is_not_too_long():
    words = ("help", "student", "again") * 2
    said = play(Pipeline(settings()), turn(*words))
    assert said[-1].end - said[-1].start > 6
    assert said[-1].reading.text == " ".join(words)
    assert Doubt.TOO_LONG not in {each.reading.doubt for each in said}


@cache
def wave():
    """The demo's signer, with an open right hand that swings beside her head."""
    frame, frames = splicing.sign("yes")[15], []
    signer = frame.signers[0]
    width = abs(np.subtract(*signer.points[kp.SHOULDERS, 0]))
    fingers = [(0.04 * (f - 2) * j / 2, -0.1 - 0.07 * j) for f in range(5) for j in range(1, 5)]
    hand = np.array([(0, 0), *fingers]) * width * (1, signer.aspect)
    for step in range(60):
        points = signer.points.copy()
        wrist = points[kp.SHOULDERS, :2].mean(0) + width * np.array(
            [0.2 * np.sin(step / 2) - 0.8, 0]
        )
        points[kp.HANDS[1]] = np.c_[wrist + hand, np.zeros(21), np.ones(21)]
        points[kp.WRISTS[1], :2] = wrist
        frames.append(replace(frame, signers=(replace(signer, points=points),)))
    rise, fall = splicing.sign("yes")[:6], splicing.sign("yes")[-6:]
    return splicing.spliced([*rise, *frames, *fall])


def test_a_wave_is_claimed_only_where_the_question_settles_it():
    reading = play(Pipeline(settings()), wave())[-1].reading
    assert reading.doubt == Doubt.UNSURE
    assert {"hello", "goodbye"} <= {reading.text, *(other.text for other in reading.alternatives)}
    assert answers([choice("Hello", "help"), *wave()]) == [("Hello", Doubt.NONE)]
    assert answers([choice("hello", "goodbye"), *wave()])[0][1] == Doubt.UNSURE
    assert answers([choice("hello|goodbye", "help"), *wave()])[0][1] == Doubt.NONE


def test_signs_that_share_the_form_of_a_wave_are_offered_and_not_claimed(tmp_path):
    reader = load_reader(Path(asl_with(tmp_path, wave_senses=["help", "goodbye"])))
    turn = [reader.examine(example("help"))]
    reading = reader.interpret(turn)
    assert (reading.text, reading.understood) == ("help", False)
    assert reading.alternatives[0].text == "goodbye"
    settled = reader.interpret(turn, Menu.of(["goodbye", "pain"], reader.words, teachable=True))
    assert (settled.text, settled.understood) == ("goodbye", True)


def test_an_option_whose_taught_sign_is_removed_is_never_the_answer(tmp_path):
    store = TaughtSigns(tmp_path)
    store.save(TaughtSign("kiosk", [example("help")]))
    pipeline = Pipeline(settings(taught_signs=str(tmp_path)))
    pipeline.push(choice("kiosk"))
    store.remove("kiosk")
    reading = play(pipeline, turn("help"))[-1].reading
    assert (reading.text, reading.doubt) == ("help", Doubt.UNEXPECTED)
