"""A bag's storage files, opened as one: MCAP, SQLite or ROS 1, packed or not, whole or cut off."""

import re
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from mcap.records import Channel, Message, Schema
from mcap.writer import MCAP0_MAGIC
from rosbags import rosbag1, rosbag2
from rosbags.interfaces import (
    Connection,
    ConnectionExtRosbag2,
    MessageDefinition,
    MessageDefinitionFormat,
)
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from sign_translation.common.errors import InputError
from sign_turntaking.recordings.bag_files import METADATA, ROOT, intact_records, numbers_in
from sign_turntaking.recordings.bag_writer import typestore

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ROS2_SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")
_ROS1_SUFFIXES = (".bag", ".bag.active")
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # CDR begins with a zero, so no plain message does with this
_MAX_RATIO = 200  # keypoints, features and camera images pack to a tenth at best
_ALWAYS_ALLOWED = 64 * 2**20
_MAX_MESSAGE_BYTES = 2**29  # the largest picture that is accepted


class CutOffReader:
    """An MCAP file that ends early, as after a full disk or a power cut, up to its last record.

    rosbags needs a file's footer. The `mcap` library can do without, by reading from the start.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        schemas: dict[int, Schema] = {}
        channels: dict[int, Channel] = {}
        counts: Counter[int] = Counter()
        for record in intact_records(self._path):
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
        for record in intact_records(self._path):
            if isinstance(record, Message) and record.channel_id in by_id:
                yield by_id[record.channel_id], record.log_time, record.data


Reader = rosbag1.Reader | rosbag2.Reader | CutOffReader


@dataclass(frozen=True)
class Record:
    """One message, still serialised."""

    connection: Connection
    logged_s: float
    data: bytes
    is_ros1: bool

    def message(self) -> Any:
        name, data = self.connection.msgtype, self.data
        types = _types(name, self.connection.msgdef)
        try:
            if self.is_ros1:
                return types.deserialize_ros1(data, name)
            if data[:4] == _ZSTD_MAGIC:
                data = zstd.ZstdDecompressor().decompress(data, _MAX_MESSAGE_BYTES)
            return types.deserialize_cdr(data, name)
        except (SerdeError, zstd.ZstdError):
            raise InputError(f"a message is not a whole {name}") from None


@dataclass(frozen=True)
class Storage:
    readers: list[Reader]

    @property
    def connections(self) -> list[Connection]:
        return [connection for reader in self.readers for connection in reader.connections]

    @property
    def is_cut_off(self) -> bool:
        return any(isinstance(reader, CutOffReader) for reader in self.readers)

    def records(self, topics: Collection[str], types: Collection[str]) -> Iterator[Record]:
        for reader in self.readers:
            wanted = [c for c in reader.connections if c.topic in topics and c.msgtype in types]
            for connection, logged_ns, data in reader.messages(wanted) if wanted else ():
                yield Record(connection, logged_ns / 1e9, data, isinstance(reader, rosbag1.Reader))


def is_bag(path: Path) -> bool:
    if path.is_dir():
        return (path / METADATA).exists() or bool(_storage_files(path))
    return path.name.lower().endswith(_ROS2_SUFFIXES + _ROS1_SUFFIXES)


@contextmanager
def open_storage(path: Path) -> Iterator[Storage]:
    """Each storage file describes itself, so a bag needs no metadata."""
    parts = _parts(path) if path.is_dir() else [path]
    try:
        with ExitStack() as stack:
            yield Storage([_open(part, stack) for part in parts])
    except InputError:
        raise
    except Exception as error:  # a damaged file fails in the storage, the decompressor or struct
        cause = " ".join(str(error).split())
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{error.filename or path}: {error.strerror}") from None
        raise InputError(f"{path}: the bag is damaged or cut off: {cause}") from None


def check_unpacked_size(packed: Path, size: int) -> None:
    if size > _ALWAYS_ALLOWED and size > _MAX_RATIO * packed.stat().st_size:
        raise InputError(f"{packed}: unpacks to over {_MAX_RATIO} times its size, the limit")


def _parts(folder: Path) -> list[Path]:
    """The storage files that the metadata lists, or else all, in rosbag2's order.

    Metadata from before a power cut may lack the last, which are numbered like the others.
    """
    files = _storage_files(folder)
    listed = _listed_names(folder / METADATA)
    if missing := [name for name in listed if name not in files]:
        raise InputError(f"{folder}: {METADATA} lists {missing[0]}, which is missing")
    if not files:
        raise InputError(f"{folder}: has {METADATA}, but no MCAP or SQLite file")
    in_order = sorted(files, key=lambda name: numbers_in(files[name]))
    series = {_series(name) for name in listed}
    later = in_order[in_order.index(listed[-1]) + 1 :] if listed else []
    names = listed + [name for name in later if _series(name) in series and name not in listed]
    return [files[name] for name in names or in_order]


def _series(name: str) -> str:
    return re.sub(r"(_\d+)+(?=\.\w+$)", "", name)


def _storage_files(folder: Path) -> dict[str, Path]:
    """By their names once unpacked, since `ros2 bag play` leaves an unpacked copy behind."""
    files = sorted(folder.glob("[!.]*"))
    return {
        file.name.removesuffix(".zstd"): file
        for file in files
        if file.name.lower().endswith(_ROS2_SUFFIXES) and file.is_file()
    }


def _listed_names(metadata: Path) -> list[str]:
    """None, if a recorder that was killed left the metadata out or unfinished."""
    try:
        about = yaml.safe_load(metadata.read_bytes())[ROOT]
        return [Path(name).name.removesuffix(".zstd") for name in about["relative_file_paths"]]
    except (FileNotFoundError, yaml.YAMLError, KeyError, TypeError):
        return []


def _open(part: Path, stack: ExitStack) -> Reader:
    if part.name.lower().endswith(_ROS1_SUFFIXES):
        return stack.enter_context(rosbag1.Reader(part))
    file = part if part.suffix == ".mcap" else _plain_file(part, stack)
    if _is_cut_off(file):
        return CutOffReader(file)
    try:
        return stack.enter_context(rosbag2.Reader(file))
    except KeyError as error:
        raise InputError(
            f"{part}: defines a topic in the encoding {error}, which cannot be read; "
            "copy the other topics with `ros2 bag convert`"
        ) from None
    except rosbag2.ReaderError as error:
        raise rosbag2.ReaderError(str(error).replace(str(file), part.name)) from None


def _plain_file(part: Path, stack: ExitStack) -> Path:
    """Unpacked, and under a plain name: rosbags gives SQLite the path as an unquoted URI."""
    name = part.name.lower()
    folder = Path(stack.enter_context(TemporaryDirectory()))
    plain = folder / f"bag{Path(name.removesuffix('.zstd')).suffix}"
    if name.endswith(".zstd"):
        with zstd.open(part) as source, plain.open("wb") as target:
            while block := source.read(2**20):
                check_unpacked_size(part, target.tell() + len(block))
                target.write(block)
    else:
        plain.symlink_to(part.resolve())
    return plain


@cache
def _types(name: str, definition: MessageDefinition) -> Typestore:
    """A type as the bag defines it. Only types that are read are parsed, so others do no harm."""
    if definition.format != MessageDefinitionFormat.MSG or not definition.data:
        return typestore()
    types = get_typestore(Stores.EMPTY)
    types.register(get_types_from_msg(definition.data, name))
    return types


def _is_cut_off(path: Path) -> bool:
    """Even its first bytes may be lost."""
    if path.suffix != ".mcap":
        return False
    size = len(MCAP0_MAGIC)
    with path.open("rb") as file:
        file.seek(max(size, path.stat().st_size - size))
        return file.read() != MCAP0_MAGIC


def _connection(channel: Channel, schema: Schema, count: int) -> Connection:
    text = schema.data.decode() if schema.encoding == "ros2msg" else ""
    definition = MessageDefinition(MessageDefinitionFormat.MSG, text)
    about = ConnectionExtRosbag2(channel.message_encoding, [])
    return Connection(channel.id, channel.topic, schema.name, definition, "", count, about, None)
