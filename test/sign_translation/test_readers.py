import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from sign_translation.building import new_network
from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance, mirrored, raised, steadied
from sign_translation.kinds import load_reader, read_translation_card
from sign_translation.reading import Alternative, Reading, concatenate
from sign_translation.sentences.alignment import align
from sign_translation.sentences.card import SentenceCard
from sign_translation.sentences.metrics import text_scores, word_error_rate
from sign_translation.sentences.reader import SentenceReader
from sign_translation.signs.reader import SignReader
from sign_turntaking.core.bundled import MODELS
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.teaching.example_cutter import ExampleCutter
from test.support import footage, puppet
from test.support.wlasl import write_subset
from training.translation import augment
from training.translation.data import dgs30, wlasl

EVERYDAY = "hello,goodbye,thank you,sorry,stop,wait,where,understand,slow,hungry,night,sister"


@pytest.fixture(scope="module")
def asl():
    return load_reader(MODELS / "asl")


def test_the_bundled_vocabulary(asl):
    assert len(asl.card.vocabulary) >= 300
    assert set(EVERYDAY.upper().split(",")) <= set(asl.card.vocabulary)
    assert len(asl.words) > 1950
    assert {"emergency", "interpreter", "repeat", "dizzy", "throat", "january"} <= set(asl.words)
    assert {"don't want", "cannot", "not yet"} <= set(asl.lexicon.negations)


def test_a_left_handed_signer_is_read_the_same_and_a_homonym_brings_its_senses(asl, demo_frames):
    final = footage.finals(footage.converse(demo_frames))[0]
    signers = [f.partner for f in demo_frames if final.start - 0.3 <= f.t <= final.t]
    utterance = utterance_of(np.stack([signer.points for signer in signers]), signers[0].aspect)
    reading = asl.read(utterance)
    assert reading.text == final.reading.text
    assert asl.read(Utterance(mirrored(utterance.hands))) == reading
    assert len(reading.alternatives) == 4
    card = asl.card.model_copy(update={"homonyms": {"HELP": ("help", "rescue")}})
    assert SignReader(card, asl.network).read(utterance).alternatives[-1].text == "rescue"
    assert reading.confidence + sum(other.confidence for other in reading.alternatives) <= 1 + 1e-6


def test_what_is_kept_from_a_shorter_utterance_changes_no_evidence(asl, demo_frames):
    whole = utterance_of(np.stack([frame.signers[0].points for frame in demo_frames]), 4 / 3)
    for end in range(300, 600, 60):
        utterance = whole.at(np.arange(end))
        kept, fresh = asl.examine(utterance), SignReader(asl.card, asl.network).examine(utterance)
        np.testing.assert_allclose(kept.states, fresh.states, atol=1e-5)


def test_steadying_takes_the_median_of_five_frames():
    hands = np.random.default_rng(0).random((9, 2, 21, 4), np.float32)
    medians = [np.median(hands[first : first + 5], 0) for first in range(5)]
    assert np.array_equal(steadied(Utterance(hands)).hands[2:-2], medians)


def test_no_hands_are_no_words(asl):
    assert asl.read(Utterance(np.zeros((40, 2, 21, 4), np.float32))) == Reading()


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
    dgs = load_reader(MODELS / "dgs")
    clips = [c for c in dgs30.read_clips(sign_data / "dgs30") if c.glosses == ("FUSSBALL",)]
    assert (len(dgs.card.vocabulary), dgs.card.language) == (30, "de")
    assert dgs.read(clips[0].source).text == "Fußball"


def test_signs_without_a_dip_between_them_come_in_order(asl, clip):
    cutter = ExampleCutter(PipelineSettings())
    signs = []
    for word in ("please", "help"):
        (sign,) = cutter.from_recording(word, footage.held(clip(word), 0.5))
        sign = raised(sign, 0.9)[0]
        signs.append(sign)
    assert asl.read(augment.concatenate(signs, [3])[0]).glosses == ("PLEASE", "HELP")
    assert asl.read(augment.concatenate(signs[::-1], [3])[0]).text == "help please"


