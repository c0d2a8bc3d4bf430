"""Telling files and cache entries apart by their content."""

import hashlib
from functools import cache
from pathlib import Path

from sign_turntaking.perception.tracking import network_files

# Raise it with any change to what is cached: tracked keypoints, crops, dialogues or shards.
CACHE_VERSION = 2


def cache_key(*sources: object) -> str:
    """The name of the cache entry that is made from these, which must have a stable `repr`."""
    about = repr((CACHE_VERSION, network_files.SHA256, sources))
    return hashlib.sha256(about.encode()).hexdigest()[:20]


def file_hash(path: Path) -> str:
    """Of a file's bytes. A folder of frames is known by their sizes, and by the middle one."""
    status = path.stat()
    return _hash(path, status.st_size, status.st_mtime_ns)


@cache
def _hash(path: Path, *version: int) -> str:
    digest = hashlib.sha256()
    if path.is_dir():
        files = sorted(file for file in path.glob("[!.]*") if file.is_file())
        middle = [file_hash(file) for file in files[len(files) // 2 :][:1]]
        digest.update(repr(([file.stat().st_size for file in files], middle)).encode())
    else:
        with path.open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
    return digest.hexdigest()[:16]
