import csv
import json
from collections import Counter

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.kinds import load_camera_reader
from test.support.checkout import CONFIGS
from training.experiments import Experiment
from training.sweep import variants
from training.translation.data import copycat
from training.translation.data.clip import Clip
from training.translation.data.config import Subset
from training.translation.data.subset import in_subset

CONFIG = CONFIGS / "copycat.yaml"
PHRASES = ["lion above bed", "lion in box", "lion below blue bed", "snake in bed", "snake in box"]
SIGNERS = {"1": "train", "2": "train", "3": "train", "4": "val", "5": "test"}


@pytest.fixture
def folder(tmp_path):
    """Synthetic clips in CopyCat's layout. The left hand is lost in the first three frames."""
    rng, clips, rows = np.random.default_rng(0), {}, ["clip,glosses,signer,split"]
    for signer, split in SIGNERS.items():
        for index, phrase in enumerate(PHRASES):
            name = f"s{signer}_{index}"
            clips[name] = rng.uniform(0, 0.5, (30, 2, 21, 2)).astype(np.float16)
            clips[name][:3, 0] = np.nan
            rows.append(f"{name},{phrase},{signer},{split}")
    np.savez(tmp_path / "clips.npz", **clips)
    (tmp_path / "index.csv").write_text("\n".join(rows))
    return tmp_path


@pytest.fixture
def takes():
    return [
        Clip(
            f"{signer} {phrase} {take}", signer, split, tuple(phrase.upper().split()), (phrase[0],)
        )
        for signer, split in SIGNERS.items()
        for phrase in PHRASES
        for take in range(3)
    ]


def trained(clips):
    return [clip for clip in clips if clip.split == "train"]


def test_a_clip_has_its_hands_its_glosses_and_english_by_rule(folder):
    clip = copycat.read_clips(folder)[2]
    assert clip.glosses == ("LION", "BELOW", "BLUE", "BED")
    assert clip.text == "the lion is below the blue bed"
    hands, stored = clip.source.hands, np.load(folder / "clips.npz")[clip.name]
    assert not hands[:3, 0].any()
    assert hands[3:, ..., 3].all()
    np.testing.assert_array_equal(hands[:, 1, :, :2], stored[:, 1])


def test_the_config_trains_a_camera_model_and_scores_left_out_phrases_apart(folder, command):
    changes = [f"corpus.folder={folder}", f"out={folder}/run", "trainer.epochs=1"]
    changes += ["subset.left_out_sentences=[Snake in  box]"]
    for verb in ("train", "test"):
        assert command("training", verb, CONFIG, *changes)[0] == 0
    run = folder / "run"
    names = json.loads((run / "split.json").read_text())["clips"]["train"]
    assert sorted(names) == [f"s{signer}_{index}" for signer in "123" for index in range(4)]
    result = json.loads((run / "test.json").read_text())
    assert (result["test"]["clips"], result["left_out_sentences"]["clips"]) == (5, 1)
    assert {"wer", "text_wer"} <= result["left_out_sentences"].keys()
    assert "copycat, left-out sentences" in (run / "scores.csv").read_text()
    card = load_camera_reader(run / "model").card
    assert "by rule" in card.description
    assert card.gloss_words == {"BED": ("bed",), "LION": ("lion",)}  # the others are too rare
    assert card.decoding.max_frames == 53  # every second one of 1.5 * 30 frames and two seconds


def test_the_configs_left_out_phrases_are_new_but_their_signs_are_not(sign_data):
    with (sign_data / "copycat/index.csv").open() as file:
        phrases = {row["glosses"] for row in csv.DictReader(file)}
    experiment = Experiment.read(CONFIG, [])
    left_out = set(experiment.config.subset.left_out_sentences)
    assert len(left_out & phrases) == 10
    assert len({sign for phrase in phrases - left_out for sign in phrase.split()}) == 18
    for name, changes in variants(experiment.config.sweep).items():
        assert set(experiment.changed(changes, name).config.subset.left_out_sentences) == left_out


def test_the_seeds_give_each_signer_a_turn_and_held_out_clips_all_stay(takes):
    subsets = [in_subset(takes, Subset(signers=1, repetitions=2), seed) for seed in (1, 2, 3)]
    for signer, clips in zip("123", subsets, strict=True):
        counts = Counter((clip.signer, " ".join(clip.glosses).lower()) for clip in trained(clips))
        assert counts == {(signer, phrase): 2 for phrase in PHRASES}
        assert len(clips) - len(trained(clips)) == len(takes) - len(trained(takes))


@pytest.mark.parametrize(
    ("subset", "cause"),
    [
        (Subset(signers=4), "the training clips name 3"),
        (Subset(left_out_sentences=("lion above bad",)), "did you mean 'lion above bed'"),
    ],
)
def test_a_subset_that_the_corpus_lacks_is_refused(takes, subset, cause):
    with pytest.raises(InputError, match=cause):
        in_subset(takes, subset, 1)


def test_left_out_sentences_cannot_come_back_with_the_validation_clips():
    with pytest.raises(InputError, match="final_epochs would train on"):
        Experiment.read(CONFIG, ["corpus.folder=.", "final_epochs=1"])
