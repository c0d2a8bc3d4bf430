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

from sign_translation.common.errors import InputError
from sign_translation.common.model_folder import save_model
from sign_translation.spelling.card import ASL_DRAWN, SpellingCard, letters_among
from sign_translation.spelling.letters import DIGITS, LETTERS
from sign_translation.spelling.network import ShapeNetwork
from sign_translation.spelling.speller import Speller
from training.common import engine
from training.common.result_tables import write_table
from training.spelling.config import HandSource, SpellingConfig
from training.spelling.hands import read_hands, varied
from training.spelling.network import TrainableShapeNetwork

_IGNORED = -100
# Letters come from few people. Logits that are sharpened in training alone are less sure of others.
_LETTER_TEMPERATURE = 1.5
_OF_USE = 0.8  # of single hands read right; a held shape is read from many


class _Module(engine.LossModule):
    def __init__(self, card: SpellingCard, learning_rate: float) -> None:
        super().__init__()
        self.network = TrainableShapeNetwork(card)
        self._card, self._learning_rate = card, learning_rate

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
    print(f"alphabets: {', '.join(_card(config, '').alphabets)}; any other label is no symbol")


def prepare_and_train(config: SpellingConfig, command: str) -> None:
    prepare(config)
    train(config, command)


def train(config: SpellingConfig, command: str) -> None:
    if not engine.begin(config):
        return
    card = _card(config, command)
    training, weights = _dataset(config.train, card, config.shared_shapes)
    draws = WeightedRandomSampler(weights, config.hands_per_epoch)
    batches = BatchSampler(draws, config.trainer.batch_size, drop_last=True)
    module = _Module(card, config.learning_rate)
    validation = DataLoader(_dataset(config.val, card, config.shared_shapes)[0], 4096)
    engine.fit(config, module, DataLoader(training, None, sampler=batches), validation)
    scores = {"val": _scores(card, module.network.in_numpy(), config.val)}
    save_model(config.model_folder, card.model_copy(update={"scores": scores}), module.network)


def verdict(config: SpellingConfig) -> str:
    scores = Speller.load(config.model_folder).card.scores["val"]
    lines = [
        f"It reads {share:.0%} of the validation {name} right." for name, share in scores.items()
    ]
    lines.append("How often it accepts unknown shapes was not measured.")
    if not scores:
        lines.append("Nor was anything else, because no validation hand shows one of its symbols.")
    elif min(scores.values()) < _OF_USE:
        lines.append("It is of little use yet, because it misreads too many. Add people's hands.")
    else:
        lines.append("It is of use, as far as that was measured.")
    return "\n".join(lines)


def test(config: SpellingConfig) -> dict[str, Any]:
    speller = Speller.load(config.model_folder)
    return _scores(speller.card, speller.network, config.test)


def write_report(folder: Path, runs: dict[str, list[Path]]) -> str:
    rows = [
        {"run": name} | json.loads((run / "test.json").read_bytes())
        for name, folders in runs.items()
        for run in folders
    ]
    return write_table(folder / "letters", "Single hands that are read right", rows)


def _card(config: SpellingConfig, command: str) -> SpellingCard:
    """Its alphabets follow the training labels, and each still symbol must have hands."""
    labels = {symbol for source in config.train for symbol in read_hands(source).symbols}
    drawn = config.drawn
    if drawn is None:
        drawn = ASL_DRAWN if labels & set(LETTERS) else {}
    letters = config.letters or letters_among(labels | drawn.keys())
    digits = DIGITS if config.digits and labels & set(DIGITS) else ""
    if not letters + digits:
        raise InputError("train: no label is a single letter or digit")
    if lacking := [each for each in letters + digits if each not in labels | drawn.keys()]:
        raise InputError(f"train: no hand has the label {', '.join(lacking)}")
    return SpellingCard(
        **config.card.model_dump(),
        command=command,
        alphabets=tuple(filter(None, (letters, digits))),
        drawn={letter: movement for letter, movement in drawn.items() if letter in letters},
        look_alikes=tuple(group for group in config.look_alikes if set(group) & set(letters)),
        width=config.width,
    )


def _dataset(
    sources: Sequence[HandSource], card: SpellingCard, shared_shapes: str = ""
) -> tuple[TensorDataset, list[float]]:
    """The hands with a class in each alphabet, and weights that even out sources and symbols."""
    points, symbols, targets, weights = [], [], [], []
    for source in sources:
        hands = read_hands(source)
        counts = Counter(hands.symbols)
        points.append(hands.points)
        symbols += hands.symbols
        targets += [_classes(symbol, card, shared_shapes) for symbol in hands.symbols]
        weights += [source.weight / counts[symbol] for symbol in hands.symbols]
    symbol_ids = torch.from_numpy(np.unique(symbols, return_inverse=True)[1])
    return TensorDataset(torch.cat(points), symbol_ids, torch.tensor(targets)), weights


def _classes(symbol: str, card: SpellingCard, shared_shapes: str) -> list[int]:
    """In each alphabet. A single hand shows only a moment of a drawn letter, so it has none."""
    classes = []
    for alphabet in card.alphabets:
        if symbol in set(alphabet) - card.drawn.keys():
            classes.append(alphabet.index(symbol))
        elif symbol in card.drawn or symbol in set(shared_shapes):
            classes.append(_IGNORED)
        else:
            classes.append(len(alphabet))
    return classes


def _scores(
    card: SpellingCard, network: ShapeNetwork, sources: Sequence[HandSource]
) -> dict[str, float]:
    """The share of each alphabet's still hands that is read right."""
    points, _, targets = _dataset(sources, card)[0].tensors
    logits, scores = torch.from_numpy(network(points[..., :2].numpy())), {}
    for alphabet, target in zip(card.alphabets, targets.T, strict=True):
        own = (target >= 0) & (target < len(alphabet))
        best = logits[own, card.columns(alphabet)].argmax(1)
        if own.any():
            name = "digits" if alphabet == DIGITS else "letters"
            scores[name] = round(float((best == target[own]).float().mean()), 4)
    return scores
