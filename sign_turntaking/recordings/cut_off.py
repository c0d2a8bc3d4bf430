"""MCAP files that end early, as after a full disk or a power cut, read up to their last record."""

import io
import struct
from pathlib import Path, PosixPath
from typing import Any

_MAGIC = b"\x89MCAP0\r\n"
_RECORD = struct.Struct("<BQ")  # its kind and length
_FOOTER, _DATA_END = 0x02, 0x0F
_ENDING = _RECORD.pack(_FOOTER, 20) + bytes(20) + _MAGIC  # with no summary, so that readers scan


def is_cut_off(path: Path) -> bool:
    if path.suffix != ".mcap":
        return False
    with path.open("rb") as file:
        begins = file.read(len(_MAGIC)) == _MAGIC
        file.seek(max(len(_MAGIC), path.stat().st_size - len(_MAGIC)))
        return begins and file.read() != _MAGIC


class Ended(PosixPath):
    """Opens as the file's whole records with a proper ending. The file is not changed."""

    def open(self, *arguments: Any, **options: Any) -> Any:
        return io.BufferedReader(_View(Path(self)))


class _View(io.RawIOBase):
    def __init__(self, path: Path) -> None:
        self._file, self._position = path.open("rb"), 0
        self._whole, size = len(_MAGIC), path.stat().st_size
        while self._whole + _RECORD.size <= size:
            self._file.seek(self._whole)
            kind, length = _RECORD.unpack(self._file.read(_RECORD.size))
            if kind in (0, _DATA_END) or self._whole + _RECORD.size + length > size:
                break
            self._whole += _RECORD.size + length

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._whole + len(_ENDING))[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        left = self._whole - self._position
        data = (
            self._file.read(min(left, len(buffer))) if left > 0 else _ENDING[-left:][: len(buffer)]
        )
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        self._file.close()
        super().close()
