import csv

import numpy as np
import pytest
from sklearn import metrics

from training.common.result_tables import write_table
from training.turntaking.figures import figures
from training.turntaking.tallies import Examination, Example, tally


def examination(seed):
    rng = np.random.default_rng(seed)
    labels = rng.random(400) < 0.3
    scores = (0.15 * labels + rng.random(400) * 0.5).round(2).astype(np.float32)  # with ties
    examples = [Example(i % 8, bool(labels[i]), scores[i : i + 1]) for i in range(400)]
    return Examination(np.tile([2.0, 4.0, 7.0], (8, 1)), {"shift_hold": examples}), labels, scores


def test_the_figures_are_those_of_scikit_learn():
    test, labels, scores = examination(0)
    result = figures([tally(test, examination(1)[0])])
    events = result["tasks"]["shift_hold"]["events"]
    wanted = {
        "balanced_accuracy": metrics.balanced_accuracy_score(labels, scores >= 0.5),
        "macro_f1": metrics.f1_score(labels, scores >= 0.5, average="macro"),
        "auc": metrics.roc_auc_score(labels, scores),
    }
    for name, value in wanted.items():
        assert events[name]["mean"] == pytest.approx(value, abs=1e-4)
        assert events[name]["low"] < value < events[name]["high"]
    constant = metrics.f1_score(labels, np.zeros_like(labels), average="macro")
    assert events["constant_macro_f1"] == pytest.approx(constant, abs=1e-4)
    assert result["gain_over_prior"]["mean"] == 1.5


def test_the_threshold_comes_from_validation_alone():
    thresholds = [
        tally(examination(test)[0], examination(validation)[0])["tasks"]["shift_hold"]["events"][
            "threshold"
        ]
        for test, validation in [(0, 1), (2, 1), (0, 3)]
    ]
    assert thresholds[0] == thresholds[1] != thresholds[2]


def test_names_stay_text_in_tables(tmp_path):
    markdown = write_table(
        tmp_path / "t", "T", [{"Model": "=a|<b>", "Score": {"mean": 0.5, "sd": 0.1}}]
    )
    assert r"| =a\|\<b\> | 0.500 ± 0.100 |" in markdown
    with (tmp_path / "t.csv").open() as file:
        assert list(csv.DictReader(file)) == [
            {"Model": "'=a|<b>", "Score": "0.5", "Score sd": "0.1"}
        ]
