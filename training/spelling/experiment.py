"""Train a reader of letters and digits on single hands, and score it."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.utils.data import BatchSampler, DataLoader, TensorDataset, WeightedRandomSampler

from sign_translation.common.cards import read_card
from sign_translation.common.model_folder import load_weights, save_model
from sign_translation.spelling.card import SpellingCard
from sign_translation.spelling.letters import DIGITS, LETTERS
from sign_translation.spelling.network import ShapeNetwork
from training.common import engine
from training.common.result_tables import write_table
from training.spelling.config import HandSource, SpellingConfig
from training.spelling.hands import read_hands, varied

_MOVING = "jz"  # a single hand shows only a moment of these
_IGNORED = -100
# These look like a symbol of the other alphabet. The rest are other shapes there.
_LOOK_ALIKES = "0126924" + "odvwfuzkbrxegh"
# Letters come from few people. Logits that are sharpened in training alone are less sure of others.
_LETTER_TEMPERATURE = 1.5


class _Module(engine.LossModule):
    def __init__(self, card: SpellingCard, learning_rate: float) -> None:
        super().__init__()
        self.network, self._card, self._learning_rate = card.new_network(), card, learning_rate

    def loss(self, batch: Sequence[Tensor]) -> Tensor:
        hands, symbols, targets = batch
        logits = self.network(varied(hands, symbols) if self.training else hands[..., :2])
        losses = []
        for alphabet, target in zip(self._card.alphabets, targets.T, strict=True):
            sharpness = _LETTER_TEMPERATURE if self.training and alphabet != DIGITS else 1
            own = logits[:, self._card.columns(alphabet)]
            losses.append(F.cross_entropy(sharpness * own, target))
        return torch.stack(losses).nan_to_num().sum()

    def configure_optimizers(self) -> Any:
        optimiser = torch.optim.AdamW(self.parameters(), self._learning_rate, weight_decay=0.05)
        return engine.one_cycle(self.trainer, optimiser)


def prepare(config: SpellingConfig) -> None:
    engine.check_folder(config)
    for split in ("train", "val", "test"):
        print(f"{split}: {sum(len(read_hands(s).symbols) for s in getattr(config, split))} hands")


def prepare_and_train(config: SpellingConfig, command: str) -> None:
    prepare(config)
    train(config, command)


def train(config: SpellingConfig, command: str) -> None:
    if not engine.begin(config):
        return
    alphabets = (LETTERS, DIGITS) if config.digits else (LETTERS,)
    text = config.card.model_dump()
    card = SpellingCard(**text, command=command, alphabets=alphabets, width=config.width)
    training, weights = _dataset(config.train, alphabets)
    draws = WeightedRandomSampler(weights, config.hands_per_epoch)
    batches = BatchSampler(draws, config.trainer.batch_size, drop_last=True)
    module = _Module(card, config.learning_rate)
    validation = DataLoader(_dataset(config.val, alphabets)[0], 4096)
    engine.fit(config, module, DataLoader(training, None, sampler=batches), validation)
    scores = {"val": _scores(card, module.network, config.val)}
    save_model(config.model_folder, card.model_copy(update={"scores": scores}), module.network)


def test(config: SpellingConfig) -> dict[str, Any]:
    card = read_card(config.model_folder, SpellingCard)
    network = card.new_network()
    load_weights(config.model_folder, network, "cpu")
    return _scores(card, network, config.test)


def write_report(folder: Path, runs: dict[str, list[Path]]) -> str:
    rows = [
        {"run": name} | json.loads((run / "test.json").read_bytes())
        for name, folders in runs.items()
        for run in folders
    ]
    return write_table(folder / "letters", "Single hands that are read right", rows)


def _dataset(
    sources: Sequence[HandSource], alphabets: Sequence[str]
) -> tuple[TensorDataset, list[float]]:
    """The hands with a class in each alphabet, and weights that even out sources and symbols."""
    points, symbols, targets, weights = [], [], [], []
    for source in sources:
        hands = read_hands(source)
        counts = Counter(hands.symbols)
        points.append(hands.points)
        symbols += hands.symbols
        targets += [[_class(symbol, each) for each in alphabets] for symbol in hands.symbols]
        weights += [source.weight / counts[symbol] for symbol in hands.symbols]
    symbol_ids = torch.from_numpy(np.unique(symbols, return_inverse=True)[1])
    return TensorDataset(torch.cat(points), symbol_ids, torch.tensor(targets)), weights


def _class(symbol: str, alphabet: str) -> int:
    if symbol in _MOVING:
        return _IGNORED
    if symbol in alphabet:
        return alphabet.index(symbol)
    return _IGNORED if symbol in _LOOK_ALIKES else len(alphabet)


@torch.inference_mode()
def _scores(
    card: SpellingCard, network: ShapeNetwork, sources: Sequence[HandSource]
) -> dict[str, float]:
    """The share of each alphabet's still hands that is read right."""
    points, _, targets = _dataset(sources, card.alphabets)[0].tensors
    logits, scores = network(points[..., :2]), {}
    for alphabet, target in zip(card.alphabets, targets.T, strict=True):
        own = (target >= 0) & (target < len(alphabet))
        best = logits[own, card.columns(alphabet)].argmax(1)
        if own.any():
            name = "digits" if alphabet == DIGITS else "letters"
            scores[name] = round(float((best == target[own]).float().mean()), 4)
    return scores
