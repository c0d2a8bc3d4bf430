"""What really happened in a recording, from an ELAN file."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Input, Pictures, RobotActive
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.recordings.elan import ElanFile, Span
from sign_turntaking.recordings.tiers import choose_patterns, sides_of

_TURN_GAP_MS = 1000  # in a corpus, one signer's sentences that lie closer are one turn


@dataclass(frozen=True)
class Reference:
    """Turns by signer, A or B, each with its text if that is known."""

    turns: dict[str, tuple[Span, ...]]
    robot: tuple[Span, ...]

    @classmethod
    def read(cls, path: Path, recording: Path) -> "Reference":
        """Times count from the recording's first frame, whatever offset the file links it with."""
        tiers = ElanFile.read(path).tiers_in(recording)
        ours = {name.lower(): tier.spans for name, tier in tiers.items()}
        if {"turn_a", "turn_b"} & set(ours):
            turns = {
                name: _with_text(
                    ours.get(f"turn_{name.lower()}", ()), ours.get(f"text_{name.lower()}", ())
                )
                for name in "AB"
            }
        else:
            sides = sides_of(tiers, choose_patterns(tiers))
            if not any(side.glosses for side in sides):
                raise InputError(
                    f"{path}: has no tier turn_A; its tiers: {', '.join(tiers) or 'none'}"
                )
            turns = {n: _merged(s.sentences or s.glosses) for n, s in zip("AB", sides, strict=True)}
        return cls(turns, ours.get("turn_robot", ()))

    def with_robot(self, inputs: Iterable[Input]) -> Iterator[Input]:
        """The inputs, with `robot/active` as in the turn_robot tier."""
        origin, active = None, False
        for item in inputs:
            if isinstance(item, Pictures | Frame):
                origin = item.t if origin is None else origin
                now_ms = (item.t - origin) * 1000
                if active != any(span.start_ms <= now_ms < span.end_ms for span in self.robot):
                    active = not active
                    yield RobotActive(active)
            if not isinstance(item, RobotActive):
                yield item


def words(text: str) -> str:
    """Without the case and punctuation that signs do not have."""
    return " ".join(re.findall(r"[\w'-]+", unicodedata.normalize("NFC", text).lower()))


def _with_text(turns: Iterable[Span], texts: tuple[Span, ...]) -> tuple[Span, ...]:
    return tuple(
        Span(
            turn.start_ms,
            turn.end_ms,
            " ".join(
                s.text for s in texts if turn.start_ms <= (s.start_ms + s.end_ms) / 2 <= turn.end_ms
            ),
        )
        for turn in turns
    )


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    turns: list[Span] = []
    for span in spans:
        if turns and span.start_ms - turns[-1].end_ms <= _TURN_GAP_MS:
            last = turns.pop()
            span = Span(last.start_ms, max(last.end_ms, span.end_ms), f"{last.text} {span.text}")
        turns.append(span)
    return tuple(turns)
