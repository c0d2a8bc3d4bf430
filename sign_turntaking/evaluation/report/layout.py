"""The scores, which come run by run, arranged so that a table has the runs side by side."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sign_turntaking.evaluation.exchanges import VisitAccount
from sign_turntaking.evaluation.trials import Run
from sign_turntaking.recordings.bag_writer import ABOUT

Scores = dict[str, Any]


def keys_of(mappings: Iterable[Mapping[Any, Any]]) -> list[Any]:
    """Those of any, with the order of the fullest."""
    fullest_first = sorted(mappings, key=len, reverse=True)
    return list(dict.fromkeys(key for mapping in fullest_first for key in mapping))


def subjects(runs: Sequence[Scores]) -> dict[str, dict[str, Scores]]:
    """The figures by subject, and then by each run that has any."""
    return _side_by_side({run["name"]: run["figures"] for run in runs})


def questions(runs: Sequence[Scores]) -> list[Scores]:
    """Each question, with its figures and the reasons for asking again by run."""
    by_run = {
        run["name"]: {(q["prompt"], q["kind"], *q["options"]): q for q in run["questions"]}
        for run in runs
    }
    return [
        next(iter(asked.values()))
        | {
            "figures": {run: each["figures"] for run, each in asked.items() if each["figures"]},
            "asked_again_for": {run: each["asked_again_for"] for run, each in asked.items()},
        }
        for asked in _side_by_side(by_run).values()
    ]


def visits(runs: Sequence[Run]) -> dict[str, list[tuple[str, VisitAccount]]]:
    """By run, each with its recording's name."""
    return {run.name: [(t.name, visit) for t in run.trials for visit in t.visits] for run in runs}


def lacks_names(runs: Sequence[Run]) -> bool:
    """Whether the robot had a list of names that its bag, and so each replay, has not."""
    recorded = (trial for run in runs if run.name == "recorded" for trial in run.trials)
    return any(q.list_withheld for trial in recorded for _, q in trial.transcript.dialogue.shown)


def settings(runs: Sequence[Scores]) -> dict[str, dict[str, dict[str, list[Any]]]]:
    """By part, name and run: the values that its recordings have."""
    return {
        part: _side_by_side({run["name"]: _values(run["recordings"], part) for run in runs})
        for part in ABOUT
    }


def _values(recordings: Sequence[Scores], part: str) -> dict[str, list[Any]]:
    values: dict[str, list[Any]] = {}
    for recording in recordings:
        for name, value in sorted(recording.get(part, {}).items()):
            if value not in values.setdefault(name, []):
                values[name].append(value)
    return values


def _side_by_side(by_run: Mapping[str, Mapping[Any, Any]]) -> dict[Any, dict[str, Any]]:
    return {
        key: {run: each[key] for run, each in by_run.items() if key in each}
        for key in keys_of(by_run.values())
    }
