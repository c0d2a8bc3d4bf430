"""The signs that an owner has taught, one file each.

A file holds the examples' keypoints and nothing of a model, so any recogniser can use it.
What a model makes of them lies in a hidden cache beside the files.
"""

import hashlib
import json
import os
import re
import shutil
import stat
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from sign_translation.common.atomic import PARTIAL, atomic_write
from sign_translation.common.damage import is_within
from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from sign_translation.inputs.utterance import LIP_POINTS, MIN_FRAMES, Utterance
from sign_translation.meanings import Meaning

FORMAT_VERSION = "2"  # a file of version 1 is one that states no meaning
MAX_WORD_LENGTH = 100
MAX_EXAMPLES = 20
_SUFFIX = ".safetensors"
_FARTHEST = 1000.0  # shoulder widths

Version = tuple[int, int, int, int]  # a file's inode, size, and times of writing and of change
Versions = dict[str, Version]  # by the file's name


class Source(NamedTuple):
    """Where an example is from, so that it is never learned twice."""

    recording: str  # a digest of a marked recording's keypoints, or of a word's clips in a folder
    signer: str = ""
    start_ms: int = 0
    end_ms: int = 0

    def is_same_as(self, other: "Source") -> bool:
        """A span whose ends were moved a little is still the same."""
        if (self.recording, self.signer) != (other.recording, other.signer):
            return False
        shared_ms = min(self.end_ms, other.end_ms) - max(self.start_ms, other.start_ms)
        return 2 * shared_ms > min(self.end_ms - self.start_ms, other.end_ms - other.start_ms)


class Label(NamedTuple):
    """What a sign's file says of it, without its examples."""

    word: str
    meaning: Meaning | None


@dataclass(frozen=True)
class TaughtSign:
    word: str
    examples: Sequence[Utterance]
    sources: Mapping[int, Source] = field(default_factory=dict)  # by the example's index
    meaning: Meaning | None = None  # without one, it means what the model's card says of its word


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
        self.cache = folder / ".prototypes"  # a folder for each model, with the signs' file names

    @classmethod
    def named(cls, setting: str) -> "TaughtSigns | None":
        """Those in the folder that the parameter `taught_signs` names, unless it is empty."""
        return cls(Path(setting).expanduser()) if setting else None

    @property
    def waiting(self) -> "TaughtSigns":
        """The words that release 0.2.0 held back for want of three examples. None is added."""
        return TaughtSigns(self.folder / "waiting")

    def file_of(self, word: str) -> Path:
        stem = re.sub(r"\W+", "_", clean_word(word).casefold())[:40]
        return self.folder / f"{stem}-{_digest(word)}{_SUFFIX}"

    def files(self) -> list[Path]:
        return [self.folder / name for name in sorted(self.versions())]

    def versions(self) -> Versions:
        """A node asks twice a second, so it makes no `Path` for each of thousands of files."""
        try:
            with os.scandir(self.folder) as entries:
                signs = [e for e in entries if e.name.endswith(_SUFFIX) and e.name[0] != "."]
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return {}
        return {entry.name: version for entry in signs if (version := _version(entry.path))}

    def read(self) -> tuple[list[TaughtSign], list[str]]:
        """The signs, and why any file could not be read."""
        signs, faults = [], []
        for file in self.files():
            try:
                signs.append(read_sign(file))
            except InputError as error:
                faults.append(str(error))
        return signs, faults

    def save(self, *signs: TaughtSign, since: Versions | None = None) -> None:
        """A word without examples is forgotten.

        Nothing changes until all the files are written, nor if somebody else has changed one of
        the words `since` those `versions`.
        """
        if not signs:
            return
        files = {self.file_of(sign.word): sign for sign in signs}
        with self._locked():
            for file, sign in files.items():
                if since is not None and since.get(file.name) != _version(file):
                    raise InputError(
                        f"{sign.word}: another `teach` changed it meanwhile, so nothing is saved; "
                        "--replace teaches it anew"
                    )
            with ExitStack() as writes:
                for file, sign in files.items():
                    if sign.examples:
                        writes.enter_context(atomic_write(file)).write_bytes(_serialised(sign))
            for file, sign in files.items():
                if not sign.examples:
                    file.unlink(missing_ok=True)
                self.waiting.file_of(sign.word).unlink(missing_ok=True)
                self._uncache(file.name)

    def remove(self, word: str) -> None:
        """Forgets the word, taught or waiting."""
        if not any(os.path.lexists(place.file_of(word)) for place in (self, self.waiting)):
            words = [sign.word for sign in self.read()[0] + self.waiting.read()[0]]
            cause = unknown("word", word, words)[:200] if words else "no signs are taught"
            raise InputError(f"{self.folder}: {cause}")
        self.save(TaughtSign(word, []))

    def remove_leftovers(self) -> None:
        """A writer that was killed leaves a hidden folder with somebody's keypoints."""
        if self.folder.is_dir():
            with self._locked():
                for folder in (self.folder, self.waiting.folder):
                    for leftover in folder.glob(f"{PARTIAL}*"):
                        shutil.rmtree(leftover)
            self.prune_cache()

    def prune_cache(self) -> None:
        """Of the signs whose files were deleted by hand."""
        cached = {entry.name for entry in self.cache.glob("*/*")}
        for name in cached - self.versions().keys():
            self._uncache(name)

    def _uncache(self, name: str) -> None:
        for model in self.cache.glob("*"):
            with suppress(OSError):  # the folders go only with their last entry
                (model / name).unlink(missing_ok=True)
                model.rmdir()
                self.cache.rmdir()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """One writer at a time. Locking the folder itself leaves no file, and ends with a kill."""
        import fcntl  # not on Windows, where taught signs can still be read

        self.folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


