"""Spelling that is composed of real single hands."""

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Action, Question, QuestionKind, Translation
from sign_turntaking.words.spelling import Spelling
from test.support import footage, puppet
from test.support.spelled import hands_of, spelled
from test.support.wlasl import write_subset
from training.translation.data import wlasl

SPELLING, NUMBER = Question(QuestionKind.SPELLING), Question(QuestionKind.NUMBER)


@pytest.fixture
def spell(sign_data):
    def points(text, hold_s=0.8, signer="massey1"):
        hands = hands_of(signer_id=signer)
        return spelled(text, hands, np.random.default_rng(0), hold_s)

    return points


@pytest.fixture
def clips_of(sign_data, tmp_path):
    return lambda *glosses: wlasl.read_clips(write_subset(sign_data, tmp_path / "wlasl", glosses))


def converse(question, points, before_s=0.3):
    frames = puppet.frames(puppet.resting(before_s) + points + puppet.resting(1.5))
    return footage.converse([question, *frames])


def answers(events):
    return [(final.reading.text, final.reading.doubt) for final in footage.finals(events)]


def left_handed(points):
    mirrored = points.copy()
    mirrored[kp.LEFT_HAND], mirrored[kp.RIGHT_HAND] = points[kp.RIGHT_HAND], points[kp.LEFT_HAND]
    for pair in (kp.WRISTS, kp.SHOULDERS):
        mirrored[pair] = points[pair][::-1]
    mirrored[:, 0] = (1 - mirrored[:, 0]) * (mirrored[:, 3] > 0)
    return mirrored


@pytest.mark.parametrize(
    ("question", "text"),
    [(SPELLING, "bill"), (SPELLING, "jay"), (SPELLING, "liza"), (SPELLING, "ali"), (NUMBER, "225")],
)
def test_either_hand_spells_with_doubled_and_drawn_letters(spell, question, text):
    for points in (spell(text), [left_handed(each) for each in spell(text)]):
        assert answers(converse(question, points)) == [(text, Doubt.NONE)]


def test_long_holds_end_no_turn_and_each_letter_is_reported(spell):
    events = converse(SPELLING, spell("lab", hold_s=4))
    so_far = [e.reading.text for e in events if isinstance(e, Translation) and not e.final]
    assert so_far == ["l", "la", "lab"]
    assert answers(events) == [("lab", Doubt.NONE)]


def test_a_hand_that_is_already_up_counts_and_a_much_longer_hold_ends_the_answer(spell):
    held = spell("5", hold_s=9)[10:-10]
    assert answers(converse(NUMBER, held, before_s=0)) == [("5", Doubt.NONE)]


def test_a_name_is_chosen_from_a_list_or_is_unexpected(spell):
    question = Question(QuestionKind.SPELLING, ("Bíll", "Will", "Anna"))
    assert answers(converse(question, spell("bill"))) == [("Bíll", Doubt.NONE)]
    assert answers(converse(question, spell("lucy")))[0][1] == Doubt.UNEXPECTED


def test_unasked_spelling_is_doubted_and_not_claimed_between_letters(spell):
    events = converse(Question(), spell("lab", hold_s=2.5))
    assert len(footage.decisions(events, Action.CLAIM)) == 1
    assert answers(events) == [("lab", Doubt.SPELLING)]


def test_spelling_without_holds_is_doubted(spell):
    assert answers(converse(SPELLING, spell("california", hold_s=0)))[0][1] != Doubt.NONE


@pytest.mark.parametrize(
    ("shapes", "hold_s"), [("a", 0.8), ("1c", 0.8), ("l1", 0.8), ("s2s2", 0.2), ("22", 0.2)]
)
def test_number_signs_above_nine_are_doubted(spell, shapes, hold_s):
    """The hand shapes of TEN, HUNDRED, TWENTY-ONE and TWELVE."""
    assert answers(converse(NUMBER, spell(shapes, hold_s, "massey3")))[0][1] != Doubt.NONE


