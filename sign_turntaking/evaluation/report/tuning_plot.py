"""Delay against cut-offs, as a picture that a paper can take."""

import io
from collections.abc import Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

Place = tuple[float, float]  # the percentage of turns cut off, and the median delay in seconds


def tuning_plot(curve: Sequence[dict[str, Any]], best: dict[str, Any]) -> bytes | None:
    """An SVG, or None if no setting has a median delay. `curve` begins with the evaluated one."""
    if not _places(curve):
        return None
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for policy, colour in (("timer", "#888888"), ("projection", "#0072b2")):
        if tried := _places([each for each in curve if each["parameters"]["policy"] == policy]):
            axes.plot(*zip(*tried, strict=True), ".", color=colour, alpha=0.3)
            front = zip(*_front(tried), strict=True)
            axes.step(*front, "o-", where="post", color=colour, label=policy)
    for place in _places(curve[:1]):
        axes.plot(*place, "s", color="#d55e00", mfc="none", ms=12, label="as evaluated")
    for place in _places([best]):
        axes.plot(*place, "*", color="#009e73", ms=14, label="best settings")
    axes.set(xlabel="turns cut off (%)", ylabel="median response delay (s)", ylim=(0, None))
    axes.set_xlim(-0.5, max(5, axes.get_xlim()[1]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    picture = io.BytesIO()
    with rc_context({"svg.hashsalt": "report"}):  # or its ids would differ each time
        figure.savefig(picture, format="svg", metadata={"Date": None})
    return picture.getvalue()


def _places(points: Sequence[dict[str, Any]]) -> list[Place]:
    places = ((100 * p["false_cut_off_rate"], p["response_delay_s"]["median"]) for p in points)
    return [(cut_off, delay_s) for cut_off, delay_s in places if delay_s is not None]


def _front(places: Sequence[Place]) -> list[Place]:
    """The settings that no other beats on both counts, from the most careful on."""
    result: list[Place] = []
    for place in sorted(places):
        if not result or place[1] < result[-1][1]:
            result.append(place)
    return result
