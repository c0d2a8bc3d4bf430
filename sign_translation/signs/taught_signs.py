"""The signs that an owner has taught, one file each.

A file holds the examples' keypoints and nothing of a model, so any recogniser can use it.
Words that have too few examples so far wait in a subfolder, which no recogniser reads.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from sign_translation.common.atomic import atomic_write
from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from sign_translation.inputs.utterance import LIP_POINTS, MIN_FRAMES, Utterance

FORMAT_VERSION = "1"
MAX_WORD_LENGTH = 100
MIN_EXAMPLES, MAX_EXAMPLES = 3, 20
_SUFFIX = ".safetensors"


class Source(NamedTuple):
    """Where an example was marked, so that it is never learned twice."""

    recording: str  # a digest of its keypoints
    signer: str
    start_ms: int
    end_ms: int

    def is_same_as(self, other: "Source") -> bool:
        """A span whose ends were moved a little is still the same."""
        if (self.recording, self.signer) != (other.recording, other.signer):
            return False
        shared_ms = min(self.end_ms, other.end_ms) - max(self.start_ms, other.start_ms)
        return 2 * shared_ms > min(self.end_ms - self.start_ms, other.end_ms - other.start_ms)


@dataclass(frozen=True)
class TaughtSign:
    word: str
    examples: Sequence[Utterance]
    sources: Mapping[int, Source] = field(default_factory=dict)  # by the example's index


def clean_word(text: str) -> str:
    word = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(word) <= MAX_WORD_LENGTH or any(
        unicodedata.category(letter) in ("Cc", "Cs") for letter in word
    ):
        raise InputError(f"{text!r:.60}: a word has 1 to {MAX_WORD_LENGTH} printable characters")
    return word


class TaughtSigns:
    """Words that differ only in letter case are the same word."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def named(cls, setting: str) -> "TaughtSigns | None":
        """Those in the folder that the parameter `taught_signs` names, unless it is empty."""
        return cls(Path(setting).expanduser()) if setting else None

    @property
    def waiting(self) -> "TaughtSigns":
        """The words that need more examples before they are taught."""
        return TaughtSigns(self.folder / "waiting")

    def file_of(self, word: str) -> Path:
        folded = clean_word(word).casefold()
        stem = re.sub(r"\W+", "_", folded)[:40]
        return self.folder / f"{stem}-{hashlib.sha256(folded.encode()).hexdigest()[:8]}{_SUFFIX}"

    def files(self) -> list[Path]:
        return sorted(self.folder.glob(f"[!.]*{_SUFFIX}"))

    def read(self) -> tuple[list[TaughtSign], list[str]]:
        """The signs, and why any file could not be read."""
        signs, faults = [], []
        for file in self.files():
            try:
                signs.append(read_sign(file))
            except InputError as error:
                faults.append(str(error))
        return signs, faults

    def save(self, sign: TaughtSign) -> None:
        with atomic_write(self.file_of(sign.word)) as temporary:
            temporary.write_bytes(_serialised(sign))

    def save_together(self, taught: Sequence[TaughtSign], waiting: Sequence[TaughtSign]) -> None:
        """Each word ends up in one of the two places, or in neither if it has no examples.

        Nothing changes until all the files are written.
        """
        files = {self.file_of(sign.word): sign for sign in taught}
        files |= {self.waiting.file_of(sign.word): sign for sign in waiting if sign.examples}
        with ExitStack() as writes:
            for file, sign in files.items():
                writes.enter_context(atomic_write(file)).write_bytes(_serialised(sign))
        for sign in [*taught, *waiting]:
            for file in self._places_of(sign.word) - files.keys():
                file.unlink(missing_ok=True)

    def remove(self, word: str) -> None:
        """Forgets the word, taught or waiting."""
        files = [file for file in self._places_of(word) if file.exists()]
        if not files:
            words = [sign.word for sign in self.read()[0] + self.waiting.read()[0]]
            cause = unknown("word", word, words) if words else "no signs are taught"
            raise InputError(f"{self.folder}: {cause}")
        for file in files:
            file.unlink()

    def _places_of(self, word: str) -> set[Path]:
        return {self.file_of(word), self.waiting.file_of(word)}


def _serialised(sign: TaughtSign) -> bytes:
    arrays = {}
    for index, example in enumerate(sign.examples):
        parts = {"hands": example.hands, "lips": example.lips}
        for name, points in parts.items():
            if points is not None:
                arrays[f"{index}.{name}"] = np.ascontiguousarray(points, np.float32)
    about = {"format_version": FORMAT_VERSION, "word": clean_word(sign.word)}
    if sign.sources:
        about["sources"] = json.dumps(list(sign.sources.items()))
    return safetensors.numpy.save(arrays, about)


def read_sign(path: Path) -> TaughtSign:
    try:
        return _read(path)
    except (OSError, SafetensorError, KeyError, ValueError, TypeError, InputError) as error:
        raise InputError(f"{path}: not a taught sign: {error}") from None


def _read(path: Path) -> TaughtSign:
    with safe_open(path, "np") as file:
        about, names = file.metadata() or {}, file.keys()
        arrays = {name: file.get_tensor(name).astype(np.float32) for name in names}
    if about.get("format_version") != FORMAT_VERSION:
        raise ValueError(f"this release reads only format_version {FORMAT_VERSION}")
    count = sum(name.endswith(".hands") for name in arrays)
    examples = [Utterance(arrays[f"{i}.hands"], arrays.get(f"{i}.lips")) for i in range(count)]
    whole = all(
        each.hands.shape[1:] == (2, 21, 4)
        and len(each) >= MIN_FRAMES
        and (each.lips is None or each.lips.shape == (len(each), LIP_POINTS, 4))
        for each in examples
    )
    if not (examples and whole and all(np.isfinite(array).all() for array in arrays.values())):
        raise ValueError("its keypoints are damaged")
    sources = {index: Source(*source) for index, source in json.loads(about.get("sources", "[]"))}
    return TaughtSign(clean_word(about["word"]), examples, sources)
