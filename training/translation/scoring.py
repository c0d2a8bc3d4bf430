"""What the scores of all kinds of model share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, groupby
from statistics import fmean
from typing import Any

from sign_translation.reading import Reading
from training.translation.data.clip import Clip

_PHOENIX_MARKS = re.compile(r"^__\w+__$|^(LOC|CL)-|-PLUSPLUS$")


@dataclass(frozen=True)
class Evaluation:
    """All that is reported of a model on one split."""

    scores: dict[str, Any]
    outputs: list[dict[str, Any]]  # what it said of each clip


def gloss_line(glosses: Sequence[str]) -> str:
    """As it is scored: without PHOENIX's marks, and a gloss twice in a row once."""
    cleaned = filter(None, (_PHOENIX_MARKS.sub("", gloss) for gloss in glosses))
    return " ".join(gloss.replace(" ", "_") for gloss, _ in groupby(cleaned))


def output_of(clip: Clip, reading: Reading, *, text: bool) -> dict[str, Any]:
    """What was meant and what was said, as text or as glosses."""
    return {
        "clip": clip.name,
        "meant": clip.text if text else gloss_line(clip.glosses),
        "said": reading.text if text else gloss_line(reading.glosses),
        "confidence": round(reading.confidence, 4),
        "model_written": clip.model_written,
    }


def has_right_glosses(clip: Clip, reading: Reading) -> bool:
    return gloss_line(reading.glosses) == gloss_line(clip.glosses)


def understood_outcomes(
    readings: Sequence[Reading], right: Sequence[bool]
) -> dict[str, list[bool]]:
    understood = [reading.understood for reading in readings]
    return {"understood": understood, "right_when_understood": list(compress(right, understood))}


def percentages(outcomes: Mapping[str, Sequence[bool]]) -> dict[str, float]:
    """An outcome with no cases is left out."""
    return {name: round(100 * fmean(cases), 2) for name, cases in outcomes.items() if cases}
