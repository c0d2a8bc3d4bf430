"""The models that anyone may use commercially."""

import numpy as np
import pytest

from sign_translation.reading import Doubt
from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns
from sign_turntaking.core.bundled import terms
from sign_turntaking.core.events import Prediction, Question, QuestionKind
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.teaching import example_checks
from test.support import footage, heads, puppet, splicing
from training.translation.data.config import InventedSigns
from training.translation.data.invented.corpus import make_clips

OPEN = {"turn_model": "none", "translation_model": "open"}


def example(word):
    signers = [frame.signers[0] for frame in splicing.sign(word)]
    return utterance_of(np.stack([signer.points for signer in signers]), signers[0].aspect)


def said(inputs, **settings):
    events = footage.converse(inputs, **OPEN | settings)
    assert not any(isinstance(event, Prediction) for event in events)
    return [(final.reading.text, final.reading.doubt) for final in footage.finals(events)]


def test_the_terms_name_every_model_that_is_loaded():
    assert ["restricted" in line for line in terms(PipelineSettings())] == [True, True, False]
    assert ["restricted" in line for line in terms(PipelineSettings(**OPEN))] == [False, False]


def test_with_nothing_taught_a_sign_is_unknown_and_a_nod_still_answers():
    assert said(splicing.spliced("help")) == [("", Doubt.UNKNOWN_SIGN)]
    still = [heads.turned(puppet.pose())] * 45
    nod = puppet.frames(still + heads.swinging(puppet.resting(1.2), "pitch") + still)
    assert said([Question(QuestionKind.YES_NO), *nod]) == [("yes", Doubt.NONE)]


@pytest.mark.parametrize("question", [Question(), Question(QuestionKind.CHOICE, ("Hilfe", "ja"))])
def test_its_words_are_the_taught_ones(tmp_path, question):
    for word, sign in {"Hilfe": "help", "ja": "yes"}.items():
        TaughtSigns(tmp_path).save(TaughtSign(word, [example(sign)]))
    taught = {"taught_signs": str(tmp_path)}
    assert said([question, *splicing.spliced("help")], **taught) == [("Hilfe", Doubt.NONE)]
    assert said([question, *splicing.spliced("student")], **taught)[0][1] != Doubt.NONE


def test_teaching_it_loads_no_other_model(tmp_path, monkeypatch):
    loaded, load = [], example_checks.load_reader
    monkeypatch.setattr(example_checks, "load_reader", lambda f: loaded.append(f.name) or load(f))
    sign = TaughtSign("help", [example("help")] * 3)
    assert example_checks.ExampleChecker(TaughtSigns(tmp_path), "open").check(sign) == []
    assert loaded == ["open"]


def test_invented_signs_are_repeatable_and_have_hands_of_a_real_size():
    first, second = (make_clips(InventedSigns(signs=20, renditions=2)) for _ in range(2))
    hands = np.concatenate([clip.source.hands[:, 1] for clip in first])
    np.testing.assert_array_equal(hands, np.concatenate([c.source.hands[:, 1] for c in second]))
    assert 0.2 < np.median(np.linalg.norm(hands[:, 9, :3] - hands[:, 0, :3], axis=1)) < 0.3