def test_a_digit_at_the_chin_is_taken_for_a_sign(sign_data):
    mother = spelled("5", hands_of(signer_id="massey1"), np.random.default_rng(0), at=(-0.1, -0.2))
    assert answers(converse(NUMBER, mother)) == [("5", Doubt.UNSURE)]


@pytest.mark.parametrize(
    ("shapes", "hold_s", "number"),
    [
        ("l9", (0, 0.8), "29"),
        ("l3", (0, 0.8), "23"),
        ("34", (0, 0.8), "34"),
        ("a6", (0, 0.8), "16"),
        ("1c5", (0.3, 0, 0.8), "105"),
        ("2s2", (0.3, 0, 0.8), "12"),
        ("585", (0.3, 0, 0.8), "25"),
        ("30", (0.8, 0), "30"),
        ("33", (0, 0.8), "33"),
    ],
)
@pytest.mark.parametrize("options", [(), tuple(map(str, range(200)))], ids=["free", "listed"])
def test_a_number_with_a_brief_shape_is_that_number_or_a_doubt(
    spell, shapes, hold_s, number, options
):
    points = spell(shapes, hold_s)[7:]  # the hand is up from the start
    ((text, doubt),) = answers(converse(Question(QuestionKind.NUMBER, options), points, 0))
    assert text == number or doubt == Doubt.UNSURE


@pytest.mark.parametrize(("video", "start"), [("51981", 7), ("18552", 9), ("38398", 3)])
def test_a_real_teen_whose_first_shape_is_brief_is_doubted(sign_data, video, start):
    """SIXTEEN, EIGHTEEN and NINETEEN, without the first frames of their first shape."""
    clip = footage.read_clip(sign_data / f"wlasl_dictionary/{video}.mp4")[start:]
    pictures = footage.then_held(clip, 1.5, lead_s=0)
    ((_, doubt),) = answers(footage.converse([NUMBER, *footage.track(pictures)]))
    assert doubt == Doubt.UNSURE


def test_real_single_digits_are_understood_with_their_rise_and_fall(clips_of):
    digits, spelling = {"ONE": "1", "EIGHT": "8", "ZERO": "0"}, Spelling("asl_letters")
    clips = clips_of(*digits)
    readings = [(spelling.answer(c.source, NUMBER), digits[c.glosses[0]]) for c in clips]
    understood = [(reading.text, digit) for reading, digit in readings if reading.understood]
    assert len(understood) >= len(clips) - 2
    assert all(text == digit for text, digit in understood)


def test_a_list_of_numbers_mends_no_digit(spell):
    question = Question(QuestionKind.NUMBER, ("22", "7"))
    assert answers(converse(question, spell("2")))[0][1] != Doubt.NONE


@pytest.mark.parametrize(
    ("text", "how"),
    [("carl", {"hold_s": (0.8, 0.8, 0, 0.8)}), ("carl", {"at": (-0.1, -0.2)}), ("jim", {})],
    ids=["a brief letter", "before the face", "an I after a J"],
)
def test_a_listed_name_is_found_in_untidy_spelling(sign_data, text, how):
    points = spelled(text, hands_of(signer_id="massey1"), np.random.default_rng(0), **how)
    question = Question(QuestionKind.SPELLING, ("Carl", "Carla", "Earl", "Jim"))
    assert answers(converse(question, points)) == [(text.title(), Doubt.NONE)]


def test_a_finger_that_circles_is_no_sure_z(clips_of):
    spelling = Spelling("asl_letters")
    readings = [spelling.answer(clip.source, SPELLING) for clip in clips_of("ALONE")]
    assert readings
    assert not any(reading.understood and "z" in reading.text for reading in readings)


def test_a_model_without_digits_refuses_a_number():
    with pytest.raises(InputError, match="dgs_letters: reads no digits"):
        footage.converse([NUMBER], translation_model="dgs")
