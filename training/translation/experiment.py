"""Train a recogniser or translator on labelled clips, and score it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from torch.utils.data import DataLoader

from sign_translation.errors import InputError
from sign_translation.model_folder import save_model
from sign_translation.settings import unknown
from sign_translation.translator import TranslationCard, Translator
from training import engine
from training.corpora import wlasl
from training.corpora.clips import Clip
from training.tables import Row, write_table
from training.translation.batches import Batcher
from training.translation.calibration import calibrate
from training.translation.config import TranslationConfig
from training.translation.module import TranslationModule


def prepare(config: TranslationConfig) -> None:
    """Clips are small enough to be read afresh, so this only checks them."""
    card = _new_card(config, wlasl.read_clips(config.corpus.folder), "")
    print(f"{len(card.vocabulary)} signs to report, and {len(card.distractors)} others")


def train(config: TranslationConfig, command: str) -> None:
    clips = wlasl.read_clips(config.corpus.folder)
    card = _new_card(config, clips, command)
    if not engine.begin(config):
        return

    def loader(split: str, batcher: Batcher) -> DataLoader[Any]:
        usable: Any = batcher.usable(_split(config, clips, split))
        settings = config.trainer
        return DataLoader(
            usable,
            settings.batch_size,
            shuffle=split == "train",
            collate_fn=batcher,
            num_workers=settings.workers,
        )

    module = TranslationModule(card.new_network(), config.optimiser)
    loaders = loader("train", Batcher(card, config.max_joined)), loader("val", Batcher(card))
    engine.fit(config, module, *loaders)
    validation = _split(config, clips, "val")
    decoding = calibrate(Translator(card, module.network), validation, config.precision_target)
    card = card.model_copy(update={"decoding": decoding})
    scores = {"val": score(Translator(card, module.network), validation)}
    save_model(config.model_folder, card.model_copy(update={"scores": scores}), module.network)


def test(config: TranslationConfig) -> dict[str, Any]:
    clips = _split(config, wlasl.read_clips(config.corpus.folder), "test")
    return score(Translator.load(config.model_folder), clips)


def write_report(folder: Path, runs: Mapping[str, Sequence[Path]]) -> str:
    rows: list[Row] = []
    for variant, folders in runs.items():
        results = [json.loads((run / "test.json").read_bytes()) for run in folders]
        rows.append({"Model": variant})
        for name in results[0]:
            values = [result[name] for result in results if name in result]
            spread = stdev(values) if len(values) > 1 else None
            rows[-1][name] = (
                values[0] if name.endswith("clips") else {"mean": fmean(values), "sd": spread}
            )
    return write_table(folder / "scores", "Test scores, mean ± SD over seeds", rows)


def score(translator: Translator, clips: Sequence[Clip]) -> dict[str, Any]:
    """Shares of the clips. A reading with a sign too many is wrong."""
    vocabulary = set(translator.card.vocabulary)
    readings = {clip: translator.translate(clip.hands) for clip in clips}
    known = {c: r for c, r in readings.items() if set(c.glosses) <= vocabulary}
    outcomes = {
        "top_1": [r.glosses == c.glosses for c, r in known.items()],
        "top_5": [
            " ".join(c.glosses).lower() in [r.text, *(other.text for other in r.alternatives)]
            for c, r in known.items()
        ],
        "understood": [r.understood for r in known.values()],
        "right_when_understood": [r.glosses == c.glosses for c, r in known.items() if r.understood],
        "unknown_signs_understood": [r.understood for c, r in readings.items() if c not in known],
    }
    shares = {name: round(fmean(values), 4) for name, values in outcomes.items() if values}
    return {"clips": len(known), "unknown_sign_clips": len(readings) - len(known), **shares}


def _split(config: TranslationConfig, clips: Sequence[Clip], split: str) -> list[Clip]:
    chosen = [clip for clip in clips if clip.split == split]
    if not chosen:
        raise InputError(f"{config.corpus.folder}: no clip is in the {split} split")
    return chosen


def _new_card(config: TranslationConfig, clips: Sequence[Clip], command: str) -> TranslationCard:
    corpus, training = config.corpus, _split(config, clips, "train")
    glosses = {gloss for clip in training for gloss in clip.glosses}
    extras = {sign.upper() for sign in corpus.extra_signs}
    for sign in extras - glosses:
        known = sorted(gloss.lower() for gloss in glosses)
        raise InputError(f"corpus.extra_signs: {unknown('sign', sign.lower(), known)[:200]}")
    words = sorted({word for clip in training for word in clip.words})
    if config.architecture.decoder_layers and not words:
        raise InputError(f"{corpus.folder}: has no text, so set architecture.decoder_layers to 0")
    wanted = wlasl.subset(corpus.folder, corpus.subset) | extras if corpus.subset else glosses
    return TranslationCard(
        **config.card.model_dump(),
        command=command,
        architecture=config.architecture,
        features=config.features,
        language=config.language,
        vocabulary=tuple(sorted(glosses & wanted)),
        distractors=tuple(sorted(glosses - wanted)),
        words=tuple(words),
    )
