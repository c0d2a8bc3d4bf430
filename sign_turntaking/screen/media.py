"""What shows a text or an option: one of the owner's files, or signs that the figure makes."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Saying
from sign_turntaking.screen import poses
from sign_turntaking.screen.language import capitals
from sign_turntaking.signing.clips import kind_of
from sign_turntaking.signing.performance import Part, Performance, Source
from sign_turntaking.signing.repertoire import Repertoire

Picture = dict[str, Any]  # the address of a "video" or an "image", or the frames of a "form"

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Media:
    def __init__(self, repertoire: Repertoire) -> None:
        self.clips, self._repertoire = repertoire.clips, repertoire
        self.rest = poses.pose_of(repertoire.rest)

    def file_of(self, *texts: str) -> Picture | None:
        """Of the first text that has one."""
        file = self.clips.find(*texts)
        return {kind_of(file): _address(file)} if file else None

    def form_of(self, option: str) -> Picture | None:
        return _form(_attempt(self._repertoire.form_of, option))

    def form_of_meaning(self, meaning: str) -> Picture | None:
        return _form(_attempt(self._repertoire.form_of_meaning, meaning))

    def row_of(self, saying: Saying) -> dict[str, Any] | None:
        """The video of its text, or else its signs, or else the owner's sign of that name."""
        file = self.clips.find(saying.text)
        if file and kind_of(file) == "video":
            return {"video": _address(file)}
        if saying.signs:
            performance = _attempt(self._repertoire.perform, saying.signs)
        else:
            performance = self._owners_sign(saying.text)
        if performance is None:
            return None
        return poses.of_performance(performance) | {"parts": list(map(_part, performance.parts))}

    def _owners_sign(self, text: str) -> Performance | None:
        """The lexicon would sign any text word for word, which may well say something else."""
        sign = _attempt(self._repertoire.form_of, text)
        return sign if sign and sign.parts[0].source != Source.LEXICON else None


def _attempt(find: Callable[[T], Performance | None], words: T) -> Performance | None:
    """The text still stands on the screen if its signs cannot be made."""
    try:
        return find(words)
    except InputError as error:
        _log.warning("the screen shows no sign: %s", error)
        return None


def _form(performance: Performance | None) -> Picture | None:
    if performance is None:
        return None
    (part,) = performance.parts
    times = {"start_s": part.start_s, "end_s": part.end_s}
    return {"form": poses.of_performance(performance) | times}


def _part(part: Part) -> dict[str, Any]:
    symbols = capitals([letter.symbol for letter in part.letters])
    return {
        "word": part.word.partition("|")[0],
        "start_s": part.start_s,
        "end_s": part.end_s,
        "video": part.video and _address(Path(part.video)),
        "letters": [
            {"symbol": symbol, "start_s": letter.start_s}
            for symbol, letter in zip(symbols, part.letters, strict=True)
        ],
    }


def _address(file: Path) -> str:
    return f"clips/{quote(file.name)}"
