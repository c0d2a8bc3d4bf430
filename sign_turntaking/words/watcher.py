"""Keeps a recogniser up to date with the folder of taught signs."""

import logging
from pathlib import Path
from typing import NamedTuple

from torch import Tensor

from sign_translation.common.errors import InputError
from sign_translation.meanings import Meaning
from sign_translation.signs.lexicon import Lexicon
from sign_translation.signs.taught_signs import TaughtSigns, read_sign

_log = logging.getLogger(__name__)


class _Encoded(NamedTuple):
    word: str
    prototype: Tensor
    meaning: Meaning | None


class TaughtSignsWatcher:
    """It encodes only the files that have changed."""

    def __init__(self, store: TaughtSigns, lexicon: Lexicon) -> None:
        self._store, self._lexicon = store, lexicon
        self._versions: dict[Path, object] = {}
        self._read: dict[Path, _Encoded | str] = {}  # each file's sign, or its fault
        self.refresh()

    @property
    def faults(self) -> list[str]:
        return [each for each in self._read.values() if isinstance(each, str)]

    def refresh(self) -> None:
        """Know all that the folder holds now."""
        versions = self._store.versions()
        if versions == self._versions:
            return
        for file in versions:
            if versions[file] != self._versions.get(file):
                result = self._read[file] = self._encoded(file)
                if isinstance(result, str):
                    _log.warning("%s", result)
        self._versions = dict(versions)
        self._read = {file: self._read[file] for file in sorted(versions)}
        signs = [each for each in self._read.values() if isinstance(each, _Encoded)]
        stated = {sign.word: sign.meaning for sign in signs if sign.meaning}
        self._lexicon.set_prototypes({sign.word: sign.prototype for sign in signs}, stated)

    def _encoded(self, file: Path) -> _Encoded | str:
        try:
            sign = read_sign(file)
        except InputError as error:
            return str(error)
        prototype = self._lexicon.prototype(sign.examples)
        if not prototype.isfinite().all():  # it would spoil the probability of every other sign
            return f"{file}: not a taught sign: the model cannot encode its keypoints"
        return _Encoded(sign.word, prototype, sign.meaning)
