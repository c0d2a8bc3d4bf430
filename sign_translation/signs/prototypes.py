"""Taught signs as one model encodes them, with a cache that saves encoding them again."""

import hashlib
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.network.arrays import Array
from sign_translation.signs.reader import SignReader
from sign_translation.signs.taught_signs import TaughtSigns, parse_sign, read_file

# Raise it with any change to what `Lexicon.prototype` makes of the same examples and weights.
ENCODING_VERSION = 3
_CACHED_FROM = 20  # signs; fewer take no time worth a cache
_CHECKSUM_BYTES = 32


class Prototypes:
    """Each sign has an entry for each model: a checksum, and then the prototype.

    The checksum covers the model, the sign's file and the prototype. So an entry that is stale,
    damaged or half written is passed over, and one that was copied with its sign still serves.
    """

    def __init__(self, store: TaughtSigns, reader: SignReader) -> None:
        self._store, self._reader = store, reader

    def of(self, file: Path, *, among: int) -> Array:
        """Of a file of the store, which holds so many. Raises `InputError` if it is no sign."""
        data = read_file(file)
        if among < _CACHED_FROM:
            return self._encode(file, data)
        entry = self._store.cache / self._model[:16] / file.name
        source = self._model.encode() + hashlib.sha256(data).digest() + os.fsencode(file.name)
        if values := _read_entry(entry, source):
            return np.frombuffer(values, "<f4")
        prototype = self._encode(file, data)
        _write_entry(entry, source, prototype.astype("<f4").tobytes())
        return prototype

    def _encode(self, file: Path, data: bytes) -> Array:
        prototype = self._reader.lexicon.prototype(parse_sign(file, data).examples)
        if not np.isfinite(prototype).all():  # it would spoil the probability of every other sign
            raise InputError(f"{file}: not a taught sign: the model cannot encode its keypoints")
        return prototype

    @cached_property
    def _model(self) -> str:
        """A digest of all that a prototype depends on besides its examples."""
        card = self._reader.card.model_dump_json()
        digest = hashlib.sha256(f"{ENCODING_VERSION} {card}".encode())
        for _, weights in sorted(self._reader.network.arrays().items()):
            digest.update(weights.tobytes())
        return digest.hexdigest()


def _read_entry(entry: Path, source: bytes) -> bytes | None:
    try:
        stored = read_file(entry)
    except InputError:
        return None
    checksum, values = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return values if checksum == hashlib.sha256(source + values).digest() else None


def _write_entry(entry: Path, source: bytes, values: bytes) -> None:
    with suppress(OSError):  # a full or read-only disk costs only time
        entry.parent.parent.mkdir(exist_ok=True)
        entry.parent.mkdir(exist_ok=True)
        entry.unlink(missing_ok=True)  # or a link in its place would be followed
        entry.write_bytes(hashlib.sha256(source + values).digest() + values)
