"""The videos of `wlasl_dictionary`, by whether their meaning is negative."""

from pathlib import Path

import numpy as np

from test.support import footage
from training.common.index_tables import read_table

# Model-labelled, from the English words alone.
NEGATIVE = {
    "avoid", "awful", "bad", "barely", "cancel", "cannot", "careless", "clueless", "confused",
    "deny", "disagree", "disgust", "disgusted", "don't want", "doubt", "empty", "fail", "forbid",
    "hate", "ignore", "illegal", "impossible", "lousy", "misunderstand", "negative", "never", "no",
    "none", "not", "not yet", "nothing", "refuse", "reject", "seldom", "terrible", "vacant",
    "without", "worthless", "wrong", "zero",
}  # fmt: skip
GREETINGS = frozenset({"hello", "bye", "goodbye"})
_SAMPLE = 300


def videos() -> dict[str, Path]:
    folder = footage.data() / "wlasl_dictionary"
    rows = read_table(folder / "index.csv", ["video_id", "gloss"])
    return {row["gloss"]: folder / f"{row['video_id']}.mp4" for row in rows}


def not_negative(split: str) -> dict[str, Path]:
    """A fixed random sample. The rules were designed on `val`, and `test` is only reported."""
    paths = videos()
    words = np.random.default_rng(0).permutation(sorted(paths.keys() - NEGATIVE)).tolist()
    first = {"test": 0, "val": _SAMPLE}[split]
    return {word: paths[word] for word in words[first : first + _SAMPLE]}
