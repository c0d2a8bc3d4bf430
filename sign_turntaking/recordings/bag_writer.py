"""Writing rosbag2, as MCAP."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from rosbags.interfaces import (
    Connection,
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from sign_translation.common.atomic import errors_naming, write_text
from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Event
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.formats.encoding import Encoder
from sign_turntaking.formats.messages import LATCHED, TOPICS

FORMAT_VERSION = 3

_METADATA, _ROOT = "metadata.yaml", "rosbag2_bagfile_information"
ABOUT = ("parameters", "models", "taught_signs")
_LATCHED_TYPES = [TOPICS[kind][1] for kind in LATCHED]
_FOREVER = QosTime(*divmod(2**63 - 1, 10**9))


@cache
def typestore() -> Typestore:
    store = get_typestore(Stores.ROS2_JAZZY)
    for path in sorted(Path(__file__).with_name("definitions").glob("*.msg")):
        store.register(get_types_from_msg(path.read_text(), f"sign_turntaking/msg/{path.stem}"))
    return store


def read_about(path: Path) -> dict[str, Any]:
    """What `BagWriter` stored about the bag at `path`, which may also be its storage file."""
    metadata = (path.parent if path.suffix == ".mcap" else path) / _METADATA
    try:
        stored = yaml.safe_load(metadata.read_bytes())[_ROOT]["custom_data"]
        return {key: json.loads(stored[key]) for key in ABOUT if key in stored}
    except (OSError, yaml.YAMLError, LookupError, TypeError, ValueError):
        return {}  # it is not one of our bags


class BagWriter:
    """A new MCAP bag. `about` is stored in its metadata, each value as JSON."""

    def __init__(self, path: Path, about: dict[str, Any], namespace: str = "/sign") -> None:
        if path.exists():
            raise InputError(f"{path}: exists already; remove it or name another folder")
        self._writer = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
        stored = {"format_version": FORMAT_VERSION, **about}
        stored = {key: json.dumps(value) for key, value in stored.items()}
        for key, text in stored.items():
            self._writer.set_custom_data(key, text)
        self._writer.open()
        # The writer's own metadata comes only at the end, which a killed recorder never reaches.
        write_text(path / _METADATA, yaml.safe_dump({_ROOT: {"custom_data": stored}}))
        self._namespace = namespace.rstrip("/")
        self._encoder = Encoder(typestore().types.__getitem__, lambda values: values)
        self._connections: dict[str, Connection] = {}
        self._time_ns = self._offset_ns = 0
        self._failure: OSError | None = None
        self._before_first_frame: list[Event] | None = []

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
        if self._failure:
            raise self._failure
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(
                topic,
                message_type,
                typestore=typestore(),
                offered_qos_profiles=[_qos(message_type)],
            )
        time_ns = max(time_ns, self._time_ns)
        with self._writing():
            self._writer.write(self._connections[topic], time_ns, data)
        self._time_ns = time_ns + 1  # readers sort by time, which must keep the order

    def close(self) -> None:
        if not self._failure:
            with self._writing():
                self._writer.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """After a failure nothing more is added, so that the file is merely cut off."""
        try:
            with errors_naming(self._writer.path):
                yield
        except OSError as error:
            self._failure = error
            with suppress(OSError):
                self._writer.abort()
            raise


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
