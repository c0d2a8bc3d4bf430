"""Google's two sets, from their files to a robot's answer."""

import json
import shutil

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.kinds import load_reader
from sign_turntaking.core.events import Question, QuestionKind
from test.support import footage, google_sets, heads, puppet
from test.support.checkout import ROOT
from test.support.spelled import hands_of, spelled
from test.support.wlasl import write_subset
from training.experiments import Experiment
from training.translation.data import wlasl
from training.translation.data.config import ClipCorpus
from training.translation.data.corpus import read_corpus


def trained(name, folder, *changes):
    places = [f"corpus.folder={folder}", f"out={folder}/run", f"cache={folder}/cache"]
    experiment = Experiment.read(ROOT / f"training/configs/{name}.yaml", [*places, *changes])
    experiment.prepare_and_train()
    return experiment.config.model_folder


def test_the_published_files_are_mapped_from_a_cache_and_split_by_participant(sign_data, tmp_path):
    folder = shutil.copytree(
        sign_data / "popsign/as_published", tmp_path / "set", copy_function=shutil.copyfile
    )
    corpus = ClipCorpus(kind="google_signs", folder=folder)
    clips = read_corpus(corpus, tmp_path)
    assert sorted(clip.split for clip in clips) == ["test", "train", "train", "val"]
    assert {clip.glosses for clip in clips} == {("HELLO",), ("THANK YOU",)}
    for hands in (clip.source.hands for clip in clips):
        assert isinstance(hands, np.memmap)
        assert not hands[:, 0].any()
        assert (
            0.15 < np.median(np.linalg.norm(hands[:, 1, 9, :3] - hands[:, 1, 0, :3], axis=1)) < 0.3
        )
    cut = next(folder.glob("*/*/*.parquet"))
    cut.write_bytes(cut.read_bytes()[:5000])
    with pytest.raises(InputError, match=f"{cut.name}: not a whole file"):
        read_corpus(corpus, tmp_path)


def test_signs_learned_from_phones_are_read_from_a_cameras_distance(sign_data, tmp_path):
    """In WLASL some of these are signed with both hands, and all from rest to rest."""
    folder = google_sets.write_isolated(sign_data / "popsign", tmp_path / "set")
    model = trained("google_signs", folder, "trainer.epochs=2", "trainer.batch_size=32")
    reader = load_reader(model)
    clips = wlasl.read_clips(write_subset(sign_data, tmp_path / "wlasl", ["HELLO", "THANK YOU"]))
    right = [reader.read(clip.source).glosses == clip.glosses for clip in clips]
    assert np.mean(right) > 0.75
    card = json.loads((model / "model.json").read_text())
    assert card["commercial_use"]
    assert "INCLUDE" in card["licence"]
    assert card["scores"]["audit"]["test"]["by_a_trained_signer"] == 0


def test_a_speller_that_learned_by_ctc_answers_a_question(sign_data, tmp_path):
    """The phrases are composed of real single hands, and have digits alone so as to be quick."""
    rng, hands = np.random.default_rng(0), hands_of(source="ankara")

    def fluent(text):
        return [heads.turned(points) for points in spelled(text, hands, rng, hold_s=0.2)]

    texts = ["".join(rng.choice(list("0123456789"), 3, replace=False)) for _ in range(200)]
    phrases = [(str(n % 10), text, fluent(text)) for n, text in enumerate(texts)]
    folder = google_sets.write_fingerspelling(tmp_path / "set", phrases)
    small = "architecture={width: 48, feed_forward: 96, convolution_layers: 2, encoder_layers: 1}"
    quick = ["trainer={epochs: 10, batch_size: 8}", "features.frame_step=3"]
    quick += ["optimiser.learning_rate=0.01", "augmentation.keypoints=0.3"]
    model = str(trained("google_fingerspelling", folder, small, *quick))
    frames = puppet.frames(puppet.resting(0.3) + fluent("512") + puppet.resting(1.5))
    question = Question(QuestionKind.NUMBER, ("512", "730", "48"))
    (final,) = footage.finals(footage.converse([question, *frames], spelling_model=model))
    assert (final.reading.text, final.reading.understood) == ("512", True)
    with pytest.raises(InputError, match="reads no letters"):
        footage.converse([Question(QuestionKind.SPELLING)], spelling_model=model)
