"""Keeping a running recogniser up to date with the owner's folder of taught signs."""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from torch import Tensor

from sign_translation.common.errors import InputError
from sign_translation.meanings import Meaning
from sign_translation.signs.lexicon import Lexicon
from sign_translation.signs.taught_signs import TaughtSigns, read_sign

_LOOK_S = 0.4  # a new sign is found at one look and known at the next
_WAIT_S = 0.1  # by the clock

_log = logging.getLogger(__name__)


class _Encoded(NamedTuple):
    word: str
    prototype: Tensor
    meaning: Meaning | None


class TaughtSignsWatcher:
    """What the folder holds at the start is known at once. A later sign is encoded in a thread."""

    def __init__(self, store: TaughtSigns, lexicon: Lexicon) -> None:
        self._store, self._lexicon = store, lexicon
        self._encoder = ThreadPoolExecutor(1, "taught_signs")
        self._versions = store.versions()
        self._pending: dict[Path, Future[_Encoded | str]] = {}
        self._read: dict[Path, _Encoded | str] = {}  # each file's sign, or its fault
        self._looked_at = 0.0
        for file in self._versions:
            self._keep(file, self._encoded(file))
        self._tell_lexicon()

    @property
    def faults(self) -> list[str]:
        return [each for each in self._read.values() if isinstance(each, str)]

    def update(self, t: float) -> None:
        if abs(t - self._looked_at) < _LOOK_S:
            return
        self._looked_at = t
        # With a camera the sign has long been encoded. A replay may outrun the thread, and waits.
        wait(self._pending.values(), _WAIT_S, FIRST_COMPLETED)
        self._look()

    def catch_up(self) -> None:
        """Know at once all that the folder holds now."""
        self._look()
        if self._pending:
            wait(self._pending.values())
            self._look()

    def _look(self) -> None:
        versions = self._store.versions()
        changed = [file for file in versions if versions[file] != self._versions.get(file)]
        removed = self._versions.keys() - versions.keys()
        self._versions = versions
        for file in self._pending.keys() & {*changed, *removed}:
            self._pending.pop(file).cancel()
        finished = [file for file, job in self._pending.items() if job.done()]
        for file in finished:
            self._keep(file, self._pending.pop(file).result())
        for file in removed:
            self._read.pop(file, None)
        if finished or removed:
            self._tell_lexicon()
        for file in changed:
            self._pending[file] = self._encoder.submit(self._encoded, file)

    def _encoded(self, file: Path) -> _Encoded | str:
        try:
            sign = read_sign(file)
        except InputError as error:
            return str(error)
        prototype = self._lexicon.prototype(sign.examples)
        if not prototype.isfinite().all():  # it would spoil the probability of every other sign
            return f"{file}: not a taught sign: the model cannot encode its keypoints"
        return _Encoded(sign.word, prototype, sign.meaning)

    def _keep(self, file: Path, result: _Encoded | str) -> None:
        self._read[file] = result
        if isinstance(result, str):
            _log.warning("%s", result)

    def _tell_lexicon(self) -> None:
        results = (self._read[file] for file in sorted(self._read))
        signs = [each for each in results if isinstance(each, _Encoded)]
        stated = {sign.word: sign.meaning for sign in signs if sign.meaning}
        self._lexicon.know({sign.word: sign.prototype for sign in signs}, stated)
