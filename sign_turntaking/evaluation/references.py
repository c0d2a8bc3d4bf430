"""What really happened in a recording, from the ELAN file that belongs to it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Input, Pictures, RobotActive
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.recordings.bag_storage import is_bag
from sign_turntaking.recordings.elan import ElanFile, Span
from sign_turntaking.recordings.sources import is_recording
from sign_turntaking.recordings.tiers import DRAFT_PROPERTY, fingerprint, sides_of

_TURN_GAP_MS = 1000  # in a corpus, one signer's sentences that lie closer are one turn


@dataclass(frozen=True)
class Reference:
    """Turns by signer, A or B, each with its text if that is known."""

    turns: dict[str, tuple[Span, ...]]
    robot: tuple[Span, ...]
    fingerprint: str = ""  # of its turn and text tiers
    is_unchanged: bool = False  # they are as `run` wrote them

    @classmethod
    def read(cls, path: Path, recording: Path) -> "Reference":
        """Times count from the recording's first frame, whatever offset the file links it with."""
        elan = ElanFile.read(path)
        tiers = elan.tiers_in(recording)
        ours = {name.lower(): tier.spans for name, tier in tiers.items()}
        if {"turn_a", "turn_b"} & set(ours):
            turns = {}
            for name in "AB":
                spans, texts = (ours.get(f"{tier}_{name.lower()}", ()) for tier in ("turn", "text"))
                turns[name] = tuple(_with_text(span, texts) for span in spans)
        else:
            sides = sides_of(tiers)
            if not any(side.glosses for side in sides):
                raise InputError(
                    f"{path}: has no tier turn_A; its tiers: {', '.join(tiers) or 'none'}"
                )
            turns = {n: _merged(s.sentences or s.glosses) for n, s in zip("AB", sides, strict=True)}
        present = fingerprint(elan.tiers)
        is_unchanged = present == elan.properties.get(DRAFT_PROPERTY)
        return cls(turns, ours.get("turn_robot", ()), present, is_unchanged)

    def with_robot(self, inputs: Iterable[Input]) -> Iterator[Input]:
        """The inputs, with `robot/active` as in the turn_robot tier."""
        origin, active = None, False
        starts_ms = [span.start_ms for span in self.robot]
        ends_ms = list(accumulate((span.end_ms for span in self.robot), max))
        for item in inputs:
            if isinstance(item, Pictures | Frame):
                origin = item.t if origin is None else origin
                now_ms = (item.t - origin) * 1000
                begun = bisect_right(starts_ms, now_ms)
                if active != (begun > 0 and now_ms < ends_ms[begun - 1]):
                    active = not active
                    yield RobotActive(active)
            if not isinstance(item, RobotActive):
                yield item


def _with_text(turn: Span, texts: Iterable[Span]) -> Span:
    """A guess that still has its draft's question mark says nothing of what was signed."""
    inside = [s.text for s in texts if turn.start_ms <= (s.start_ms + s.end_ms) / 2 <= turn.end_ms]
    is_known = not any(text.lstrip().startswith("?") for text in inside)
    return Span(turn.start_ms, turn.end_ms, " ".join(inside) if is_known else "")


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    turns: list[Span] = []
    for span in spans:
        if turns and span.start_ms - turns[-1].end_ms <= _TURN_GAP_MS:
            last = turns.pop()
            span = Span(last.start_ms, max(last.end_ms, span.end_ms), f"{last.text} {span.text}")
        turns.append(span)
    return tuple(turns)


def pair_with_references(
    recording: Path, reference: Path | None
) -> tuple[dict[Path, Path | None], dict[str, str]]:
    """Each recording with its ELAN file if it has one, and why those of a folder have none.

    Where a folder has references, its other videos are passed over: they hold no dialogue.
    """
    if not recording.exists():
        raise InputError(f"{recording}: no such file")

    def reference_of(path: Path) -> Path:
        if reference and not reference.is_dir():
            return reference
        return (reference or path.parent) / f"{path.name if path.is_dir() else path.stem}.eaf"

    def found_for(path: Path) -> Path | None:
        return reference_of(path) if reference_of(path).exists() else None

    # Storage files with no metadata are one bag's parts, unless each has its own reference.
    parts = [path for path in sorted(recording.glob("*")) if is_recording(path)]
    is_one_bag = (recording / "metadata.yaml").exists() or (
        is_recording(recording) and (found_for(recording) or not any(map(found_for, parts)))
    )
    if recording.is_file() or is_one_bag:
        return {recording: reference_of(recording) if reference else found_for(recording)}, {}
    if reference and not reference.is_dir():
        raise InputError(f"{reference}: a folder of recordings needs a folder of references")
    pairs = {path: found_for(path) for path in parts}
    if not pairs or (reference and not any(pairs.values())):
        wanted = " with an ELAN file of the same name" if reference else ""
        raise InputError(f"{recording}: holds no recording{wanted}")
    if not any(pairs.values()):
        return pairs, {}
    lacking = {path.name: f"no {reference_of(path).name}" for path in pairs if not pairs[path]}
    return {path: file for path, file in pairs.items() if file or is_bag(path)}, lacking
