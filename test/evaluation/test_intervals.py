"""Intervals hold the truth as often as they claim, and no figure is given without a meaning."""

import math

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from sign_translation.sentences import metrics
from sign_turntaking.evaluation.intervals import Case, Measure, Resampling, mean, quantile
from sign_turntaking.evaluation.measures import _auc
from sign_turntaking.evaluation.scoring import percentile


def measure(visits, statistic=mean, unit="share"):
    """Each visit is a list of its cases' values, and lasts a second."""
    cases = [Case("day", t + 0.5, (each,)) for t, visit in enumerate(visits) for each in visit]
    return Measure("", unit, statistic, cases)


def by_visit(count):
    return Resampling({"day": list(range(1, count))})


def test_an_interval_allows_for_visitors_who_fail_again_and_again():
    rng, resampling = np.random.default_rng(0), by_visit(40)
    trials = ([[rng.random() < 0.3] * 8 for _ in range(40)] for _ in range(100))
    figures = [resampling.figure(measure(visits)) for visits in trials]
    assert sum(each["low"] <= 0.3 <= each["high"] for each in figures) >= 90


def test_no_error_in_a_few_turns_is_no_certainty():
    figure = by_visit(20).figure(measure([[False]] * 20))
    assert (figure["value"], figure["low"], round(figure["high"], 2)) == (0, 0, 0.16)
    never = measure([[False]] * 20, unit="")
    for figure in (by_visit(20).figure(never), by_visit(20).difference(never, never)):
        assert (figure["value"], figure["low"], figure["high"]) == (0, None, None)


def test_a_paired_difference_is_sure_where_visits_differ_widely_and_the_runs_alike():
    base = [[float(delay)] for delay in range(21)]
    delays = (measure(each, quantile(0.5), "s") for each in (base, np.add(base, 0.25)))
    difference = by_visit(21).difference(*delays)
    assert [difference[part] for part in ("value", "low", "high")] == [0.25] * 3


def test_a_few_visits_give_a_median_no_interval():
    figure = by_visit(4).figure(measure([[1.0, 2.0]] * 4, quantile(0.5), "s"))
    assert (figure["value"], figure["low"], figure["high"]) == (1.5, None, None)


@pytest.mark.parametrize(
    ("values", "fraction", "expected"),
    [
        ([1, math.inf, math.inf], 0.5, None),
        ([1, 2, math.inf], 0.5, 2),
        (range(19), 0.95, None),
        (range(40), 0.95, percentile(range(40), 0.95)),
        ([], 0.5, None),
    ],
)
def test_a_quantile_needs_cases_beyond_it_and_a_finite_value(values, fraction, expected):
    assert measure([values], quantile(fraction)).value == expected


def test_weighted_scores_equal_the_libraries_on_repeated_cases():
    rng = np.random.default_rng(0)
    values = np.stack([rng.random(30) < 0.5, rng.integers(0, 5, 30)], 1).astype(float)
    weights = rng.integers(0, 3, 30)
    expected = roc_auc_score(*values.T, sample_weight=weights)
    assert _auc(values, weights[None].astype(float))[0] == pytest.approx(expected)
    said, meant = (
        ["where is the toilet now", "yes", ""],
        ["where is the toilet", "no", "help me to sit"],
    )
    whole = metrics.text_scores(said, meant) | {"wer": metrics.word_error_rate(said, meant)}
    scores = {"wer": metrics.WER, "bleu4": metrics.BLEU_4, "chrf": metrics.CHR_F}
    for name, score in (scores | {"rouge_l": metrics.ROUGE_L}).items():
        sums = np.sum(list(map(score.counts, said, meant)), 0, float)
        assert score.of_counts(sums) == pytest.approx(whole[name])
