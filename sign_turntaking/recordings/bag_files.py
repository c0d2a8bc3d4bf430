"""A rosbag2 folder on the disk: its MCAP files, and the metadata that lists them."""

import json
import os
import re
import struct
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from mcap.exceptions import McapError
from mcap.records import DataEnd, McapRecord, Metadata
from mcap.stream_reader import StreamReader
from mcap.writer import CompressionType, Writer

from sign_translation.common.atomic import atomic_write

METADATA, ROOT = "metadata.yaml", "rosbag2_bagfile_information"
_RECORD, _FIELD = "rosbag2", "serialized_metadata"  # where an MCAP file holds its own metadata
_UNREADABLE = (OSError, yaml.YAMLError, LookupError, TypeError, ValueError)


class Topic(NamedTuple):
    name: str
    type: str
    definition: str
    type_hash: str
    qos: str


@dataclass
class Contents:
    """Of one file."""

    name: str
    counts: Counter[Topic] = field(default_factory=Counter)
    start_ns: int = 0
    end_ns: int = 0


class BagFile:
    """One MCAP file. Each chunk has a checksum, so a reader can tell where a power cut ended it."""

    def __init__(self, path: Path, about: dict[str, Any]) -> None:
        self.contents = Contents(path.name)
        self.made_at = time.monotonic()
        self.file = path.open("xb")
        self._channels: dict[Topic, int] = {}
        self._writer = Writer(self.file, compression=CompressionType.NONE)
        self._writer.start("ros2")
        self.describe(about)

    def write(self, topic: Topic, time_ns: int, data: bytes) -> None:
        if topic not in self._channels:
            schema = self._writer.register_schema(topic.type, "ros2msg", topic.definition.encode())
            qos = {"offered_qos_profiles": topic.qos}
            self._channels[topic] = self._writer.register_channel(topic.name, "cdr", schema, qos)
        self._writer.add_message(self._channels[topic], time_ns, data, time_ns)
        if not self.contents.counts:
            self.contents.start_ns = time_ns
        self.contents.end_ns = time_ns
        self.contents.counts[topic] += 1

    def flush(self) -> None:
        self._writer.flush()

    def sync(self) -> None:
        """Waits until the disk has what was flushed. Another thread may write meanwhile."""
        os.fsync(self.file.fileno())

    def finish(self, about: dict[str, Any]) -> None:
        """The index goes to the disk last, because it vouches for all the rest."""
        self.flush()
        self.sync()
        self.describe(about)
        self._writer.finish()
        self.file.flush()
        self.sync()
        self.file.close()

    def describe(self, about: dict[str, Any]) -> None:
        text = yaml.safe_dump(metadata([self.contents], about))
        self._writer.add_metadata(_RECORD, {_FIELD: text})


def intact_records(path: Path) -> Iterator[McapRecord]:
    """Up to where an MCAP file ends, or turns to zeros or garbage. Its index is left out."""
    garbage = (McapError, struct.error, ValueError, OverflowError, MemoryError)
    with path.open("rb") as file, suppress(*garbage):
        size = path.stat().st_size
        records = StreamReader(file, validate_crcs=True, record_size_limit=size).records
        yield from takewhile(lambda record: not isinstance(record, DataEnd), records)


def numbers_in(file: Path) -> list[int]:
    """They give the order of a bag's files."""
    return [int(number) for number in re.findall(r"\d+", file.name)]


def metadata(files: Sequence[Contents], about: dict[str, Any]) -> dict[str, Any]:
    """In rosbag2's version 8. Each value of `about` is stored as JSON."""
    counts = sum((file.counts for file in files), Counter[Topic]())
    return {
        "version": 8,
        "storage_identifier": "mcap",
        "ros_distro": "rosbags",
        "compression_format": "",
        "compression_mode": "",
        **_extent(files),
        "relative_file_paths": [file.name for file in files],
        "files": [{"path": file.name, **_extent([file])} for file in files],
        "topics_with_message_count": [
            {
                "message_count": count,
                "topic_metadata": {
                    "name": topic.name,
                    "type": topic.type,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": topic.qos,
                    "type_description_hash": topic.type_hash,
                },
            }
            for topic, count in counts.items()
        ],
        "custom_data": {key: json.dumps(value) for key, value in about.items()},
    }


def read_metadata(path: Path) -> dict[str, Any]:
    """That of a folder or of a file in it, or else the latest whole copy in its files."""
    folder = path.parent if path.suffix == ".mcap" else path
    with suppress(*_UNREADABLE):
        return _if_whole(yaml.safe_load((folder / METADATA).read_bytes())[ROOT])
    for file in sorted(path.glob("*.mcap"), key=numbers_in, reverse=True) or [path]:
        if copy := _latest_copy(file):
            return copy
    return {}


def _latest_copy(file: Path) -> dict[str, Any]:
    copy: dict[str, Any] = {}
    with suppress(*_UNREADABLE):
        for record in islice(intact_records(file), 1, None):  # after the header
            if isinstance(record, Metadata):
                copy = _if_whole(yaml.safe_load(record.metadata[_FIELD]))
            if not copy.get("custom_data"):  # it is another program's, and may be huge
                break
    return copy


def _if_whole(values: Any) -> dict[str, Any]:
    if "version" not in values:  # which is written last
        raise ValueError("the metadata is cut off")
    return dict(values)


def write_metadata(folder: Path, values: dict[str, Any]) -> None:
    """A power cut leaves either the old or the new, and every file that it lists."""
    sync_folder(folder)
    with atomic_write(folder / METADATA) as temporary, temporary.open("w") as file:
        yaml.safe_dump({ROOT: values}, file)
        file.flush()
        os.fsync(file.fileno())
    sync_folder(folder)


def sync_folder(folder: Path) -> None:
    """A new file's name is on the disk only once its folder is."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _extent(files: Sequence[Contents]) -> dict[str, Any]:
    start_ns = min((file.start_ns for file in files if file.counts), default=0)
    return {
        "starting_time": {"nanoseconds_since_epoch": start_ns},
        "duration": {"nanoseconds": max(file.end_ns for file in files) - start_ns},
        "message_count": sum(file.counts.total() for file in files),
    }
