"""Tested runs as the paper's tables, with the published values beside them, and as a plot."""

import json
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from sign_translation.common.atomic import atomic_write
from training.common.result_tables import Row, write_table
from training.turntaking import published
from training.turntaking.figures import figures
from training.turntaking.tasks import TASKS

_PAPER = "published (Public DGS Corpus)"
_PAPER_TASKS = ("shift_hold", "shift_prediction_600_ms", "shift_prediction")
_PAPER_MEASURES = {"balanced_accuracy": "bal-acc", "macro_f1": "macro-F1"}
_COLUMNS = [
    "Test CE",
    *(f"{TASKS[t].title} {m}" for t in _PAPER_TASKS for m in _PAPER_MEASURES.values()),
]


def write_report(folder: Path, runs: Mapping[str, Sequence[Path]]) -> str:
    """`runs` holds each variant's run folders, one per seed. Returns the main table."""
    results = {}
    for variant, folders in runs.items():
        result = json.loads((folders[0] / "test.json").read_bytes())
        results[variant] = result | figures(
            [json.loads((f / "tallies.json").read_bytes()) for f in folders]
        )
    first = next(iter(results.values()))
    seeds = len(next(iter(runs.values())))
    write_table(folder / "table_1", f"{first['data']} in the form of Table I", _table_1(first))
    with atomic_write(folder / "table_2.png") as temporary:
        _plot(results).savefig(temporary, dpi=110)
    write_table(
        folder / "tasks",
        f"All tasks on {first['data']}, with 95% intervals over transcripts and seeds",
        _all_tasks(results),
    )
    title = f"{first['data']} in the form of Table II: per frame, threshold 0.5, seeds: {seeds}"
    return write_table(folder / "table_2", title, _table_2(results))


def _table_1(result: dict[str, Any]) -> list[Row]:
    rows: list[Row] = []
    for split, counts in result["counts"].items():
        kinds = {"SHIFT": "shift", "HOLD": "hold", "SHIFT-prediction": "pred_shift"}
        for unit in ("frames", "events"):
            row = {"Split": split, "Data": result["data"], "Dialogues": counts["dialogues"]}
            counted = {title: counts[kind][unit] for title, kind in kinds.items()}
            rows.append({**row, "Hours": counts["hours"], "Unit": unit, **counted})
        dialogues, hours, *events = published.TABLE_I[split]
        rows.append(
            dict(
                zip(rows[0], (split, _PAPER, dialogues, hours, "not stated", *events), strict=True)
            )
        )
    return rows


def _paper_figures(result: dict[str, Any]) -> list[dict[str, Any] | None]:
    levels = [result["tasks"].get(task, {}).get("frames", {}) for task in _PAPER_TASKS]
    return [result["cross_entropy"], *(level.get(m) for level in levels for m in _PAPER_MEASURES)]


def _published(result: dict[str, Any]) -> Sequence[tuple[float, float]]:
    same = (
        v for k, v in published.TABLE_II.items() if set(k.split("+")) == set(result["modalities"])
    )
    return next(same, ())


def _table_2(results: dict[str, Any]) -> list[Row]:
    def row(model: str, data: str, cells: Sequence[Any]) -> Row:
        return {"Model": model, "Data": data, **dict(zip_longest(_COLUMNS, cells))}

    first = next(iter(results.values()))
    constant: list[Any] = [first["prior_cross_entropy"]["mean"]]
    for task in _PAPER_TASKS:
        level = first["tasks"].get(task, {}).get("frames")
        constant += [0.5, level["constant_macro_f1"]] if level else [None, None]
    rows = [row("constant", first["data"], constant), row("constant", _PAPER, published.CONSTANT)]
    for variant, result in results.items():
        cells = [f and {"mean": f["mean"], "sd": f["sd"]} for f in _paper_figures(result)]
        rows.append(row(variant, result["data"], cells))
        if values := _published(result):
            rows.append(row(variant, _PAPER, [{"mean": mean, "sd": sd} for mean, sd in values]))
    return rows


def _all_tasks(results: dict[str, Any]) -> list[Row]:
    titles = {
        "balanced_accuracy": "Bal-acc (constant: 0.5)",
        "macro_f1": "Macro-F1",
        "auc": "AUC (constant: 0.5)",
        "tuned_balanced_accuracy": "Bal-acc, threshold from validation",
        "tuned_macro_f1": "Macro-F1, threshold from validation",
    }
    return [
        {
            "Model": variant,
            "Task": TASKS[task].title,
            "Unit": unit,
            "Positives": level["positives"],
            "Negatives": level["negatives"],
            "Constant's macro-F1": level["constant_macro_f1"],
            **{title: level[name] | {"sd": None} for name, title in titles.items()},
        }
        for variant, result in results.items()
        for task, levels in result["tasks"].items()
        for unit, level in levels.items()
    ]


def _plot(results: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(22, 1.8 + 0.4 * len(results)), layout="constrained")
    panels = figure.subplots(1, len(_COLUMNS), sharey=True)
    for place, result in enumerate(results.values()):
        for axes, ours in zip(panels, _paper_figures(result), strict=True):
            if ours:
                axes.plot(ours["mean"], place - 0.12, "o", color="#0072b2")
                axes.plot([ours["low"], ours["high"]], [place - 0.12] * 2, color="#0072b2")
        for axes, (mean, sd) in zip(panels, _published(result), strict=False):
            axes.errorbar(mean, place + 0.12, xerr=sd, fmt="s", color="#999999")
    for axes, title in zip(panels, _COLUMNS, strict=True):
        axes.set_title(title, fontsize=9)
    panels[0].set(
        yticks=range(len(results)), yticklabels=list(results), ylim=(len(results) - 0.5, -0.5)
    )
    data = next(iter(results.values()))["data"]
    figure.suptitle(f"Blue: {data}, with 95% intervals. Grey: {_PAPER}, ± SD.", parse_math=False)
    return figure
