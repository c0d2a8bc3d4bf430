"""Prepare a dialogue corpus, train a projection model on it, and score the model."""

from typing import Any

from torch.utils.data import DataLoader

from sign_translation.common.atomic import write_json
from sign_translation.common.cards import read_card, with_terms_of
from sign_translation.common.errors import InputError
from sign_translation.common.model_folder import load_weights, save_model
from sign_turntaking.core.bundled import find_model
from sign_turntaking.turns.projection.model import ProjectionCard
from training.common import engine
from training.turntaking.config import TurnTakingConfig
from training.turntaking.counts import count_split
from training.turntaking.data import prepared
from training.turntaking.figures import figures
from training.turntaking.module import ProjectionModule
from training.turntaking.network import ProjectionNetwork
from training.turntaking.report import write_report as write_report
from training.turntaking.splits import Part, split_corpus
from training.turntaking.tallies import examine, state_prior, tally
from training.turntaking.windows import WindowSet

_CLEAR_GAIN = 0.02  # of the prior's cross-entropy


def prepare(config: TurnTakingConfig) -> None:
    engine.check_folder(config)
    dialogues, skipped = prepared.prepare(config.corpus, config.cache, config.prepare_workers)
    for name, cause in skipped.items():
        print(f"skipped {name}: {cause}")
    _check_faces(config, dialogues)
    splits = split_corpus(dialogues, config.split)
    names = {split: [part.dialogue.name for part in parts] for split, parts in splits.items()}
    write_json(config.out / "prepared.json", {"splits": names, "skipped": skipped})
    sizes = ", ".join(f"{len(each)} {split}" for split, each in names.items())
    print(f"{len(dialogues)} dialogues are ready ({sizes}); {len(skipped)} were skipped")


def prepare_and_train(config: TurnTakingConfig, command: str) -> None:
    prepare(config)
    train(config, command)


def train(config: TurnTakingConfig, command: str) -> None:
    engine.check_folder(config)
    given = config
    if config.init_from:
        config = _like_model(config, config.init_from)
    splits = _splits(config)
    training = _windows(config, splits, "train", training=True)
    validation = _windows(config, splits, "val")
    if not engine.begin(given):
        return
    network = ProjectionNetwork(config.architecture, config.features.sizes)
    if config.init_from:
        load_weights(find_model(config.init_from), network, "cpu")
    size, workers = config.trainer.batch_size, config.trainer.workers
    engine.fit(
        config,
        ProjectionModule(network.train(), config.optimiser),
        DataLoader(training, size, shuffle=True, num_workers=workers),
        DataLoader(validation, size, num_workers=workers),
    )
    result = figures(
        [{"losses": examine(network, validation, state_prior(training)).losses, "tasks": {}}]
    )
    robots = [part.dialogue.with_robot for part in splits["train"]]
    card = ProjectionCard(
        **config.card.model_dump(),
        command=command,
        architecture=config.architecture,
        features=config.features,
        modes=config.modes(two_people=not all(robots), with_robot=any(robots)),
        bin_frames=config.bin_frames,
        scores={
            "data": config.corpus.title,
            "val": {
                name: result[name]["mean"] for name in ("cross_entropy", "prior_cross_entropy")
            },
        },
    )
    if config.init_from:
        card = with_terms_of(read_card(find_model(config.init_from), ProjectionCard), card)
    save_model(config.model_folder, card, network)


def verdict(config: TurnTakingConfig) -> str:
    scores = read_card(config.model_folder, ProjectionCard).scores["val"]
    own, prior = scores["cross_entropy"], scores["prior_cross_entropy"]
    finding = (
        f"Its cross-entropy on the validation data is {own:.3f}. That of the prior, which knows "
        f"only how common each future is, is {prior:.3f}. Lower is better.\n"
    )
    if own < (1 - _CLEAR_GAIN) * prior:
        return finding + "It beats the prior. `evaluate` shows whether it helps a robot to decide."
    barely = "barely beats" if own < prior else "does not beat"
    return finding + f"It {barely} the prior, so it is of no use yet. Add recordings or epochs."


def test(config: TurnTakingConfig) -> dict[str, Any]:
    config = _like_model(config, str(config.model_folder))
    splits = _splits(config)
    windows = {"train": WindowSet(config, splits["train"], training=False)}
    windows |= {split: _windows(config, splits, split) for split in ("val", "test")}
    network = ProjectionNetwork(config.architecture, config.features.sizes)
    load_weights(config.model_folder, network, engine.device_of(config))
    prior = state_prior(windows["train"])
    counted = tally(*(examine(network, windows[split], prior) for split in ("test", "val")))
    write_json(config.out / "tallies.json", counted)
    return {
        "data": config.corpus.title,
        "modalities": config.features.modalities,
        "counts": {split: count_split(each) for split, each in windows.items()},
        **figures([counted]),
    }


def _like_model(config: TurnTakingConfig, name: str) -> TurnTakingConfig:
    card = read_card(find_model(name), ProjectionCard)
    shape = {key: getattr(card, key) for key in ("architecture", "features", "bin_frames")}
    return config.model_copy(update=shape)


def _splits(config: TurnTakingConfig) -> dict[str, list[Part]]:
    dialogues, _ = prepared.prepare(config.corpus, config.cache, config.prepare_workers)
    if config.features.modalities != ("activity",) and not dialogues[0].has_points:
        raise InputError("corpus.keypoints: name some, or set features.modalities to [activity]")
    _check_faces(config, dialogues)
    return split_corpus(dialogues, config.split)


def _check_faces(config: TurnTakingConfig, dialogues: list[prepared.Prepared]) -> None:
    if not config.features.needs_face:
        return
    without = [each.name for each in dialogues if each.has_points and not each.has_faces]
    if len(without) > len(dialogues) / 2:
        raise InputError(
            f"{len(without)} of {len(dialogues)} dialogues have no face points, such as "
            f"{without[0]}; take eyes and mouth out of features.modalities"
        )


def _windows(
    config: TurnTakingConfig, splits: dict[str, list[Part]], split: str, *, training: bool = False
) -> WindowSet:
    windows = WindowSet(config, splits[split], training=training)
    if not len(windows):
        needed = windows.frames + config.horizon_frames
        raise InputError(
            f"{config.corpus.folder}: the {split} split has no stretch of {needed} frames; "
            "add recordings, or lower windows.frames"
        )
    return windows