def test_signs_of_another_language_are_seldom_understood(asl, sign_data):
    clips = dgs30.read_clips(sign_data / "dgs30")[::30]
    assert np.mean([asl.read(each.source).understood for each in clips]) < 0.25


def test_asl_signs_are_seldom_understood_as_german_words(sign_data, tmp_path):
    dgs = load_reader(MODELS / "dgs")
    glosses = load_reader(MODELS / "asl").card.vocabulary[::2]
    clips = wlasl.read_clips(write_subset(sign_data, tmp_path / "asl", glosses, "test", 1))
    assert np.mean([dgs.read(each.source).understood for each in clips]) < 0.08


def test_each_sign_has_its_own_time_and_a_part_of_the_doubt(asl, demo_frames):
    examples = ExampleCutter(PipelineSettings()).from_recording("demo", demo_frames)[:2]
    utterance, spans = augment.concatenate([raised(each, 0.9)[0] for each in examples], [3])
    reading = asl.read(replace(utterance, stamps=100 + utterance.times))
    first, second = reading.signs
    assert (first.gloss, second.gloss) == tuple(asl.read(each).glosses[0] for each in examples)
    assert (first.start, second.end) == pytest.approx((100, 100 + utterance.times[-1]))
    assert first.end < second.start == pytest.approx(100 + spans[1][0] / 30, abs=0.25)
    assert first.confidence * second.confidence == pytest.approx(reading.confidence)


def test_glosses_are_aligned_in_order_and_share_the_blanks():
    likeliest = [0, 2, 2, 0, 0, 0, 0, 1, 0, 0, 2, 0]
    log_probabilities = np.log(0.1 + 0.7 * np.eye(3)[likeliest])
    spans = align(log_probabilities, [2, 1, 2])
    assert [(span.start, span.end) for span in spans] == [(0, 5), (5, 9), (9, 12)]
    assert [span.probability for span in spans] == pytest.approx([0.8] * 3)


def sentence_values(asl):
    shared = asl.card.model_dump(include={"description", "training_data", "licence", "command"})
    size = {"width": 16, "heads": 2, "feed_forward": 16, "decoder_layers": 0, "stride": 2}
    own = {"architecture": size, "features": {"kind": "keypoints"}, "vocabulary": ["A", "B", "C"]}
    return shared | own | {"language": "en", "format_version": 1, "kind": "translation"}


def test_a_sentence_model_times_its_signs_by_the_stamps(asl):
    torch.manual_seed(0)
    card = SentenceCard.parse(sentence_values(asl), "test")
    utterance = utterance_of(np.stack(puppet.resting(1) + puppet.signing(2.1)), 4 / 3)
    stamped = replace(utterance, stamps=50 + utterance.times)
    reading = SentenceReader(card, new_network(card).eval()).read(stamped)
    assert tuple(sign.gloss for sign in reading.signs) == reading.glosses != ()
    times = [t for sign in reading.signs for t in (sign.start, sign.end)]
    assert times == sorted(times)
    assert (times[0], times[-1]) == pytest.approx((51, stamped.times[-1]), abs=0.1)


def test_a_card_may_hold_the_other_kinds_keys_but_no_misspelt_one(asl, tmp_path):
    values = sentence_values(asl) | {"sign_frames": 0, "members": 1, "untested": []}
    values["decoding"] = {"beam": 2, "temperature": 1.0}
    (tmp_path / "model.json").write_text(json.dumps(values))
    assert read_translation_card(tmp_path).decoding.beam == 2
    (tmp_path / "model.json").write_text(json.dumps(values | {"wordz": []}))
    with pytest.raises(InputError, match="did you mean 'words'"):
        read_translation_card(tmp_path)
