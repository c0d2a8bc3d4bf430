"""The owner's videos and pictures, found by the text that they say."""

import os
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from sign_translation.common.errors import InputError
from sign_translation.homonyms import key

_KINDS = dict.fromkeys((".mp4", ".m4v", ".mov", ".webm", ".ogv"), "video")
_KINDS |= dict.fromkeys((".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg"), "image")


class Clips:
    """The folder is read when it is needed, so that new files count at once."""

    def __init__(self, folder: str) -> None:
        self._folder = owners_folder("screen_clips", folder)

    def files(self) -> dict[str, Path]:
        """By file name. A link that leads out of the folder is left out."""
        return {entry.name: Path(entry) for entry in self._entries()}

    def find(self, *texts: str) -> Path | None:
        """Of the first text that has one. Of several lines, the last alone may have a file.

        A file's name needs no extension. Without one, a video goes before an image.
        """
        texts = tuple(text.strip() for text in texts if text.strip())
        named = self.by_text("image") | self.by_text("video") if texts else {}
        for text in [*texts, *(text.splitlines()[-1] for text in texts)]:
            if file := named.get(plain(text)):
                return Path(file)
        return None

    def by_text(self, kind: str) -> dict[str, str]:
        """The paths of each "video" or "image", by its `plain` name with and without extension."""
        return {
            text: entry.path
            for entry in self._entries()
            if kind_of(entry.name) == kind
            for text in (plain(entry.name), plain(entry.name.rpartition(".")[0]))
            if text
        }

    def _entries(self) -> list[os.DirEntry[str]]:
        return [
            entry
            for entry in entries_of(self._folder)
            if kind_of(entry.name)
            and (not entry.is_symlink() or Path(entry).resolve().parent == self._folder)
        ]


def owners_folder(parameter: str, setting: str) -> Path | None:
    folder = Path(setting).expanduser().resolve() if setting else None
    if folder and not folder.is_dir():
        raise InputError(f"{parameter}: {setting}: no such folder")
    return folder


def entries_of(folder: Path | None) -> list[os.DirEntry[str]]:
    """Its files that are not hidden, by name. A `Path` for each of thousands would be slow."""
    try:
        entries = list(os.scandir(folder)) if folder else []
    except OSError:  # it has gone since the start
        return []
    shown = (entry for entry in entries if entry.name[0] != ".")
    files = (e for e in shown if (Path(e).is_file() if e.is_symlink() else e.is_file()))
    return sorted(files, key=lambda entry: entry.name)


def kind_of(file: Path | str) -> str:
    """By its extension: "video", "image" or nothing."""
    _, dot, extension = str(file).rpartition(".")
    return _KINDS.get(dot + extension.lower(), "")


@lru_cache(maxsize=16384)
def plain(text: str) -> str:
    """Without case and punctuation, so that what_do_you_need.mp4 says "What do you need?"."""
    letters = (
        letter if unicodedata.category(letter)[0] in "LMN" else " "
        for letter in unicodedata.normalize("NFC", text.casefold())
    )
    return " ".join("".join(letters).split())


def plain_words(text: str) -> str:
    """An apostrophe parts no words, or "can't" would begin with the sign CAN."""
    return plain(re.sub("['\u2019\u02bc`\u00b4]", "", text))


@lru_cache(maxsize=16384)
def sign_key(word: str) -> str:
    """The same for THANK-YOU and "thank you", and for TUER and "Tür"."""
    return key(plain_words(word))
