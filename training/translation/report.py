"""The tables of one or more runs: their scores, whether they differ, and their homonyms."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from sign_translation.common.errors import InputError
from sign_translation.kinds import read_translation_card
from training.common.result_tables import Row, write_table
from training.translation.homonym_report import write_homonyms
from training.translation.significance import Outputs, paired_p

OUTPUTS = "outputs.json"
_NEARLY_ALL = 0.8
_COLUMNS = {
    **{f"bleu{order}": f"BLEU-{order}" for order in range(1, 5)},
    "rouge_l": "ROUGE-L",
    "chrf": "chrF",
    "wer": "WER",
    "text_wer": "Text WER",
    "perplexity": "Perplexity",
    "top_1": "Top-1",
    "top_5": "Top-5",
    "understood": "Understood",
    "right_when_understood": "Right when understood",
    "unknown_signs_understood": "Unknown signs understood",
}
_FURTHER_ROWS = {
    "left_out_sentences": "left-out sentences",
    "predicted_glosses": "from predicted glosses",
}


def write_report(folder: Path, runs: Mapping[str, Sequence[Path]]) -> str:
    """`runs` holds each variant's run folders, one per seed. The first is the one to beat."""
    outputs: dict[str, list[Outputs]] = {
        variant: [json.loads((run / OUTPUTS).read_bytes()) for run in folders]
        for variant, folders in runs.items()
    }
    cards = {variant: read_translation_card(f[0] / "model") for variant, f in runs.items()}
    first = next(iter(runs))
    rows: list[Row] = []
    for variant, folders in runs.items():
        if any(_clips(each) != _clips(outputs[first][0]) for each in outputs[variant]):
            raise InputError(f"{folder}: {variant} and {first} have different test clips")
        results = [json.loads((run / "test.json").read_bytes()) for run in folders]
        rows.append({"Model": variant, **_figures([result["test"] for result in results])})
        by_bleu = bool(cards[variant].decoder_words)
        for name, figure in _figures([result["val"] for result in results]).items():
            if name in ("BLEU-4", "Top-1") or (name == "WER" and not by_bleu):
                rows[-1][f"Validation {name}"] = figure
        if variant != first:
            rows[-1][f"p against {first}"] = paired_p(outputs[first], outputs[variant], by_bleu)
        audit = results[0]["audit"]
        rows[-1]["Test clips"] = results[0]["test"]["clips"]
        rows[-1]["With a trained sentence"] = audit["with_a_trained_sentence"]
        if audit["with_model_written_text"]:
            rows[-1]["With model-written text"] = audit["with_model_written_text"]
        for name, label in _FURTHER_ROWS.items():
            if name in results[0]:
                figures = _figures([result[name] for result in results])
                rows.append({"Model": f"{variant}, {label}", **figures})
    write_homonyms(folder, {v: (cards[v].homonyms, outputs[v]) for v in runs if cards[v].homonyms})
    title = f"Test scores, as mean ± SD over seeds: {len(runs[first])}"
    columns = dict.fromkeys(name for row in rows for name in row)
    remarks = [
        f"{variant}: {remark}"
        for variant, seeds in outputs.items()
        for remark in dict.fromkeys(map(_sameness, seeds))
        if remark
    ]
    return write_table(folder / "scores", title, [columns | row for row in rows], remarks)


def _sameness(outputs: Outputs) -> str:
    """A model that ignores its input still earns BLEU, by saying a common sentence."""
    said, meant = (Counter(row[side] for row in outputs) for side in ("said", "meant"))
    if len(meant) < 2:
        return ""
    ((sentence, count),) = said.most_common(1)
    if count < _NEARLY_ALL * len(outputs) or count <= max(meant.values()):
        return ""
    clips = f"all {count}" if count == len(outputs) else f"{count} of {len(outputs)}"
    return (
        f'{clips} test clips got the same sentence, "{sentence}". '
        "Its scores do not show that it reads its input."
    )


def _clips(outputs: Outputs) -> list[str]:
    return [row["clip"] for row in outputs]


def _figures(results: Sequence[dict[str, Any]]) -> Row:
    found = {title: [r[name] for r in results if name in r] for name, title in _COLUMNS.items()}
    return {
        title: {"mean": fmean(values), "sd": stdev(values) if len(values) > 1 else None}
        for title, values in found.items()
        if values
    }
