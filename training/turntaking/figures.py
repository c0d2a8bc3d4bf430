"""Tallies to figures, with intervals that resample the transcripts and the runs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from training.turntaking.tallies import LEVELS

RESAMPLES = 2000

Array = NDArray[np.float64]
Measure = Callable[[dict[str, Any], Array], Array]  # a tally and (draws, transcripts) weights


def figures(tallies: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Of one run, or of runs that differ in their seed. Each figure has a 95% interval."""
    rng = np.random.default_rng(0)
    count = len(tallies[0]["losses"])
    weights = np.vstack([np.ones(count), rng.multinomial(count, [1 / count] * count, RESAMPLES)])
    picks = rng.integers(len(tallies), size=(len(tallies), RESAMPLES))

    def figure(measure: Measure, parts: Sequence[dict[str, Any]]) -> dict[str, float | None]:
        with np.errstate(invalid="ignore", divide="ignore"):
            values = np.array([measure(part, weights) for part in parts])  # (runs, draws)
        draws = np.take_along_axis(values[:, 1:], picks, 0).mean(0)
        # One transcript cannot be resampled, and an interval of no width would be a false claim.
        low, high = (
            np.nanpercentile(draws, [2.5, 97.5]).round(4).tolist() if count > 1 else (None, None)
        )
        spread = round(float(values[:, 0].std(ddof=1)), 4) if len(parts) > 1 else None
        return {
            "mean": round(float(values[:, 0].mean()), 4),
            "sd": spread,
            "low": low,
            "high": high,
        }

    result: dict[str, Any] = {
        name: figure(_mean_loss(mix), tallies)
        for name, mix in {
            "cross_entropy": (1, 0),
            "prior_cross_entropy": (0, 1),
            "gain_over_prior": (-1, 1),
        }.items()
    }
    result["tasks"] = {}
    for task in tallies[0]["tasks"]:
        result["tasks"][task] = {}
        for level in LEVELS:
            parts = [each["tasks"][task][level] for each in tallies]
            negatives, positives = np.sum(parts[0]["at_half"], axis=(0, 2)).tolist()
            result["tasks"][task][level] = {
                "positives": positives,
                "negatives": negatives,
                "constant_macro_f1": round(negatives / (2 * negatives + positives), 4),
                "threshold": round(float(np.mean([part["threshold"] for part in parts])), 4),
                **{name: figure(measure, parts) for name, measure in _MEASURES.items()},
            }
    return result


def _mean_loss(mix: tuple[int, int]) -> Measure:
    def measure(tally: dict[str, Any], weights: Array) -> Array:
        sums = weights @ np.array(tally["losses"])
        return sums[:, 1:] @ np.array(mix) / sums[:, 0]

    return measure


def _balanced_accuracy(table: str) -> Measure:
    def measure(tally: dict[str, Any], weights: Array) -> Array:
        confusion = np.tensordot(weights, tally[table], 1)
        return (confusion.diagonal(0, 1, 2) / confusion.sum(2)).mean(1)

    return measure


def _macro_f1(table: str) -> Measure:
    def measure(tally: dict[str, Any], weights: Array) -> Array:
        confusion = np.tensordot(weights, tally[table], 1)
        return (2 * confusion.diagonal(0, 1, 2) / (confusion.sum(1) + confusion.sum(2))).mean(1)

    return measure


def _auc(tally: dict[str, Any], weights: Array) -> Array:
    sizes = np.tensordot(weights, tally["at_half"], 1).sum(2)
    return (weights @ np.array(tally["wins"]) * weights).sum(1) / sizes.prod(1)


_MEASURES: dict[str, Measure] = {
    "balanced_accuracy": _balanced_accuracy("at_half"),
    "macro_f1": _macro_f1("at_half"),
    "auc": _auc,
    "tuned_balanced_accuracy": _balanced_accuracy("tuned"),
    "tuned_macro_f1": _macro_f1("tuned"),
}
