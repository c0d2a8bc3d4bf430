"""All that is reported of a model on one split, and what it said of each clip."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from sign_translation.card import TranslationCard
from sign_translation.common.atomic import write_json
from sign_translation.common.errors import InputError
from sign_translation.network.transformer import TranslationNetwork
from training.common.index_tables import read_text
from training.translation.batches import loader
from training.translation.config import TranslationConfig
from training.translation.data.clip import glosses_of
from training.translation.data.identity import bare_name
from training.translation.examples import Example
from training.translation.module import word_loss
from training.translation.scoring import gloss_line, readings_of, scores_of


@torch.inference_mode()
def evaluate(
    config: TranslationConfig,
    card: TranslationCard,
    network: TranslationNetwork,
    examples: Sequence[Example],
    outputs: Path | None = None,
) -> dict[str, Any]:
    readings = readings_of(card, network, examples)
    scores = scores_of(card, examples, readings)
    if card.words:
        loss = count = 0.0
        for batch in loader(config, card, examples, training=False):
            batch = batch.to(network.norm.weight.device)
            loss += float(word_loss(network, network.encode(batch.features, batch.lengths), batch))
            count += int((batch.words >= 0).sum())
        scores["perplexity"] = round(math.exp(loss / count), 2)
    if outputs:
        rows = [
            {
                "clip": e.clip.name,
                "meant": e.clip.text if card.words else gloss_line(e.clip.glosses),
                "said": r.text if card.words else gloss_line(r.glosses),
                "confidence": round(r.confidence, 4),
                "model_written": e.clip.model_written,
            }
            for e, r in zip(examples, readings, strict=True)
            if not card.sign_frames or e.clip.glosses[0] in card.vocabulary
        ]
        write_json(outputs, rows)
    return scores


def with_glosses_from(path: Path, examples: Sequence[Example]) -> list[Example]:
    lines = (line.partition("|") for line in read_text(path).splitlines())
    glosses = {bare_name(name.strip()): glosses_of(line) for name, _, line in lines}
    try:
        return [
            Example(replace(e.clip, glosses=glosses[bare_name(e.clip.name)]), None)
            for e in examples
        ]
    except KeyError as error:
        raise InputError(f"{path}: has no line for {error}") from None
