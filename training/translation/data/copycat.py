"""CopyCat's ASL phrases: `index.csv`, and `clips.npz` of (frames, 2, 21, 2) in shoulder widths.

The corpus has only glosses. Their English is generated here, by rule.
"""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from training.common.index_tables import read_table
from training.translation.data.clip import SPLIT_NAMES, Clip, glosses_of, words_of

_PHRASE = re.compile(r"(.+) (above|below|in) (.+)")


def read_clips(folder: Path) -> list[Clip]:
    index = folder / "index.csv"
    rows = read_table(index, ["clip", "glosses", "signer", "split"])
    with np.load(folder / "clips.npz") as arrays:
        return [
            Clip(
                row["clip"],
                f"copycat {row['signer']}",  # a bare number is also one of WLASL's signers
                SPLIT_NAMES.get(row["split"].lower(), ""),
                glosses_of(row["glosses"]),
                _english(row["glosses"], index),
                _utterance(arrays[row["clip"]]),
            )
            for row in rows
        ]


def _english(glosses: str, index: Path) -> tuple[str, ...]:
    """LION ABOVE BLUE BED is "the lion is above the blue bed"."""
    phrase = _PHRASE.fullmatch(glosses.lower())
    if not phrase:
        raise InputError(f"{index}: {glosses!r} does not put an animal above, below or in a place")
    animal, preposition, place = phrase.groups()
    return words_of(f"the {animal} is {preposition} the {place}")


def _utterance(points: NDArray[np.float16]) -> Utterance:
    """A missing hand is NaN, and no point has a depth."""
    found = np.isfinite(points).all(axis=(2, 3))  # (T, 2)
    hands = np.zeros((len(points), 2, 21, 4), np.float32)
    hands[found, :, :2] = points[found]
    hands[found, :, 3] = 1
    return Utterance(hands)
