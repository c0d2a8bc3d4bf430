"""Fifty Indian signs, whose points have no depth."""

from pathlib import Path

from training.common.include import read_include
from training.translation.data.clip import Clip
from training.translation.data.tracked import tracked_utterance


def read_clips(folder: Path) -> list[Clip]:
    return [
        Clip(row["id"], "", row["split"], (row["label"].upper(),), source=tracked_utterance(clip))
        for row, clip in read_include(folder)
    ]
