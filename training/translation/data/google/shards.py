"""A corpus that is too large for memory, as cached files of hands that are mapped into it."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
from pyarrow import ArrowException
from tqdm import tqdm

from sign_translation.common.atomic import atomic_write, write_json
from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import HandArray, Utterance
from training.common.hashes import cache_key

Read = Callable[[Path], Iterator[tuple[str, HandArray]]]  # a file's clips, each with its name


@dataclass(frozen=True)
class Shards:
    read: Read
    cache: Path

    def utterances(self, groups: Sequence[Sequence[Path]]) -> dict[str, Utterance]:
        """Only one group of files is in memory at a time, and only when it is first read."""
        found: dict[str, Utterance] = {}
        for files in tqdm(groups, "reading landmarks", unit="shard", disable=None):
            table = self.cache / f"{self._key(files)}.json"
            if not table.exists():
                self._write(files, table)
            hands = np.load(table.with_suffix(".npy"), mmap_mode="r")
            lengths = json.loads(table.read_bytes())
            for (name, length), end in zip(
                lengths.items(), accumulate(lengths.values()), strict=True
            ):
                found[name] = Utterance(hands[end - length : end])
        return found

    def _key(self, files: Sequence[Path]) -> str:
        versions = [(str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in files]
        return cache_key(self.read.__module__, versions)

    def _write(self, files: Sequence[Path], table: Path) -> None:
        """The table comes last, so it stands only beside a whole array."""
        clips: dict[str, HandArray] = {}
        for file in files:
            try:
                clips.update(self.read(file))
            except (ArrowException, KeyError, ValueError) as error:
                cause = str(error).splitlines()[0]
                raise InputError(f"{file}: not a whole file of landmarks: {cause:.200}") from None
        with atomic_write(table.with_suffix(".npy")) as temporary:
            np.save(temporary, np.concatenate([np.zeros((0, 2, 21, 4), "f"), *clips.values()]))
        write_json(table, {name: len(hands) for name, hands in clips.items()})
