"""How much of a score, or of two models' difference, may be the luck of clips and seeds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sign_translation.sentences.metrics import bleu_counts, bleu_of_counts, word_errors

Outputs = list[dict[str, Any]]  # one run's, with `clip`, `meant` and `said` for each test clip

_RESAMPLES = 1000


def paired_p(first: Sequence[Outputs], second: Sequence[Outputs], by_bleu: bool) -> float | None:
    """Two-sided, for the mean over seeds of BLEU-4 or WER. None if the references differ.

    A bootstrap draws clips, the same for both models, and each model's seeds.
    """
    if [row["meant"] for row in first[0]] != [row["meant"] for row in second[0]]:
        return None
    counts = [np.array([_counts(run, by_bleu) for run in runs]) for runs in (first, second)]
    rng, clips = np.random.default_rng(0), counts[0].shape[1]

    def score(totals: Any) -> float:
        return bleu_of_counts(totals.tolist()) if by_bleu else totals[0] / totals[1]

    differences = np.zeros(_RESAMPLES)
    for index in range(_RESAMPLES):
        weights = np.bincount(rng.integers(clips, size=clips), minlength=clips)
        a, b = (np.mean([score(t) for t in rng.choice(weights @ c, len(c))]) for c in counts)
        differences[index] = a - b
    rarer = min((differences <= 1e-9).sum(), (differences >= -1e-9).sum())
    return min(1.0, 2 * (int(rarer) + 1) / (_RESAMPLES + 1))


def wer_interval(said: Sequence[str], meant: Sequence[str]) -> list[float]:
    """95%, from a bootstrap over sentences, because the takes of one share their errors."""
    sentences, sentence_of_clip = np.unique(meant, return_inverse=True)
    totals = np.zeros((len(sentences), 2))
    np.add.at(totals, sentence_of_clip, list(map(_word_counts, said, meant)))
    drawn = np.random.default_rng(0).choice(totals, (_RESAMPLES, len(sentences)))
    errors, words = drawn.sum(1).T
    return np.percentile(100 * errors / words, [2.5, 97.5]).tolist()


def _counts(run: Outputs, by_bleu: bool) -> list[list[int]]:
    pairs = [(row["said"], row["meant"]) for row in run if row["meant"]]
    return [bleu_counts(*pair) if by_bleu else _word_counts(*pair) for pair in pairs]


def _word_counts(said: str, meant: str) -> list[int]:
    return [word_errors(said.split(), meant.split()), len(meant.split())]
