"""An evaluation as one HTML page that needs nothing else."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from sign_turntaking.evaluation.trials import Run


def render_report(scores: dict[str, Any], runs: Sequence[Run]) -> str:
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    return page.render(scores=scores)
