import csv
import json
import shutil

import numpy as np
import pytest
import torch
import yaml

from sign_translation.common.atomic import write_json
from sign_translation.common.errors import InputError
from sign_turntaking.core.bundled import MODELS
from sign_turntaking.core.events import Action, Prediction
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from sign_turntaking.recordings.video import VideoWriter
from test.support import footage, puppet
from test.support.checkout import CONFIGS
from test.support.corpus import write_synthetic
from training.experiments import Experiment
from training.sweep import variants
from training.turntaking.module import ProjectionModule


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dgs")
    write_synthetic(folder, "0")
    for name in "123":
        for file in list(folder.glob("*/0*")):
            shutil.copy(file, file.with_name(name + file.name[1:]))
    return folder


@pytest.fixture
def config(corpus, tmp_path):
    values = {
        "extends": str(CONFIGS / "miniature.yaml"),
        "out": str(tmp_path / "run"),
        "cache": str(corpus / "cache"),
        "prepare_workers": 1,
        "corpus": {"folder": str(corpus), "index": ""},
        "trainer": {"epochs": 4, "batch_size": 2},
        "sweep": {"seeds": [1], "parallel": 1},
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(values))
    return tmp_path / "config.yaml"


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_the_shipped_configs_are_valid(path, monkeypatch):
    for name in (
        "SIGN_DATA",
        "DGS_CORPUS",
        "PHOENIX",
        "PHOENIX_2012",
        "SIGNJOEY_DATA",
        "ASL_SIGNS",
        "ASL_FINGERSPELLING",
    ):
        monkeypatch.setenv(name, "somewhere")
    experiment = Experiment.read(path, [])
    for changes in variants(experiment.config.sweep).values():
        assert experiment.changed(changes, "variant").config.out.parts[0] == "runs"


def test_a_misspelt_key_gets_a_suggestion(config, command):
    status, _, error = command("training", "train", config, "trainer.epocs=2")
    assert (status, error.count("\n")) == (2, 1)
    assert "trainer: unknown key 'epocs'; did you mean 'epochs'?" in error


def test_face_modalities_are_refused_for_dialogues_without_faces(config, tmp_path, command):
    for name in "012":
        write_synthetic(tmp_path / "faceless", name, seconds=2, face=False)
    changes = [f"corpus.folder={tmp_path}/faceless", "features.modalities=[hands, mouth]"]
    status, _, error = command("training", "train", config, *changes)
    assert (status, "3 of 3 dialogues have no face points" in error) == (2, True)


def test_the_sweep_writes_the_tables_resumes_and_its_models_load(config, command, jobs_in_process):
    assert command("training", "sweep", config)[0] == 0
    out = config.parent / "run"
    with (out / "table_2.csv").open() as file:
        rows = list(csv.DictReader(file))
    ours = [row for row in rows if "composed data" in row["Data"]]
    assert len(ours) == 8 == len(rows) - len(ours)
    assert float(ours[1]["Test CE"]) < np.log(256)
    assert all((out / name).stat().st_size for name in ("table_1.md", "tasks.csv", "table_2.png"))

    jobs_in_process()
    made = {path: path.stat().st_mtime_ns for path in out.glob("*/seed_1/test.json")}
    (out / "eyes/seed_1/test.json").unlink()
    assert command("training", "sweep", config)[0] == 0
    assert [p.parts[-3] for p, time in made.items() if p.stat().st_mtime_ns != time] == ["eyes"]
    assert (
        "holds a run with another trainer"
        in command("training", "sweep", config, "trainer.epochs=9")[2]
    )

    model = str(out / "hands+eyes+mouth/seed_1/model")
    frames = puppet.frames(puppet.signing(1, x=0.3), puppet.resting(1, x=0.7))
    events = footage.converse(frames, turn_model=model, mode="observer")
    assert [len(e.signers) for e in events if isinstance(e, Prediction)] == [2] * 30
    with pytest.raises(InputError, match="not for robot mode"):
        footage.converse(frames, turn_model=model)


def test_an_interrupted_run_goes_on_from_its_checkpoint(config, monkeypatch):
    epochs = []

    def interrupt_once(module):
        epochs.append(module.current_epoch)
        if epochs == [0, 1, 2]:
            raise OSError("the disk is full")

    monkeypatch.setattr(ProjectionModule, "on_train_epoch_start", interrupt_once)
    experiment = Experiment.read(config, ["bin_frames=[3, 6, 9, 12]"])
    with pytest.raises(OSError, match="disk is full"):
        experiment.train()
    experiment.train()
    assert epochs == [0, 1, 2, 2, 3]
    assert json.loads((experiment.config.model_folder / "model.json").read_text())[
        "bin_frames"
    ] == [3, 6, 9, 12]


def test_ddp_shares_the_batches_between_two_processes(config):
    experiment = Experiment.read(config, ["trainer.devices=2", "trainer.accelerator=cpu"])
    experiment.train()
    checkpoint = torch.load(experiment.config.out / "checkpoints/latest.ckpt")
    assert checkpoint["global_step"] == 4 * 2  # 8 windows in batches of 2, halved
    assert experiment.config.model_folder.exists()


def test_two_videos_and_an_elan_file_become_a_model_that_the_robot_loads(
    clip, tmp_path, command, demo_frames
):
    tiers = {}
    for label, word, wait in (("A", "yes", 0), ("B", "bird", 100)):
        images = [image[::2, ::2].copy() for _, image in clip(word)]
        writer = VideoWriter(tmp_path / f"talk_{label}.mp4")
        for index in range(0, 500, 2):  # 15 fps
            writer.write(index / 30, images[min(max(index % 200 - wait, 0), len(images) - 1)])
        writer.close()
        starts = range(wait * 1000 // 30, 16_000, 200 * 1000 // 30)
        tiers[f"turn_{label}"] = Tier(tuple(Span(start + 400, start + 1700) for start in starts))
    write_elan(tmp_path / "talk.eaf", tiers)
    changes = [
        f"corpus.folder={tmp_path}",
        f"out={tmp_path}/run",
        f"cache={tmp_path}/cache",
        "windows.frames=30",
    ]
    config = CONFIGS / "own_corpus.yaml"
    status, output, _ = command("training", "train", config, *changes, "trainer.epochs=2")
    assert (status, "the prior" in output) == (0, True)
    assert footage.decisions(
        footage.converse(demo_frames, turn_model=f"{tmp_path}/run/model"), Action.CLAIM
    )


@pytest.mark.parametrize(
    ("loss", "words"), [(2.0, "It beats"), (2.99, "It barely beats"), (3.1, "It does not beat")]
)
def test_the_verdict_says_whether_a_model_beats_the_prior(tmp_path, loss, words):
    card = json.loads((MODELS / "turn/model.json").read_bytes())
    card["scores"]["val"] = {"cross_entropy": loss, "prior_cross_entropy": 3.0}
    write_json(tmp_path / "model/model.json", card)
    experiment = Experiment.read(CONFIGS / "own_corpus.yaml", [f"out={tmp_path}"])
    assert f"{words} the prior" in experiment.verdict()
