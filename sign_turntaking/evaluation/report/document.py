"""The page's template, filled with the scores, its own scripts and the plotting library."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from sign_translation.common.errors import InputError
from sign_turntaking.evaluation import drafts
from sign_turntaking.evaluation.report import bokeh_scripts, layout
from sign_turntaking.evaluation.report.tuning_plot import tuning_plot
from sign_turntaking.evaluation.report.videos import Video
from sign_turntaking.evaluation.report.viewer import Viewer
from sign_turntaking.evaluation.trials import Run
from sign_turntaking.outputs.provenance import describe_change

_PAGE = Path(__file__).with_name("page")
_OWN_SCRIPTS = ("blocks.js", "timeline.js", "player.js", "panel.js", "viewer.js")


def render_report(scores: dict[str, Any], runs: Sequence[Run], videos: Mapping[str, Video]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"base64": _base64, "sha256": _sha256, "keys_of": layout.keys_of}
    environment.filters["describe_change"] = describe_change
    return environment.get_template("report.html").render(
        scores=scores,
        draft_warnings=drafts.warnings_of(scores),
        lacks_names=not scores.get("question") and layout.lacks_names(runs),
        reasons_by_run={run["name"]: run["asked_again_for"] for run in scores["runs"]},
        visits_by_run=layout.visits(runs),
        subjects=layout.subjects(scores["runs"]),
        questions=layout.questions(scores["runs"]),
        settings=layout.settings(scores["runs"]),
        tuning_plot=tuning_plot(scores["curve"], scores["best"]),
        viewer=Viewer(runs, videos),
        scripts=_scripts(),
    )


def _scripts() -> list[str]:
    bokeh = [bokeh_scripts.FOLDER / name for name in bokeh_scripts.SHA256]
    if not all(file.is_file() for file in bokeh):
        raise InputError(
            f"{bokeh_scripts.FOLDER}: the report's scripts are missing; install the package "
            "again, or run `python fetch_networks.py` in a checkout"
        )
    files = [*bokeh, *(_PAGE / name for name in _OWN_SCRIPTS)]
    return [file.read_text(encoding="utf-8") for file in files]


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _sha256(script: str) -> str:
    """By which the page's policy lets only these scripts run."""
    return _base64(hashlib.sha256(script.encode()).digest())
