"""Reading a compressed file, up to a limit on what it may unpack to."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sign_turntaking.recordings.bag_storage import check_unpacked_size


@contextmanager
def unpacked(path: Path, opener: Callable[[Path], Any]) -> Iterator[io.BufferedReader]:
    with opener(path) as file:
        yield io.BufferedReader(_Limited(path, file))


class _Limited(io.RawIOBase):
    def __init__(self, path: Path, file: Any) -> None:
        self._path, self._file = path, file
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(memoryview(buffer)[: 2**20])
        self._size += count
        check_unpacked_size(self._path, self._size)
        return count
