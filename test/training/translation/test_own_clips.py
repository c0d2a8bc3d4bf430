"""A folder for each word as a corpus, and what `train` says of the model."""

from collections import Counter

import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.core import progress
from test.support import footage, splicing
from test.support.checkout import CONFIGS
from test.support.pose_files import save_frames
from training.translation.data.config import ClipCorpus
from training.translation.data.corpus import read_corpus
from training.translation.verdict import _judgement


def read(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return read_corpus(ClipCorpus(kind="folders", folder=folder), folder / "cache")


def test_few_clips_leave_a_quarter_for_validation_and_train_every_word(tmp_path):
    words = ["Thank_you", "test", "train", "yes"]
    clips = read(tmp_path, [f"{word}/{n}.mp4" for word in words for n in range(4)])
    assert Counter(clip.split for clip in clips) == {"train": 10, "val": 4, "test": 2}
    trained = {clip.glosses for clip in clips if clip.split == "train"}
    assert trained == {("THANK YOU",), ("TEST",), ("TRAIN",), ("YES",)}


def test_four_signers_are_split_by_signer(tmp_path):
    names = [f"{who}/{word}/1.mp4" for who in ("ann", "bo", "cy", "di") for word in ("no", "yes")]
    places = {(clip.signer, clip.split) for clip in read(tmp_path, names)}
    assert sorted(split for _, split in places) == ["test", "train", "train", "val"]


def test_a_folder_above_the_words_may_give_the_split(tmp_path):
    clips = read(tmp_path, ["yes/1.mp4", "Val/other/1.mp4", "test/Ann/yes/1.mp4"])
    assert {(clip.glosses[0], clip.signer, clip.split) for clip in clips} == {
        ("YES", "", "train"),
        ("OTHER", "", "val"),
        ("YES", "ann", "test"),
    }
    with pytest.raises(InputError, match="give each word a folder"):
        read(tmp_path / "flat", ["train/yes.mp4", "train/no.mp4", "test/yes.mp4"])


def test_pose_files_become_a_model_with_progress_and_a_verdict(command, tmp_path, monkeypatch):
    def train():
        changes = [f"corpus.folder={tmp_path}/clips", f"out={tmp_path}/run", "prepare_workers=1"]
        changes += [f"cache={tmp_path}/cache", "trainer={epochs: 12, batch_size: 4}"]
        return command("training", "train", CONFIGS / "own_signs.yaml", *changes)

    monkeypatch.setattr(progress, "_FIRST_LINE_S", 0)
    for take in range(3):
        for word, sign in {"aide": "help", "Élève": "student"}.items():
            frames = splicing.spliced(sign, rest_s=0.3)
            save_frames(tmp_path / f"clips/{word}/{take}.pose", frames[take:])
        if not take:
            assert "use `sign-turntaking teach`" in train()[2]
    status, output, errors = train()
    assert (status, "run: epoch 1 of 12, train_loss" in errors) == (0, True)
    assert "It understands 0% of 2 validation clips." in output
    assert "unknown signs was not measured" in output
    assert output.endswith(
        "of no use to a robot yet, because it understands too little. Add clips.\n"
    )
    model = str(tmp_path / "run/model")
    (final,) = footage.finals(
        footage.converse(splicing.spliced("student"), translation_model=model)
    )
    assert final.reading.text == "élève"


@pytest.mark.parametrize(
    ("understood", "right", "unknown", "words"),
    [
        (90, 60, 5, "no use"),
        (90, 80, 5, "limited use, because it misquotes"),
        (90, 99, 60, "limited use, because it misquotes"),
        (30, 99, 5, "limited use, because people will often"),
        (90, 99, 5, "It is of use."),
    ],
)
def test_a_model_is_of_use_only_if_all_its_figures_are(understood, right, unknown, words):
    scores = {"understood": understood, "right_when_understood": right}
    assert words in _judgement(scores | {"unknown_signs_understood": unknown})


def test_a_night_of_progress_is_a_few_lines_in_a_log(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    for second in progress.with_progress(range(1, 36_001), "clips", 36_000):
        now[0] = second
    lines = capsys.readouterr().err.splitlines()
    assert (lines[0], len(lines)) == ("clips: 10 of 36000, 9:59:50 to go", 65)
