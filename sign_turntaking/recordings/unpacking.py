"""Reading a compressed file, up to a limit on what it may unpack to."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sign_translation.common.errors import InputError

MAX_RATIO = 200  # keypoints, features and camera images pack to a tenth at best
_ALWAYS_ALLOWED = 64 * 2**20


@contextmanager
def unpacked(path: Path, opener: Callable[[Path], Any]) -> Iterator[io.BufferedReader]:
    with opener(path) as file:
        yield io.BufferedReader(_Limited(path, file))


class _Limited(io.RawIOBase):
    def __init__(self, path: Path, file: Any) -> None:
        self._path, self._file = path, file
        self._left = max(_ALWAYS_ALLOWED, MAX_RATIO * path.stat().st_size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(memoryview(buffer)[: 2**20])
        self._left -= count
        if self._left < 0:
            raise InputError(f"{self._path}: unpacks to over {MAX_RATIO} times its size, the limit")
        return count
