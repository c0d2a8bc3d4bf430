"""A conversation as one picture."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from sign_turntaking.core.events import Action
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.outputs.transcript import Transcript

_HAND_COLOURS = {
    Hands.MOVING: "#0072b2",
    Hands.HELD: "#56b4e9",
    Hands.LOWERING: "#e69f00",
    Hands.RESTING: "#e2e2e2",
    Hands.UNSEEN: "#555555",
}
_MARKS = {"claim": "#009e73", "yield": "#009e73", "give way": "#d55e00", "repair": "#cc79a7"}
_MAX_LABELS, _MAX_CURVE_POINTS = 40, 4000


def timeline_figure(transcript: Transcript) -> Figure:
    """A row per signer, and one for the robot."""
    observer = transcript.mode == "observer"
    heights = [3, 3] if observer else [3, 0.6]
    figure = Figure(figsize=(12, 1.3 + 0.6 * sum(heights)), layout="constrained")
    rows = figure.subplots(2, sharex=True, height_ratios=heights)
    marks: set[str] = set()
    for name, axes in zip("AB" if observer else "A", rows, strict=False):
        marks |= _draw_signer(axes, transcript, name)
    if not observer:
        spans = [(s.start - transcript.origin, s.end - s.start) for s in transcript.robot]
        rows[1].broken_barh(spans, (0.15, 0.7), color="#6a51a3")
        rows[1].set(ylim=(0, 1), yticks=[], ylabel="robot")
    rows[1].set(xlabel="seconds", xlim=(0, max(transcript.seconds, 1)))
    legend = [
        *(Patch(color=colour, label=state.name.lower()) for state, colour in _HAND_COLOURS.items()),
        Line2D([], [], color="black", linewidth=1, label="chance of more signing"),
        *(Line2D([], [], color=_MARKS[mark], linewidth=2, label=mark) for mark in sorted(marks)),
    ]
    figure.legend(
        handles=legend, loc="outside upper center", ncols=len(legend), frameon=False, fontsize=9
    )
    return figure


def _draw_signer(axes: Axes, transcript: Transcript, name: str) -> set[str]:
    origin = transcript.origin
    stretches = transcript.hands[name]
    for state, colour in _HAND_COLOURS.items():
        spans = [(s.start - origin, s.end - s.start) for s in stretches if s.hands == state]
        axes.broken_barh(spans, (-0.28, 0.2), color=colour, linewidth=0)
    curve = transcript.curves[name]
    step = len(curve.times) // _MAX_CURVE_POINTS + 1
    times = np.subtract(curve.times[::step], origin)
    axes.plot(times, curve.p_more[::step], color="black", linewidth=1)
    marks = set()
    for decision in transcript.decisions:
        if decision.turn is None or transcript.names[decision.turn.signer] != name:
            continue
        if decision.yields or decision.action == Action.REPAIR:
            mark = decision.verb.lower().replace("_", " ")
            axes.vlines(decision.t - origin, -0.3, 1.05, color=_MARKS[mark], linewidth=2)
            marks.add(mark)
    finals = transcript.finals(name)
    for index, final in enumerate(finals if len(finals) <= _MAX_LABELS else ()):
        reading = final.reading
        text = reading.text if len(reading.text) <= 32 else reading.text[:31] + "…"
        axes.text(
            (final.start + final.end) / 2 - origin,
            1.12 + 0.17 * (index % 2) * (len(finals) > 8),
            text if reading.understood else f"({text}?)",
            color="black" if reading.understood else "grey",
            horizontalalignment="center",
            parse_math=False,
            clip_on=True,
        )
    axes.set(ylim=(-0.3, 1.5), yticks=[0, 0.5, 1], ylabel=f"signer {name}")
    return marks
