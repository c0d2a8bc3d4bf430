"""An evaluation as one HTML page that needs nothing else."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from sign_turntaking.evaluation.scoring import Trial
from sign_turntaking.evaluation.tuning import Point
from sign_turntaking.outputs.timeline import timeline_figure


def render_report(
    scores: dict[str, Any], trials: Sequence[Trial], points: Sequence[Point], chosen: Point
) -> str:
    """`points` begins with the settings that were evaluated."""
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    timelines = [_inline(timeline_figure(trial.transcript, trial.turns)) for trial in trials]
    return page.render(scores=scores, timelines=timelines, curve=_inline(_curve(points, chosen)))


def _curve(points: Sequence[Point], chosen: Point) -> Figure:
    def place(some: Sequence[Point]) -> tuple[list[float], list[float]]:
        return [100 * p.outcome.cut_off_rate for p in some], [p.delay_s for p in some]

    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for policy, colour in (("timer", "#888888"), ("projection", "#0072b2")):
        tried = [point for point in points if point.settings.policy == policy]
        axes.plot(*place(tried), ".", color=colour, alpha=0.3)
        axes.step(*place(_front(tried)), "o-", where="post", color=colour, label=policy)
    axes.plot(*place(points[:1]), "s", color="#d55e00", mfc="none", ms=12, label="as evaluated")
    axes.plot(*place([chosen]), "*", color="#009e73", ms=14, label="best settings")
    axes.set(xlabel="turns cut off (%)", ylabel="median response delay (s)", ylim=(0, None))
    axes.set_xlim(-0.5, max(5, axes.get_xlim()[1]))
    axes.legend(frameon=False)
    return figure


def _front(points: Sequence[Point]) -> list[Point]:
    """The settings that no other beats on both counts, from the most careful on."""
    result: list[Point] = []
    for point in sorted(points, key=lambda point: (point.outcome.cut_off_rate, point.delay_s)):
        if not result or point.delay_s < result[-1].delay_s:
            result.append(point)
    return result


def _inline(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=90, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()
