"""A folder of clips whose names say their words, as dictionaries and people's own takes have."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sign_translation.common.errors import InputError
from sign_translation.homonyms import key
from sign_turntaking.recordings.sources import VIDEO_SUFFIXES, is_recording

# As in bank_2, bank-02, bank (2) and bank2, but not 12.
_NUMBERED = re.compile(r"(.*?\w)(?:[ -]+\d{1,3}| ?\(\d{1,3}\)|(?<!\d)\d{1,3})")
_LEFT_BY_SYSTEMS = (".", "__MACOSX", "@eaDir")  # the last holds a Synology's previews
_MADE_FROM_VIDEOS = {".pose", ".gif"}  # beside a video of the same name, these are the same clip
_ORIGINALS = set(VIDEO_SUFFIXES) - _MADE_FROM_VIDEOS


class WordClip(NamedTuple):
    word: str  # spelled alike for all of its clips
    path: Path
    above: tuple[str, ...] | None  # the folders above its word's folder, or None if it has none


def word_clips(folder: Path) -> list[WordClip]:
    """A clip's word is the name of the subfolder that it lies in, or else its own name.

    A number at the end of its own name counts the takes, if another clip has the rest of that name.
    """
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    paths = list(_recordings(folder))
    if not paths:
        raise InputError(f"{folder}: has no videos, bags or .pose files")
    loose = {path: _text(_stem(path)) for path in paths if path.parent == folder}
    names = {path: _text(path.parent.name) for path in paths} | loose
    shared = Counter(word_key(_unnumbered(name)) for name in loose.values())
    shared.update({word_key(names[path]) for path in paths if path not in loose})
    spellings: dict[str, str] = {}
    clips = []
    for path, name in names.items():
        if path in loose and shared[word_key(_unnumbered(name))] > 1:
            name = _unnumbered(name)
        word = spellings.setdefault(word_key(name), name.lower() if name.isupper() else name)
        above = None if path in loose else path.relative_to(folder).parts[:-2]
        clips.append(WordClip(word, path, above))
    return clips


def word_key(word: str) -> str:
    """The same for THANK-YOU and "thank you"."""
    return key(word.replace("-", " "))


def _recordings(folder: Path, outer: tuple[Path, ...] = ()) -> Iterator[Path]:
    """In the order of their names, so that bank comes before bank_2, and that before bank_10."""
    if (real := folder.resolve()) in outer:  # a link that leads back up
        return
    paths = [path for path in folder.iterdir() if not path.name.startswith(_LEFT_BY_SYSTEMS)]
    filmed = {path.stem for path in paths if path.suffix.lower() in _ORIGINALS}
    for path in sorted(paths, key=_place):
        if path.suffix.lower() in _MADE_FROM_VIDEOS and path.stem in filmed:
            continue
        if is_recording(path):
            yield path
        elif path.is_dir():
            yield from _recordings(path, (*outer, real))


def _place(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), word_key(_stem(path))), path.name


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def _text(name: str) -> str:
    """macOS stores an accent apart from its letter."""
    return " ".join(unicodedata.normalize("NFC", name).replace("_", " ").split())


def _unnumbered(name: str) -> str:
    match = _NUMBERED.fullmatch(name)
    return match[1] if match else name
