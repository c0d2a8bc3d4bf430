import pytest

from sign_translation.kinds import load_reader
from sign_translation.reading import Doubt, Reading, Sign
from sign_turntaking.core.bundled import MODELS
from sign_turntaking.core.events import Gesture, GestureKind
from sign_turntaking.words.head_marks import head_answer, with_head

NOD, SHAKE = Gesture(1, GestureKind.NOD, 0, 0, 1, 0.9), Gesture(1, GestureKind.SHAKE, 0, 0, 1, 0.9)


@pytest.fixture(scope="module")
def asl():
    return load_reader(MODELS / "asl")


@pytest.mark.parametrize(
    ("word", "gesture", "doubt"),
    [
        ("want", SHAKE, Doubt.NEGATED),
        ("no", SHAKE, Doubt.NONE),
        ("never", SHAKE, Doubt.NONE),
        ("where", SHAKE, Doubt.NONE),
        ("no", NOD, Doubt.UNSURE),
    ],
)
def test_negative_signs_and_question_words_are_shaken_anyway(asl, word, gesture, doubt):
    reading = Reading((word.upper(),), word, 0.9, True, signs=(Sign(word.upper(), 0, 1, 0.9),))
    assert with_head(reading, [gesture], asl, yes_no=True).doubt == doubt


def test_a_nod_and_a_shake_in_one_answer_are_doubt():
    assert not head_answer([NOD, SHAKE]).understood


def test_a_guess_at_a_question_word_does_not_excuse_a_shake(asl):
    signs = (Sign("DOCTOR", 0, 1, 0.9), Sign("WHICH", 1, 2, 0.4, Doubt.UNSURE))
    reading = Reading(("DOCTOR", "WHICH"), "doctor", 0.9, True, signs=signs)
    assert with_head(reading, [SHAKE], asl, yes_no=False).doubt == Doubt.NEGATED
