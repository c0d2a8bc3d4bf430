"""A dialogue's ELAN file as two signers' activity, frame by frame."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.recordings.elan import ElanFile, Span, Tier
from sign_turntaking.recordings.tiers import (
    KNOWN_PATTERNS,
    Side,
    Sides,
    TierPatterns,
    select_tiers,
    sides_of,
)

Activity = NDArray[np.bool_]  # (2, frames)

_SILENT_ROBOT = Side("robot", "", (), ())


class ActivitySettings(Settings):
    """When a signer counts as active. The defaults are the paper's: during any gloss."""

    source: Literal["glosses", "sentences"] = "glosses"
    bridge_ms: int = Field(0, ge=0, description="A signer's own gaps up to this long are filled.")


def read_sides(path: Path, patterns: TierPatterns | None = None, *, alone: bool = False) -> Sides:
    """Without `patterns`, the known ones that fit the most tiers are taken.

    Where the recording may show one signer `alone`, and only one has tiers, the other is the robot.
    """
    tiers = ElanFile.read(path).tiers
    first, second = sides_of(tiers, patterns)
    if not (first.glosses or second.glosses):
        found = ", ".join(tiers) or "none"
        raise InputError(f"{path}: no known tier holds any signing; its tiers: {found}")
    if alone and not _has_tier(tiers, patterns, second.label):
        return first, _SILENT_ROBOT
    if alone and not _has_tier(tiers, patterns, first.label) and second.label != "robot":
        return second, _SILENT_ROBOT
    return first, second


def _has_tier(tiers: Mapping[str, Tier], patterns: TierPatterns | None, signer: str) -> bool:
    return any(
        select_tiers(tiers, kind, signer)
        for each in ([patterns] if patterns else KNOWN_PATTERNS)
        for kind in (each.glosses, each.sentences)
    )


def frame_count(sides: Sides) -> int:
    return _first_frame(max(span.end_ms for side in sides for span in side.glosses))


def activity(sides: Sides, frames: int, settings: ActivitySettings, without: str = "") -> Activity:
    """`without` is a regular expression for glosses that do not count."""
    rows = []
    for side in sides:
        spans = side.sentences if settings.source == "sentences" else side.glosses
        kept = [span for span in spans if not (without and re.search(without, span.text))]
        rows.append(bridged(active_frames(kept, frames), settings.bridge_ms * RATE_HZ // 1000))
    return np.stack(rows)


def active_frames(spans: Iterable[Span], frames: int) -> NDArray[np.bool_]:
    active = np.zeros(frames, bool)
    for span in spans:
        active[_first_frame(span.start_ms) : _first_frame(span.end_ms)] = True
    return active


def runs(active: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The half-open intervals in which `active` is true."""
    edges = np.flatnonzero(np.diff(active, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def bridged(active: NDArray[np.bool_], max_gap_frames: int) -> NDArray[np.bool_]:
    result = active.copy()
    for start, end in runs(~active):
        if start > 0 and end < len(active) and end - start <= max_gap_frames:
            result[start:end] = True
    return result


def _first_frame(ms: int) -> int:
    """The first frame at or after that time, in integers so that no rounding moves an edge."""
    return max(0, -(-ms * RATE_HZ // 1000))
