"""Keeps a recogniser up to date with the folder of taught signs."""

import logging
import math
import re
import time
from collections.abc import Iterable
from pathlib import Path

from sign_translation.common.errors import InputError
from sign_translation.homonyms import key
from sign_translation.meanings import Meaning
from sign_translation.network.arrays import Array
from sign_translation.signs.prototypes import Prototypes
from sign_translation.signs.reader import SignReader
from sign_translation.signs.taught_signs import Label, TaughtSigns, Versions, read_label

_SLICE_S = 0.05  # the longest that a watcher which does not wait loads at a time

_log = logging.getLogger(__name__)


class TaughtSignsWatcher:
    """It loads only the files that have changed.

    One that `waits` knows the whole folder after each `refresh`. Any other loads for a slice of
    time, so that a node goes on with the signs known so far. Even then it loads at once what
    answers, negates or asks, and what `require` names.
    """

    def __init__(self, store: TaughtSigns, reader: SignReader, *, waits: bool = True) -> None:
        self._store, self._reader = store, reader
        self._prototypes = Prototypes(store, reader)
        self._slice_s = math.inf if waits else _SLICE_S
        self._versions: Versions = {}
        self._pending: dict[str, Label] = {}  # by the file's name, as are the next two
        self._loaded: dict[str, tuple[Label, Array]] = {}
        self._faults: dict[str, str] = {}
        self._has_news = False  # for the lexicon
        self.refresh()

    @property
    def faults(self) -> list[str]:
        return list(self._faults.values())

    @property
    def pending(self) -> int:
        """How many signs are still to be loaded."""
        return len(self._pending)

    def refresh(self) -> None:
        """Looks at the folder, and gives the lexicon the signs that are loaded by now."""
        self._note_changes()
        self.load_more()
        self._tell_lexicon()

    def load_more(self) -> None:
        """The lexicon gets these signs with the next `refresh`, or with the last of them."""
        deadline = time.monotonic() + self._slice_s
        while self._pending and time.monotonic() < deadline:
            self._load(next(iter(self._pending)))
        if not self._pending:
            self._tell_lexicon()

    def require(self, texts: Iterable[str]) -> None:
        """Makes known the signs whose words stand in these texts, such as a question's options."""
        wanted = "".join(map(_spaced, texts))
        for name, label in list(self._pending.items()):
            if _spaced(label.word) in wanted:
                self._load(name)
        self._tell_lexicon()

    def _note_changes(self) -> None:
        """A sign that is taught anew stays as it was until it is loaded."""
        before, self._versions = self._versions, self._store.versions()
        if before == self._versions:
            return
        removed = before.keys() - self._versions.keys()
        for name in removed:
            self._forget(name)
        if removed or not before:
            self._store.prune_cache()
        for name, version in sorted(self._versions.items()):
            if version != before.get(name):
                self._enqueue(name)

    def _enqueue(self, name: str) -> None:
        try:
            label = self._pending[name] = read_label(self._file(name))
        except InputError as error:
            self._refuse(name, error)
            return
        if (label.meaning or self._reader.card.of(label.word)) != Meaning.PLAIN:
            self._load(name)

    def _load(self, name: str) -> None:
        label = self._pending.pop(name)
        try:
            prototype = self._prototypes.of(self._file(name), among=len(self._versions))
        except InputError as error:
            self._refuse(name, error)
            return
        self._forget(name)
        self._loaded[name] = label, prototype

    def _refuse(self, name: str, error: InputError) -> None:
        self._forget(name)
        self._faults[name] = str(error)
        _log.warning("%s", error)

    def _forget(self, name: str) -> None:
        for known in (self._pending, self._loaded, self._faults):
            known.pop(name, None)
        self._has_news = True

    def _tell_lexicon(self) -> None:
        if self._has_news:
            signs = [self._loaded[name] for name in sorted(self._loaded)]
            prototypes = {label.word: prototype for label, prototype in signs}
            stated = {label.word: label.meaning for label, _ in signs if label.meaning}
            self._reader.lexicon.set_prototypes(prototypes, stated)
            self._has_news = False

    def _file(self, name: str) -> Path:
        return self._store.folder / name


def _spaced(text: str) -> str:
    """Its words with a space around each, so that only whole words are found in another text."""
    return " ".join(["", *re.findall(r"\w+", key(text.replace(",", " "))), ""])
