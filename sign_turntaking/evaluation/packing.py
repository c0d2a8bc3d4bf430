"""Long rows of numbers as small chunks, which the report's page unpacks one at a time."""

import zlib

import numpy as np
from numpy.typing import NDArray

CHUNK_MS = 30_000  # a time within a chunk fits 16 bits
MAX_RATE_HZ = 15


def pack(rows: NDArray[np.int16]) -> bytes:
    """(rows, columns), as each column's steps: all their low bytes, and then their high ones."""
    steps = np.diff(rows, axis=0, prepend=np.int16(0)).T.astype("<i2", order="C")
    return zlib.compress(steps.view(np.uint8).reshape(-1, 2).T.tobytes(), level=4)


def beat_of(seconds: float) -> int:
    """Of all that falls on one beat, only the first is kept. The slack allows for jitter."""
    return int(seconds * MAX_RATE_HZ + 0.25)
