"""A run that is interrupted, wherever and however often, ends with an unbroken run's weights."""

from contextlib import suppress
from itertools import count

import numpy as np
import pytest
import torch
import yaml
from safetensors.torch import load_file
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset

from test.support.checkout import CONFIGS
from test.support.corpus import write_synthetic
from test.support.wlasl import small_asl, write_subset
from training.common import engine
from training.common.config import ExperimentConfig
from training.experiments import Experiment


class PowerCutError(Exception):
    pass


def turns(folder, request):
    for name in "012":
        write_synthetic(folder, name)
    return CONFIGS / "miniature.yaml", [
        f"corpus={{folder: {folder}, index: ''}}",
        "architecture.dropout=0.1",
        "optimiser={schedule: plateau, patience: 0, learning_rate: 0.3}",
        "trainer={epochs: 4, batch_size: 2, keep: last}",
    ]


def letters(folder, request):
    np.savez(folder / "hands.npz", hands=np.random.default_rng(0).normal(size=(30, 21, 3)))
    (folder / "index.csv").write_text("\n".join(["label", *"abc" * 10]))
    splits = [f"{split}=[{{folder: {folder}}}]" for split in ("train", "val", "test")]
    return CONFIGS / "dgs_letters.yaml", [*splits, "trainer.epochs=3", "hands_per_epoch=1024"]


def signs(folder, request):
    """It has a final phase, which starts from the weights of the first."""
    sign_data = request.getfixturevalue("sign_data")
    corpus = write_subset(sign_data, folder / "corpus", ["BOOK", "DRINK"])
    changes = ["trainer={epochs: 2, batch_size: 16}", "final_epochs=2"]
    return CONFIGS / "asl.yaml", [*small_asl(corpus, folder), *changes]


def sentences(folder, request):
    """It validates within epochs, and ends early when its rate has fallen."""
    rng, rows = np.random.default_rng(0), ["clip,signer,gloss,text"]
    for index in range(30):
        glosses = " ".join(rng.permutation(list("ABCD"))[:3])
        np.save(folder / f"{index}.npy", rng.normal(size=(9, 8)))
        rows.append(f"{index}.npy,someone,{glosses},so {glosses.lower()}")
    (folder / "index.csv").write_text("\n".join(rows))
    values = {
        "task": "translation",
        "corpus": {"kind": "table", "folder": str(folder)},
        "features": {"kind": "vectors"},
        "architecture": {"width": 16, "feed_forward": 16, "encoder_layers": 1, "decoder_layers": 1},
        "optimiser": {"learning_rate": 0.05, "patience": 0, "factor": 0.3, "lowest_rate": 1e-3},
        "trainer": {"epochs": 20, "batch_size": 6, "validate_steps": 3, "keep": "last"},
        "search": {"beams": [1], "alphas": [0]},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(values))
    return folder / "config.yaml", []


def cut_power_in_each_epoch_and_after_each_fit(monkeypatch):
    cuts, fit = set(), engine.fit

    def cut_once(*place):
        if place not in cuts:
            cuts.add(place)
            raise PowerCutError

    def in_an_epoch(module, *_):
        cut_once(module.logger.save_dir, module.current_epoch)

    def after_a_fit(config, *arguments):
        fit(config, *arguments)
        cut_once(config.out)

    monkeypatch.setattr(engine.LossModule, "on_train_batch_end", in_an_epoch)
    monkeypatch.setattr(engine, "fit", after_a_fit)


@pytest.mark.parametrize("kind", [turns, letters, signs, sentences])
def test_the_weights_are_those_of_an_unbroken_run(kind, tmp_path, request, monkeypatch):
    config, changes = kind(tmp_path, request)
    changes += [f"cache={tmp_path}/cache", "prepare_workers=1"]
    unbroken, resumed = (Experiment.read(config, [*changes, f"out={tmp_path}/{n}"]) for n in "ab")
    unbroken.train()
    cut_power_in_each_epoch_and_after_each_fit(monkeypatch)
    attempts = count()
    while not resumed.config.model_folder.exists():
        next(attempts)
        with suppress(PowerCutError):
            resumed.train()
    assert next(attempts) > 4
    wanted, got = (
        load_file(run.config.model_folder / "model.safetensors") for run in (unbroken, resumed)
    )
    torch.testing.assert_close(got, wanted, rtol=0, atol=0)


class Line(engine.LossModule):
    def __init__(self):
        super().__init__()
        self.slope = torch.nn.Parameter(torch.zeros(()))

    def loss(self, batch):
        return (self.slope - batch[0]).square().mean()

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)


def test_ddps_sampler_keeps_its_order_with_workers(tmp_path, monkeypatch):
    def fit(out):
        trainer = {"epochs": 3, "keep": "last"}
        config = ExperimentConfig(task="line", out=tmp_path / out, trainer=trainer)
        data, line = TensorDataset(torch.arange(6.0)), Line()
        loader = DataLoader(data, sampler=DistributedSampler(data, 1, 0), num_workers=1)
        engine.fit(config, line, loader, DataLoader(data))
        return line.slope.item()

    wanted, got = fit("a"), None
    cut_power_in_each_epoch_and_after_each_fit(monkeypatch)
    while got is None:
        with suppress(PowerCutError):
            got = fit("b")
    assert got == wanted
