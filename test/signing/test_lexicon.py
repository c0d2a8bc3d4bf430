"""The bundled lexicons, and how one is computed."""

import json
from pathlib import Path

import numpy as np
import pytest

from sign_turntaking.core.bundled import MODELS
from sign_turntaking.core.events import Question, QuestionKind
from sign_turntaking.parameters import SigningSettings
from sign_turntaking.signing import hands
from sign_turntaking.signing.figure import REST, on_figure
from sign_turntaking.signing.form import resampled
from sign_turntaking.signing.lexicon import FILE_NAME, Lexicon
from sign_turntaking.signing.repertoire import Repertoire
from test.support.wlasl import write_subset
from training.experiments import Experiment
from training.lexicon.casting import castings
from training.lexicon.command import make_lexicon
from training.lexicon.takes import Take
from training.lexicon.viewer import Viewer

ASL = Lexicon(MODELS / "asl")


def test_the_lexicons_are_small_state_their_terms_and_stay_in_the_picture():
    files = list(MODELS.glob(f"*/{FILE_NAME}"))
    assert sum(file.stat().st_size for file in files) < 3e6
    for lexicon in (Lexicon(file.parent) for file in files):
        assert all(lexicon.about[name] for name in ("licence", "training_data", "sign_language"))
        places = on_figure(np.concatenate([lexicon.form(word) for word in lexicon.words]))
        assert 0 < places[:, 25:67, :2].min() < places[:, 25:67, :2].max() < 1


def test_no_sign_is_made_of_fewer_than_three_signers():
    made = json.loads(ASL.about["signers_and_tries"])
    assert len(made) == len(ASL.words)
    assert min(signers for signers, _ in made.values()) >= 3


def test_a_robot_reads_what_the_figure_signs_and_spells():
    signer, viewer = Repertoire(SigningSettings(taught_signs="")), Viewer()
    for word in ("help", "doctor", "yes", "no"):
        assert viewer.watch(signer.perform([word]).points).text == word
    for text, kind in (("jozef", QuestionKind.SPELLING), ("4407", QuestionKind.NUMBER)):
        assert viewer.watch(signer.perform([text]).points, Question(kind)).text == text


def take(word, signer, frames=30, turn=0.0):
    form = hands.turned(resampled(ASL.form(word), frames), (0, turn, 0))
    found = np.tile([not np.allclose(ASL.form(word)[0, 0], REST[0]), True], (frames, 1))
    return Take("SIGN", signer, "train", False, form, np.ones(3, np.float32), form, found)


def test_a_form_is_the_commonest_variant_with_whole_bones_and_other_signers_check_it():
    usual = [take("please", "a", 24, -0.3), take("please", "b", 40, 0.3), take("please", "c")]
    training = [take("house", "d"), take("house", "e"), *usual[:2], usual[2].mirrored]
    casting = next(castings(training, [take("please", "f")], ()))
    assert {each.signer for each in casting.makers} == {"a", "b", "c"}
    assert [each.signer for each in casting.teachers] == ["f"]
    form, meant = casting.form(), usual[2].hands
    assert np.allclose(hands.length(hands.bones_of(form))[..., 0], hands.BONE_LENGTHS, atol=1e-3)
    assert hands.length(resampled(form, 30) - meant)[:, 1].mean() < 0.05
    assert np.allclose(form[:, 0], REST[0])


@pytest.mark.parametrize("signers", ["aab", ["a", "b", ""], "abc"])
def test_there_is_no_form_without_three_named_signers_and_one_to_check_it(signers):
    assert not list(castings([take("please", signer) for signer in signers], [], ()))


def computed(config, folder, *changes):
    """For a model that is the bundled one of that name, but for its lexicon."""
    folder.mkdir()
    for file in (MODELS / config).glob("model.*"):
        (folder / file.name).symlink_to(file)
    experiment = Experiment.read(Path(f"training/configs/{config}.yaml"), changes)
    make_lexicon(experiment.config, folder, "xyz")
    return Lexicon(folder)


def test_the_bundled_letters_are_what_the_command_computes(sign_data, tmp_path):
    fresh, bundled = computed("dgs_letters", tmp_path / "model"), Lexicon(MODELS / "dgs_letters")
    assert fresh.words == bundled.words == list("abcdefghijklmnopqrstuvwxyz")
    assert all(np.allclose(fresh.form(each), bundled.form(each), atol=0.01) for each in fresh.words)


def test_the_command_keeps_only_signs_with_enough_signers(sign_data, tmp_path):
    corpus = write_subset(sign_data, tmp_path / "corpus", ["NO", "DOCTOR", "START"])
    lexicon = computed("asl", tmp_path / "model", f"corpus.folder={corpus}", "combined=null")
    assert (lexicon.words, lexicon.sign_language) == (["doctor", "no"], "xyz")