def _version(file: Path | str) -> Version | None:
    """A link that leads nowhere counts as a file, so that reading it reports it."""
    for status_of in (os.stat, os.lstat):
        with suppress(OSError):
            status = status_of(file)
            return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def _digest(word: str) -> str:
    return hashlib.sha256(clean_word(word).casefold().encode()).hexdigest()[:8]


def _serialised(sign: TaughtSign) -> bytes:
    arrays = {}
    for index, example in enumerate(sign.examples):
        parts = {"hands": example.hands, "lips": example.lips}
        for name, points in parts.items():
            if points is not None:
                arrays[f"{index}.{name}"] = np.ascontiguousarray(points, np.float32)
    about = {"format_version": FORMAT_VERSION, "word": clean_word(sign.word)}
    if sign.meaning:
        about["meaning"] = sign.meaning.value
    if sign.sources:
        about["sources"] = json.dumps(list(sign.sources.items()))
    return safetensors.numpy.save(arrays, about | {"sha256": _checksum(arrays, about)})


def _checksum(arrays: Mapping[str, NDArray[np.float32]], about: Mapping[str, str]) -> str:
    """Of all that the file states but the checksum itself."""
    texts = {name: text for name, text in about.items() if name != "sha256"}
    shapes = {name: array.shape for name, array in arrays.items()}
    digest = hashlib.sha256(json.dumps([texts, shapes], sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()


@contextmanager
def _faults_of(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, SafetensorError, KeyError, ValueError, TypeError, InputError) as error:
        raise InputError(f"{path}: not a taught sign: {error}") from None


def read_sign(path: Path) -> TaughtSign:
    return parse_sign(path, read_file(path))


def read_file(path: Path) -> bytes:
    with _faults_of(path):
        return _regular(path).read_bytes()


def read_label(path: Path) -> Label:
    """Quick, since it reads only the header. So it does not notice all damage."""
    with _faults_of(path), safe_open(_regular(path), "np") as file:
        return _label(file.metadata() or {})


def parse_sign(path: Path, data: bytes) -> TaughtSign:
    """`data` is what the file held."""
    with _faults_of(path):
        return _parse(path, data)


def _regular(path: Path) -> Path:
    """Opening a pipe would wait for ever."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise ValueError("it is not a file")
    return path


def _label(about: Mapping[str, str]) -> Label:
    if about.get("format_version") not in ("1", FORMAT_VERSION):
        raise ValueError(f"this release reads only format_version {FORMAT_VERSION} and earlier")
    meaning = Meaning(about["meaning"]) if "meaning" in about else None
    return Label(clean_word(about["word"]), meaning)


def _parse(path: Path, data: bytes) -> TaughtSign:
    arrays = {name: each.astype(np.float32) for name, each in safetensors.numpy.load(data).items()}
    header_size = int.from_bytes(data[:8], "little")  # safetensors reads metadata only from a path
    about = json.loads(data[8 : 8 + header_size]).get("__metadata__") or {}
    label = _label(about)
    if "sha256" in about and about["sha256"] != _checksum(arrays, about):
        raise ValueError("it is damaged, and does not match its checksum")
    # Files of earlier releases have no checksum, but their names end in one of the word.
    digest = re.search(r"-[0-9a-f]{8}$", path.stem)
    if "sha256" not in about and digest and digest[0] != f"-{_digest(about['word'])}":
        raise ValueError("its word is damaged, or it was given another word's name")
    count = sum(name.endswith(".hands") for name in arrays)
    examples = [Utterance(arrays[f"{i}.hands"], arrays.get(f"{i}.lips")) for i in range(count)]
    whole = all(
        each.hands.shape[1:] == (2, 21, 4)
        and len(each) >= MIN_FRAMES
        and (each.lips is None or each.lips.shape == (len(each), LIP_POINTS, 4))
        for each in examples
    )
    if not (examples and whole and all(is_within(array, _FARTHEST) for array in arrays.values())):
        raise ValueError("its keypoints are damaged")
    sources = {index: Source(*source) for index, source in json.loads(about.get("sources", "[]"))}
    return TaughtSign(label.word, examples, sources, label.meaning)
