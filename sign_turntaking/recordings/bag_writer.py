"""Writing rosbag2, as MCAP files that survive a power cut."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from rosbags.interfaces import (
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2.metadata import dump_qos_v8
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from sign_translation.common.atomic import errors_naming
from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Event
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.formats.encoding import Encoder
from sign_turntaking.formats.messages import LATCHED, TOPICS
from sign_turntaking.recordings import bag_files
from sign_turntaking.recordings.bag_files import BagFile, Topic

FORMAT_VERSION = 3

ABOUT = ("parameters", "models", "taught_signs")
SYNC_S = 1.0
# A file's index stays in memory until the file ends, and a power cut leaves it without one.
MAX_FILE_S, MAX_FILE_BYTES = 900.0, 2**30
_LATCHED_TYPES = [TOPICS[kind][1] for kind in LATCHED]
_FOREVER = QosTime(*divmod(2**63 - 1, 10**9))


@cache
def typestore() -> Typestore:
    store = get_typestore(Stores.ROS2_JAZZY)
    for path in sorted(Path(__file__).with_name("definitions").glob("*.msg")):
        store.register(get_types_from_msg(path.read_text(), f"sign_turntaking/msg/{path.stem}"))
    return store


def read_about(path: Path) -> dict[str, Any]:
    """What `BagWriter` stored about the bag at `path`, which may also be its storage file.

    "changes" is there if any of it changed during the recording.
    """
    try:
        stored = bag_files.read_metadata(path)["custom_data"]
        return {key: json.loads(stored[key]) for key in (*ABOUT, "changes") if key in stored}
    except (LookupError, TypeError, ValueError):
        return {}  # it is not one of our bags


class BagWriter:
    """A new bag, with `about` in its metadata.

    A thread of its own waits for the disk each second, and begins the next file when it is time.
    """

    def __init__(self, path: Path, about: dict[str, Any], namespace: str = "/sign") -> None:
        if path.exists():
            raise InputError(f"{path}: exists already; remove it or name another folder")
        path.mkdir(mode=0o755, parents=True)
        bag_files.sync_folder(path.parent)
        self._path, self._namespace = path, namespace.rstrip("/")
        self._about = {"format_version": FORMAT_VERSION, **about}
        self._file = BagFile(path / f"{path.name}.mcap", self._about)
        self._contents = [self._file.contents]
        self._topics: dict[str, Topic] = {}
        self._is_metadata_stale = True
        self._encoder = Encoder(typestore().types.__getitem__, lambda values: values)
        self._time_ns = self._offset_ns = 0
        self._failure: OSError | None = None
        self._before_first_frame: list[Event] | None = []
        self._lock, self._closing = threading.Lock(), threading.Event()
        with self._writing():
            self._sync()
        self._syncer = threading.Thread(target=self._keep_syncing, daemon=True)
        self._syncer.start()

    def write(self, event: Event) -> None:
        """An event is logged right after the latest frame, and time that jumps back runs on."""
        if isinstance(event, Frame):
            stamp_ns = round(event.t * 1e9)
            self._offset_ns = max(self._offset_ns, self._time_ns - stamp_ns)
            self._time_ns = stamp_ns + self._offset_ns
            early, self._before_first_frame = self._before_first_frame, None
            for each in early or ():
                self.write(each)
        elif self._before_first_frame is not None:  # it has no time yet
            self._before_first_frame.append(event)
            return
        topic, message_type = TOPICS[type(event)]
        data = typestore().serialize_cdr(self._encoder.encode(event), message_type)
        self.write_raw(f"{self._namespace}/{topic}", message_type, self._time_ns, data)

    def write_raw(
        self, topic: str, message_type: str, time_ns: int, data: bytes | memoryview
    ) -> None:
        with self._lock, self._writing():
            if topic not in self._topics:
                self._topics[topic], self._is_metadata_stale = _topic(topic, message_type), True
            time_ns = max(time_ns, self._time_ns)
            self._file.write(self._topics[topic], time_ns, bytes(data))
            self._time_ns = time_ns + 1  # readers sort by time, which must keep the order

    def note_changes(self, changes: list[dict[str, Any]]) -> None:
        """Something of `about` is no longer as it was when the bag began."""
        with self._lock, self._writing():
            self._about = self._about | {"changes": [*self._about.get("changes", ()), *changes]}
            self._file.describe(self._about)
            self._is_metadata_stale = True

    def close(self) -> None:
        self._closing.set()
        self._syncer.join()
        try:
            with self._writing():
                self._file.finish(self._about)
                self._write_metadata()
        finally:
            with suppress(OSError):
                self._file.file.close()

    def _keep_syncing(self) -> None:
        with suppress(OSError), self._writing():  # the next write raises it
            while not self._closing.wait(SYNC_S) and not self._failure:
                self._sync()

    def _sync(self) -> None:
        """It never waits for the disk while it holds the lock."""
        file = self._file
        with self._lock:
            file.flush()
        file.sync()
        if file.file.tell() >= MAX_FILE_BYTES or time.monotonic() - file.made_at >= MAX_FILE_S:
            name = f"{self._path.name}_{len(self._contents)}.mcap"
            with self._lock:
                self._file = BagFile(self._path / name, self._about)
                self._contents.append(self._file.contents)
                self._is_metadata_stale = True
            file.finish(self._about)
        if self._is_metadata_stale:
            self._write_metadata()

    def _write_metadata(self) -> None:
        with self._lock:
            values = bag_files.metadata(self._contents, self._about)
            self._is_metadata_stale = False
        bag_files.write_metadata(self._path, values)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """After a failure nothing more is added, so that the file is merely cut off."""
        if self._failure:
            raise self._failure
        try:
            with errors_naming(self._path):
                yield
        except OSError as error:
            self._failure = error
            raise


def _topic(name: str, message_type: str) -> Topic:
    definition, _ = typestore().generate_msgdef(message_type, ros_version=2)
    type_hash = typestore().hash_rihs01(message_type)
    return Topic(name, message_type, definition, type_hash, dump_qos_v8([_qos(message_type)]))


def _qos(message_type: str) -> Qos:
    """What `ros2 bag play` is to offer. States are latched, as the nodes publish them."""
    latched = message_type in _LATCHED_TYPES
    return Qos(
        history=QosHistory.KEEP_LAST,
        depth=1 if latched else 100,
        reliability=QosReliability.RELIABLE,
        durability=QosDurability.TRANSIENT_LOCAL if latched else QosDurability.VOLATILE,
        deadline=_FOREVER,
        lifespan=_FOREVER,
        liveliness=QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=_FOREVER,
        avoid_ros_namespace_conventions=False,
    )
