"""A model's answers on a split, counted per transcript so that transcripts can be resampled."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray

from sign_turntaking.turns.projection.architecture import STATE_COUNT
from training.turntaking.network import ProjectionNetwork
from training.turntaking.states import future_states
from training.turntaking.tasks import TASKS, Answers, Scores
from training.turntaking.windows import WindowSet

LEVELS = ("frames", "events")


class Example(NamedTuple):
    transcript: int
    label: bool
    scores: Scores


@dataclass(frozen=True)
class Examination:
    losses: NDArray[np.float64]  # (transcripts, 3): windows, and the model's and the prior's sums
    examples: dict[str, list[Example]]  # by task


def state_prior(windows: WindowSet) -> torch.Tensor:
    """The log of each state's frequency, with one added to every count."""
    counts = torch.ones(STATE_COUNT)
    for part, start in windows.index:
        active = torch.from_numpy(windows.activity(part, start))
        counts += future_states(active, windows.config.bin_frames).bincount(minlength=STATE_COUNT)
    return (counts / counts.sum()).log()


@torch.inference_mode()
def examine(network: ProjectionNetwork, windows: WindowSet, prior: torch.Tensor) -> Examination:
    device = next(network.parameters()).device
    losses = np.zeros((len(windows.parts), 3))
    examples: dict[str, list[Example]] = defaultdict(list)
    events = (each for part in range(len(windows.parts)) for each in windows.events(part))
    for item, ((part, _), found) in enumerate(zip(windows.index, events, strict=True)):
        window = windows[item]
        logits = network([x[None].to(device) for x in window.inputs])[0][0].cpu()
        losses[part] += (1, F.cross_entropy(logits, window.states), -prior[window.states].mean())
        answers = Answers(logits)
        for name, task in TASKS.items():
            for label, scores in task.examples(found, answers, windows.config.events):
                examples[name].append(Example(part, label, scores.copy()))
    seed = windows.config.split.seed
    return Examination(
        losses,
        {
            n: _balanced(each, seed) if TASKS[n].balanced else each
            for n, each in sorted(examples.items())
        },
    )


def tally(test: Examination, validation: Examination) -> dict[str, Any]:
    """What `figures` needs, as JSON. A task that lacks either class is left out."""
    tasks: dict[str, Any] = {}
    for name in TASKS:
        examples = test.examples.get(name, [])
        if len({example.label for example in examples}) == 2:
            tasks[name] = {
                level: _count(examples, level, len(test.losses), validation.examples.get(name, []))
                for level in LEVELS
            }
    return {"losses": test.losses.tolist(), "tasks": tasks}


def count_wins(
    transcripts: NDArray[Any], labels: NDArray[Any], scores: NDArray[Any], count: int
) -> NDArray[np.float64]:
    """How often one transcript's positives outscore another's negatives: the AUC's numerator."""
    wins = np.zeros((count, count))
    for other in range(count):
        negatives = np.sort(scores[~labels & (transcripts == other)])
        beaten = sum(np.searchsorted(negatives, scores[labels], side) for side in ("left", "right"))
        wins[:, other] = np.bincount(transcripts[labels], beaten / 2, count)
    return wins


def _balanced(examples: list[Example], seed: int) -> list[Example]:
    """Every run, and every task on the same events, gets the same negatives."""
    rng = np.random.default_rng(seed)
    positives = [example for example in examples if example.label]
    negatives = [example for example in examples if not example.label]
    return positives + [negatives[i] for i in rng.permutation(len(negatives))[: len(positives)]]


def _flat(examples: list[Example], level: str) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    scores = [e.scores if level == "frames" else e.scores.mean(keepdims=True) for e in examples]
    sizes = [len(each) for each in scores]
    transcripts = np.repeat([example.transcript for example in examples], sizes)
    return (
        transcripts,
        np.repeat([example.label for example in examples], sizes),
        np.concatenate(scores),
    )


def _best_threshold(examples: list[Example], level: str) -> float:
    """The one with the highest balanced accuracy."""
    if len({example.label for example in examples}) < 2:
        return 0.5
    _, labels, scores = _flat(examples, level)
    candidates = np.unique(scores)
    missed, rejected = (
        np.searchsorted(np.sort(scores[labels == c]), candidates) for c in (True, False)
    )
    return float(candidates[np.argmax(rejected / (~labels).sum() - missed / labels.sum())])


def _count(
    examples: list[Example], level: str, count: int, validation: list[Example]
) -> dict[str, Any]:
    transcripts, labels, scores = _flat(examples, level)
    threshold = _best_threshold(validation, level)

    def confusion(cut: float) -> list[Any]:
        table = np.zeros((count, 2, 2), int)  # transcript, truth, answer
        np.add.at(table, (transcripts, labels.astype(int), (scores >= cut).astype(int)), 1)
        return table.tolist()

    return {
        "at_half": confusion(0.5),
        "threshold": threshold,
        "tuned": confusion(threshold),
        "wins": count_wins(transcripts, labels, scores, count).tolist(),
    }
