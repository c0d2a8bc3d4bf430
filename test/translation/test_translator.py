import numpy as np
import pytest

from sign_translation.inputs.utterance import Utterance, mirrored, raised
from sign_translation.kinds import Translator
from sign_translation.reading import Alternative, Reading, concatenate
from sign_translation.sentences.metrics import text_scores, word_error_rate
from sign_translation.signs.reader import best_segmentation
from sign_turntaking.core.bundled import MODELS
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.words.example_cutter import ExampleCutter
from sign_turntaking.words.segments import utterance_of
from test.support import footage
from test.support.wlasl import write_subset
from training.translation import augment
from training.translation.data import dgs30, wlasl

EVERYDAY = "hello,goodbye,thank you,sorry,stop,wait,where,understand,slow,hungry,night,sister"


@pytest.fixture(scope="module")
def asl():
    return Translator.load(MODELS / "asl")


def test_the_bundled_vocabulary(asl):
    assert len(asl.card.vocabulary) >= 300
    assert set(EVERYDAY.upper().split(",")) <= set(asl.card.vocabulary)


def test_a_left_handed_signer_is_read_the_same_and_a_homonym_brings_its_senses(asl, demo_frames):
    final = footage.finals(footage.converse(demo_frames))[0]
    signers = [f.partner for f in demo_frames if final.start - 0.3 <= f.t <= final.t]
    utterance = utterance_of(np.stack([signer.points for signer in signers]), signers[0].aspect)
    reading = asl.translate(utterance)
    assert reading.text == final.reading.text
    assert asl.translate(Utterance(mirrored(utterance.hands))) == reading
    assert len(reading.alternatives) == 4
    card = asl.card.model_copy(update={"homonyms": {"HELP": ("help", "rescue")}})
    assert Translator(card, asl.network).translate(utterance).alternatives[-1].text == "rescue"
    assert reading.confidence + sum(other.confidence for other in reading.alternatives) <= 1 + 1e-6


def test_no_hands_are_no_words(asl):
    assert asl.translate(Utterance(np.zeros((40, 2, 21, 4), np.float32))) == Reading()


def test_a_turn_is_only_as_sure_as_all_its_parts():
    sure = Reading(("I",), "i", 0.9, True)
    unsure = Reading(("HELP",), "help", 0.6, True, (Alternative("some", 0.3),))
    whole = concatenate([sure, unsure], threshold=0.55)
    assert (whole.text, whole.glosses, whole.understood) == ("i help", ("I", "HELP"), False)
    assert whole.alternatives == (Alternative("i some", pytest.approx(0.27)),)


def test_the_metrics_give_signjoeys_logged_scores(sign_data):
    def lines(name):
        text = (sign_data / "phoenix/signjoey" / name).read_text()
        return [line.split("|", 1)[1] for line in text.splitlines()]

    scores = text_scores(lines("hypotheses.dev.txt"), lines("references.dev.txt"))
    assert list(scores.values()) == pytest.approx(
        [47.81, 34.54, 27.00, 22.10, 44.70, 48.38], abs=0.01
    )
    assert word_error_rate(
        lines("hypotheses.dev.gls"), lines("references.dev.gls")
    ) == pytest.approx(37.74, abs=0.01)


def test_the_german_model_gives_german_words(sign_data):
    dgs = Translator.load(MODELS / "dgs")
    clips = [c for c in dgs30.read_clips(sign_data / "dgs30") if c.glosses == ("FUSSBALL",)]
    assert (len(dgs.card.vocabulary), dgs.card.language) == (30, "de")
    assert dgs.translate(clips[0].source).text == "Fußball"


def test_signs_without_a_dip_between_them_come_in_order(asl, clip):
    cutter = ExampleCutter(PipelineSettings())
    signs = []
    for word in ("please", "help"):
        (sign,) = cutter.signs(word, footage.held(clip(word), 0.5))
        sign = raised(sign, 0.9)[0]
        signs.append(sign)
    assert asl.translate(augment.concatenate(signs, [3])[0]).glosses == ("PLEASE", "HELP")
    assert asl.translate(augment.concatenate(signs[::-1], [3])[0]).text == "help please"


def test_signs_of_another_language_are_seldom_understood(asl, sign_data):
    clips = dgs30.read_clips(sign_data / "dgs30")[::30]
    assert np.mean([asl.translate(each.source).understood for each in clips]) < 0.25


def test_asl_signs_are_seldom_understood_as_german_words(sign_data, tmp_path):
    dgs = Translator.load(MODELS / "dgs")
    glosses = Translator.load(MODELS / "asl").card.vocabulary[::2]
    clips = wlasl.read_clips(write_subset(sign_data, tmp_path / "asl", glosses, "test", 1))
    assert np.mean([dgs.translate(each.source).understood for each in clips]) < 0.08


def test_the_best_division_and_its_share():
    scores = {(0, 5): np.log(0.8), (5, 9): np.log(0.5), (0, 9): np.log(0.1)}
    for signs, share in (((1, 2, 1), 0.8), ((1, 1, 1), 1)):
        found = best_segmentation(scores, dict(zip(scores, signs, strict=True)))
        assert found == ([(0, 5), (5, 9)], pytest.approx(share))
