"""A labelled stretch of signing, as the translation network is trained on it."""

import math
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import Utterance

SPLITS = ("train", "val", "test")
SPLIT_NAMES = {"train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ("val", "dev", "valid", "validation"), "val"
)

Vectors = NDArray[np.float32]  # (T, size)


@dataclass(frozen=True, eq=False)
class Footage:
    """Part of a video, or of a folder of frames."""

    path: Path
    start_s: float = 0.0
    end_s: float = math.inf
    tracking: NDArray[np.float32] | None = None  # (T, 3, 2): nose, left and right hand, in pixels


@dataclass(frozen=True, eq=False)
class Clip:
    """`split` is empty until one is dealt. A `Path` as the source is a `.npy` file of vectors."""

    name: str
    signer: str
    split: str
    glosses: tuple[str, ...]
    words: tuple[str, ...] = ()
    source: Utterance | Footage | Vectors | Path | None = None
    spans: tuple[tuple[int, int], ...] = ()  # each gloss's first frame and the one after its last
    model_written: bool = False  # its words
    foreign: bool = False  # from another corpus, as a sign that a recogniser must not name
    invented: bool = False  # synthetic, and so in no other corpus

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def is_one_sign(self) -> bool:
        return len(self.glosses) == 1 and not self.words


def words_of(text: str) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFC", text).split())


def glosses_of(text: str) -> tuple[str, ...]:
    return words_of(text.upper())
