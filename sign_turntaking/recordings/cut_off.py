"""MCAP files that end early, as after a full disk or a power cut, read up to their last record.

rosbags needs a file's footer. The `mcap` library can do without, by reading from the start.
"""

import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mcap.exceptions import EndOfFile
from mcap.records import Channel, McapRecord, Message, Schema
from mcap.stream_reader import StreamReader
from mcap.writer import MCAP0_MAGIC
from rosbags.interfaces import (
    Connection,
    ConnectionExtRosbag2,
    MessageDefinition,
    MessageDefinitionFormat,
)


def is_cut_off(path: Path) -> bool:
    if path.suffix != ".mcap":
        return False
    size = len(MCAP0_MAGIC)
    with path.open("rb") as file:
        begins = file.read(size) == MCAP0_MAGIC
        file.seek(max(size, path.stat().st_size - size))
        return begins and file.read() != MCAP0_MAGIC


class CutOffReader:
    """The part of rosbags' readers that we use. The file is not changed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        schemas: dict[int, Schema] = {}
        channels: dict[int, Channel] = {}
        counts: Counter[int] = Counter()
        for record in self._records():
            if isinstance(record, Schema):
                schemas[record.id] = record
            elif isinstance(record, Channel):
                channels[record.id] = record
            elif isinstance(record, Message):
                counts[record.channel_id] += 1
        self.connections = [
            _connection(channel, schemas[channel.schema_id], counts[channel.id])
            for channel in channels.values()
        ]

    def messages(self, wanted: Sequence[Connection]) -> Iterator[tuple[Connection, int, bytes]]:
        by_id = {connection.id: connection for connection in wanted}
        for record in self._records():
            if isinstance(record, Message) and record.channel_id in by_id:
                yield by_id[record.channel_id], record.log_time, record.data

    def _records(self) -> Iterator[McapRecord]:
        with self._path.open("rb") as file, suppress(EndOfFile, struct.error):
            yield from StreamReader(file).records


def _connection(channel: Channel, schema: Schema, count: int) -> Connection:
    text = schema.data.decode() if schema.encoding == "ros2msg" else ""
    definition = MessageDefinition(MessageDefinitionFormat.MSG, text)
    about = ConnectionExtRosbag2(channel.message_encoding, [])
    return Connection(channel.id, channel.topic, schema.name, definition, "", count, about, None)
