"""How many events a dialogue or a split has."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sign_turntaking.core.resampling import RATE_HZ
from training.turntaking.config import TurnTakingConfig
from training.turntaking.data.annotations import frame_count, read_sides
from training.turntaking.data.dialogues import DialogueCorpus
from training.turntaking.events import Events
from training.turntaking.windows import WindowSet, window_events, window_starts

_KINDS = ("shift", "hold", "pred_shift", "pred_hold")


def count_events(windows: Sequence[Events]) -> dict[str, Any]:
    """A silence counts whole, even where it runs past the scored frames."""
    kinds: Iterable[str] = dict.fromkeys(
        [*_KINDS, *(kind for events in windows for kind in events)]
    )
    counts: dict[str, Any] = {"windows": len(windows)}
    for kind in kinds:
        lengths = [
            region.end - region.start for events in windows for region in events.get(kind, ())
        ]
        counts[kind] = {"events": len(lengths), "frames": sum(lengths)}
    return counts


def count_file(path: Path, config: TurnTakingConfig | None = None) -> dict[str, Any]:
    """Without a config, by the standard protocol."""
    config = config or TurnTakingConfig(
        task="turntaking", out=Path(), corpus=DialogueCorpus(folder=Path())
    )
    sides = read_sides(path, config.corpus.tiers)
    length = frame_count(sides)
    starts = window_starts(0, length, config.windows.frames, config.horizon_frames)
    return count_events(window_events(sides, length, starts, config))


def count_split(windows: WindowSet) -> dict[str, Any]:
    events = [each for part in range(len(windows.parts)) for each in windows.events(part)]
    hours = sum(part.end - part.start for part in windows.parts) / RATE_HZ / 3600
    return {"dialogues": len(windows.parts), "hours": round(hours, 2), **count_events(events)}
