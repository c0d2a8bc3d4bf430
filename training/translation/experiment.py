"""Train a recogniser or translator on labelled clips, and score it."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import torch

from sign_translation.building import load_network, new_member
from sign_translation.card import TranslationCard
from sign_translation.common.atomic import write_json
from sign_translation.common.cards import with_terms_of
from sign_translation.common.errors import InputError
from sign_translation.common.model_folder import save_model
from sign_translation.kinds import read_translation_card
from sign_translation.network.transformer import TranslationNetwork
from sign_turntaking.core.bundled import find_model
from training.common import engine
from training.experiments import Experiment
from training.translation.config import TranslationConfig
from training.translation.data.audit import SEEN
from training.translation.data.clip import SPLITS
from training.translation.data.subset import is_among
from training.translation.examples import Example
from training.translation.kinds import choose_recipe, recipe_of
from training.translation.loading import Data
from training.translation.predicted_glosses import with_glosses_from
from training.translation.report import OUTPUTS
from training.translation.report import write_report as write_report
from training.translation.transfer import Thaw, load_pretrained
from training.translation.verdict import verdict as verdict

_FINAL_RATE = 0.3  # of the first phase's


def prepare(config: TranslationConfig) -> Data:
    """A model that `init_from` names by its config is trained here, once for a whole sweep."""
    engine.check_folder(config)
    if (pretraining := _pretraining(config)) and not pretraining.config.model_folder.exists():
        print(f"Pre-training {pretraining.config.model_folder}")
        pretraining.prepare()
        pretraining.train()
    data = Data.read(config, _start(config))
    if all(clip.split == "train" and clip.is_one_sign for clip in chain(*data.clips.values())):
        raise InputError(
            f"{config.corpus.folder}: has too few clips of each sign to validate with; "
            "add clips, or use `sign-turntaking teach`, which needs only one"
        )
    for split in SPLITS:
        if data.clips[split] or split != "test":
            data.examples(split)
    print(data.describe())
    return data


def prepare_and_train(config: TranslationConfig, command: str) -> None:
    train(config, command, prepare(config))


def train(config: TranslationConfig, command: str, prepared: Data | None = None) -> None:
    """`prepared` is what `prepare` gave, which saves reading and auditing the corpus again."""
    engine.check_folder(config)
    start = _start(config)
    data = prepared or Data.read(config, start)
    training, validation = data.examples("train"), data.examples("val")
    recipe = choose_recipe(config, training)
    card = recipe.new_card(config, training, command)
    card = with_terms_of(read_translation_card(start), card) if start else card
    if not engine.begin(config):
        return
    names = {split: [clip.name for clip in clips] for split, clips in data.clips.items()}
    write_json(config.out / "split.json", {"audit": data.findings, "clips": names})
    members = [
        _first_phase(run, member, card, start, training, validation)
        for member, run in enumerate(_member_runs(config))
    ]
    network = _committee(members).to(engine.device_of(config))
    card = recipe.calibrate(config, card, network, validation)
    validated = recipe.evaluate(config, card, network, validation)
    if config.final_epochs:
        training = training + validation
        network.peers = torch.nn.ModuleList()  # each member trains by itself again
        for run, member in zip(map(_final_phase, _member_runs(config)), members, strict=True):
            _fit(run, card, member, training, validation)
        network = _committee(members)
    card = recipe.finish(config, card, network, training, data.clips["test"])
    card = card.model_copy(update={"scores": {"val": validated.scores, "audit": data.findings}})
    seen = data.pretraining.including([example.clip for example in training])
    save_model(config.model_folder, card, network, {SEEN: seen.model_dump_json()})


def test(config: TranslationConfig) -> dict[str, Any]:
    engine.check_folder(config)
    data = Data.read(config, config.model_folder, tested=True)
    card, examples = read_translation_card(config.model_folder), data.examples("test")
    network = load_network(config.model_folder, card, engine.device_of(config))
    recipe = recipe_of(card)
    tested = recipe.evaluate(config, card, network, examples)
    write_json(config.out / OUTPUTS, tested.outputs)
    result = {"test": tested.scores}
    if left_out := [e for e in examples if is_among(e.clip, config.subset.left_out_sentences)]:
        result["left_out_sentences"] = recipe.evaluate(config, card, network, left_out).scores
    if config.predicted_glosses:
        predicted = with_glosses_from(config.predicted_glosses, examples)
        result["predicted_glosses"] = recipe.evaluate(config, card, network, predicted).scores
    return result | {"val": card.scores["val"], "audit": data.findings["test"]}


def _pretraining(config: TranslationConfig) -> Experiment | None:
    if not config.init_from.endswith((".yaml", ".yml")):
        return None
    experiment = Experiment.read(Path(config.init_from), [])
    if getattr(experiment.config, "init_from", "") == config.init_from:
        raise InputError(f"{config.init_from}: starts from itself")
    return experiment


def _start(config: TranslationConfig) -> Path | None:
    if pretraining := _pretraining(config):
        engine.check_folder(pretraining.config)
        return pretraining.config.model_folder
    return find_model(config.init_from) if config.init_from else None


def _member_runs(config: TranslationConfig) -> list[TranslationConfig]:
    others = [
        {"out": config.out / f"member_{number}", "seed": config.seed + 1000 * number}
        for number in range(2, config.members + 1)
    ]
    return [config, *(config.model_copy(update=changes) for changes in others)]


def _committee(members: list[TranslationNetwork]) -> TranslationNetwork:
    members[0].peers.extend(members[1:])
    return members[0]


def _first_phase(
    config: TranslationConfig,
    member: int,
    card: TranslationCard,
    start: Path | None,
    training: Sequence[Example],
    validation: Sequence[Example],
) -> TranslationNetwork:
    torch.manual_seed(config.seed)
    network, thaw = new_member(card), None
    if start:
        copied = load_pretrained(start, card, network, member)
        if not copied:
            raise InputError(f"{start}: none of its layers fits this architecture")
        thaw = Thaw(copied, config.unfreeze_epochs) if config.unfreeze_epochs else None
    _fit(config, card, network, training, validation, thaw)
    return network


def _fit(
    config: TranslationConfig,
    card: TranslationCard,
    network: TranslationNetwork,
    training: Sequence[Example],
    validation: Sequence[Example],
    thaw: Thaw | None = None,
) -> None:
    recipe = recipe_of(card)
    held_out = recipe.loader(config, card, validation, training=False)
    if not len(held_out):
        raise InputError(f"{config.corpus.folder}: no validation clip shows a sign that is trained")
    module = recipe.module(config, card, network, validation, thaw)
    engine.fit(config, module, recipe.loader(config, card, training, training=True), held_out)


def _final_phase(config: TranslationConfig) -> TranslationConfig:
    rate = _FINAL_RATE * config.optimiser.learning_rate
    trainer = config.trainer.model_copy(update={"epochs": config.final_epochs, "keep": "last"})
    optimiser = config.optimiser.model_copy(update={"learning_rate": rate, "schedule": "one_cycle"})
    changes = {"out": config.out / "final", "trainer": trainer, "optimiser": optimiser}
    return config.model_copy(update=changes)
