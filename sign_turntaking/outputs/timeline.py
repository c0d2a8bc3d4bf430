"""A conversation as one picture. Pillow draws it, since Matplotlib takes half a second to start."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from sign_turntaking.core.events import Action
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.outputs.overlay import font_of
from sign_turntaking.outputs.transcript import Stretch, Transcript

_HAND_COLOURS = {
    Hands.MOVING: "#0072b2",
    Hands.HELD: "#56b4e9",
    Hands.LOWERING: "#e69f00",
    Hands.RESTING: "#e2e2e2",
    Hands.UNSEEN: "#555555",
}
MARK_COLOURS = {"claim": "#009e73", "yield": "#009e73", "give way": "#d55e00", "repair": "#cc79a7"}
_ROBOT_COLOUR = "#6a51a3"
_MAX_LABELS, _MAX_CURVE_POINTS, _MAX_TICKS = 40, 4000, 12

# In pixels of the drawing, which is halved at the end to smooth its lines.
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 2640, 130, 2590, 76, 104
_SIGNER_HEIGHT, _ROBOT_HEIGHT, _GAP = 460, 92, 28
_FONT_SIZE, _TICK = 28, 10


class _Row(NamedTuple):
    """Its edges in pixels, and the values that they stand for."""

    top: int
    bottom: int
    lowest: float
    highest: float

    def y(self, value: float) -> float:
        share = (value - self.lowest) / (self.highest - self.lowest)
        return self.bottom - share * (self.bottom - self.top)


def timeline_picture(transcript: Transcript) -> Image.Image:
    """A row per signer, and one for the robot."""
    is_observer = transcript.mode == "observer"
    first = _Row(_TOP, _TOP + _SIGNER_HEIGHT, lowest=-0.3, highest=1.5)
    top, height = first.bottom + _GAP, _SIGNER_HEIGHT if is_observer else _ROBOT_HEIGHT
    second = first._replace(top=top, bottom=top + height)
    sheet = _Sheet(transcript, second.bottom + _BOTTOM)
    sheet.signer(first, "A")
    if is_observer:
        sheet.signer(second, "B")
    else:
        sheet.robot(second)
    sheet.time_axis(second.bottom)
    sheet.legend()
    return sheet.picture.reduce(2)


class _Sheet:
    def __init__(self, transcript: Transcript, height: int) -> None:
        self._transcript, self._seconds = transcript, max(transcript.seconds, 1)
        self.picture = Image.new("RGB", (_WIDTH, height), "white")
        self._draw, self._font = ImageDraw.Draw(self.picture), font_of(_FONT_SIZE)
        self._marks: set[str] = set()

    def signer(self, row: _Row, name: str) -> None:
        transcript = self._transcript
        for stretch in transcript.hands[name]:
            self._bar(stretch, row.y(-0.08), row.y(-0.28), _HAND_COLOURS[stretch.hands])
        curve = transcript.curves[name]
        step = len(curve.times) // _MAX_CURVE_POINTS + 1
        points = zip(
            map(self._x, curve.times[::step]), map(row.y, curve.p_more[::step]), strict=True
        )
        self._draw.line(list(points), "black", width=3)
        for decision in transcript.decisions:
            is_own = decision.turn and transcript.names[decision.turn.signer] == name
            if is_own and (decision.yields or decision.action == Action.REPAIR):
                mark, x = decision.verb.lower().replace("_", " "), self._x(decision.t)
                self._draw.line([x, row.y(1.05), x, row.bottom], MARK_COLOURS[mark], width=6)
                self._marks.add(mark)
        self._words(row, name)
        for value in (0.0, 0.5, 1.0):
            self._draw.line([_LEFT - _TICK, row.y(value), _LEFT, row.y(value)], "black", width=2)
            self._write(_LEFT - 2 * _TICK, row.y(value), str(value), "rm")
        self._frame(row, f"signer {name}")

    def robot(self, row: _Row) -> None:
        for stretch in self._transcript.robot:
            self._bar(stretch, row.top + _TICK, row.bottom - _TICK, _ROBOT_COLOUR)
        self._frame(row, "robot")

    def time_axis(self, y: int) -> None:
        decade = 10.0 ** math.floor(math.log10(self._seconds / _MAX_TICKS))
        step = next(decade * n for n in (1, 2, 5, 10) if self._seconds <= _MAX_TICKS * decade * n)
        for seconds in step * np.arange(int(self._seconds / step) + 1):
            x = self._x(self._transcript.origin + seconds)
            self._draw.line([x, y, x, y + _TICK], "black", width=2)
            self._write(x, y + 3 * _TICK, f"{seconds:g}")
        self._write((_LEFT + _RIGHT) / 2, y + 7 * _TICK, "seconds")

    def legend(self) -> None:
        keys = [(state.name.lower(), colour, 22) for state, colour in _HAND_COLOURS.items()]
        keys.append(("chance of more signing", "black", 3))
        keys += [(mark, MARK_COLOURS[mark], 6) for mark in sorted(self._marks)]
        x, y = float(_LEFT), _TOP / 2
        for label, colour, thickness in keys:
            self._draw.line([x, y, x + 56, y], colour, thickness)
            self._write(x + 72, y, label, "lm")
            x += 120 + self._font.getlength(label)

    def _words(self, row: _Row, name: str) -> None:
        finals = self._transcript.finals(name)
        for index, final in enumerate(finals if len(finals) <= _MAX_LABELS else ()):
            text, colour = " ".join(final.reading.text.split()), "black"
            if len(text) > 32:
                text = text[:31] + "…"
            if not final.reading.understood:
                text, colour = f"({text}?)", "grey"
            is_raised = len(finals) > 8 and index % 2  # so that neighbours do not overlap
            x, y = self._x((final.start + final.end) / 2), row.y(1.33 if is_raised else 1.16)
            self._write(x, y, text, colour=colour)

    def _frame(self, row: _Row, title: str) -> None:
        self._draw.rectangle([_LEFT, row.top, _RIGHT, row.bottom], outline="black", width=2)
        length = row.bottom - row.top
        label = Image.new("RGB", (length, 2 * _FONT_SIZE), "white")
        ImageDraw.Draw(label).text((length / 2, _FONT_SIZE), title, "black", self._font, "mm")
        self.picture.paste(label.rotate(90, expand=True), (0, row.top))

    def _bar(self, stretch: Stretch, top: float, bottom: float, colour: str) -> None:
        left, right = sorted([self._x(stretch.start), self._x(stretch.end)])
        self._draw.rectangle([left, top, right, bottom], colour)

    def _write(
        self, x: float, y: float, text: str, anchor: str = "mm", colour: str = "black"
    ) -> None:
        self._draw.text((x, y), text, colour, self._font, anchor)

    def _x(self, t: float) -> float:
        share = (t - self._transcript.origin) / self._seconds
        return _LEFT + min(max(share, 0), 1) * (_RIGHT - _LEFT)
