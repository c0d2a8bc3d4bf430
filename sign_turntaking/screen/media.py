"""The owner's videos and pictures, and the taught signs, found by the text that they say."""

import re
import unicodedata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sign_translation.common.errors import InputError
from sign_translation.signs.taught_signs import TaughtSigns, read_sign
from sign_turntaking.screen.skeletons import of_example

Picture = dict[str, Any]  # the address of a "video" or an "image", or the frames of a "skeleton"

_KINDS = dict.fromkeys((".mp4", ".m4v", ".mov", ".webm", ".ogv"), "video")
_KINDS |= dict.fromkeys((".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg"), "image")


class Media:
    """Both folders are read when they are needed, so that new files count at once."""

    def __init__(self, clips: str, taught_signs: str) -> None:
        self._folder = Path(clips).expanduser().resolve() if clips else None
        if self._folder and not self._folder.is_dir():
            raise InputError(f"screen_clips: {clips}: no such folder")
        self._taught = TaughtSigns.named(taught_signs)

    def clips(self) -> dict[str, Path]:
        """By file name. A link that leads out of the folder is left out."""
        files = sorted(self._folder.glob("[!.]*")) if self._folder else []
        media = (file for file in files if _kind_of(file) and file.is_file())
        return {file.name: file for file in media if file.resolve().parent == self._folder}

    def picture_of(self, *texts: str) -> Picture | None:
        """Of the first text that has one. Of several lines, the last alone may have a video.

        A file's name needs no extension. Without one, a video goes before an image.
        """
        texts = tuple(text.strip() for text in texts if text.strip())
        files = sorted(self.clips().values(), key=_kind_of) if texts else []
        named = {_plain(name): file for file in files for name in (file.name, file.stem)}
        for text in [*texts, *(text.splitlines()[-1] for text in texts)]:
            if file := named.get(_plain(text)):
                return {_kind_of(file): f"clips/{quote(file.name)}"}
        return next(filter(None, map(self._skeleton, texts)), None)

    def _skeleton(self, word: str) -> Picture | None:
        try:
            sign = read_sign(self._taught.file_of(word)) if self._taught else None
        except InputError:  # it is not taught; the translation node reports a damaged file
            return None
        return {"skeleton": of_example(sign.examples[0])} if sign else None


def _kind_of(file: Path) -> str:
    return _KINDS.get(file.suffix.lower(), "")


def _plain(text: str) -> str:
    """So that what_do_you_need.mp4 is the video of "What do you need?"."""
    return re.sub(r"[\W_]+", " ", unicodedata.normalize("NFC", text).casefold()).strip()
