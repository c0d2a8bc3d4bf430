"""Keeping a running recogniser up to date with the owner's folder of taught signs."""

import logging
from contextlib import suppress
from pathlib import Path

from sign_translation.lexicon import Lexicon
from sign_translation.taught import TaughtSigns

_LOOK_S = 0.5

_log = logging.getLogger(__name__)


class TaughtWatch:
    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        self.faults: list[str] = []
        self._store, self._lexicon = TaughtSigns(folder), lexicon
        self._versions: list[tuple[Path, int, int]] = []
        self._looked_at = 0.0
        self._look()

    def update(self, t: float) -> None:
        if abs(t - self._looked_at) >= _LOOK_S:
            self._looked_at = t
            self._look()

    def _look(self) -> None:
        with suppress(FileNotFoundError):  # one is being removed; the next look sees the rest
            found = [(file, file.stat()) for file in self._store.files()]
            versions = [(file, status.st_ino, status.st_mtime_ns) for file, status in found]
            if versions != self._versions:
                signs, self.faults = self._store.read()
                self._lexicon.teach({sign.word: sign.examples for sign in signs})
                self._versions = versions
                for fault in self.faults:
                    _log.warning("%s", fault)
