"""Reading rosbag2, in MCAP or SQLite. A bag is read by the message definitions stored in it."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from backports import zstd
from rosbags.highlevel import AnyReader
from rosbags.interfaces import Connection

from sign_translation.errors import InputError
from sign_turntaking.camera_pair import CameraPair
from sign_turntaking.events import Input, Pictures, RobotActive, RobotKeypoints
from sign_turntaking.keypoints import Frame
from sign_turntaking.messages import TOPICS, decode, seconds
from sign_turntaking.perception.images import decode_image
from sign_turntaking.perception.regions import Image
from sign_turntaking.recordings.bag_writer import typestore
from sign_turntaking.recordings.cut_off import Ended, is_cut_off
from sign_turntaking.recordings.unpacking import unpacked

STORAGE_SUFFIXES = (".mcap", ".db3")
IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")

_log = logging.getLogger(__name__)


def is_bag(path: Path) -> bool:
    return (path / "metadata.yaml").exists() or bool(_parts(path))


def read_inputs(path: Path, topics: Sequence[str] = ()) -> Iterator[Input]:
    """The keypoints or else the images, with what the robot said of itself.

    `topics` names the keypoint topic, or one or two image topics, where the bag has a choice.
    """
    pair: CameraPair[Image] = CameraPair()
    usable = skipped = 0
    fault = "has no messages"
    with _opened(path) as readers:
        if any(map(is_cut_off, _parts(path))):
            if not any(reader.message_count for reader in readers):
                raise InputError(f"{path}: the bag is cut off before its first message")
            _log.warning("%s: the bag is cut off; reading as far as it goes", path)
        chosen = _choose(path, [c for reader in readers for c in reader.connections], topics)
        for reader in readers:
            kinds = {c.topic: _robot_kind(c) for c in reader.connections}
            wanted = [c for c in reader.connections if c.topic in chosen or kinds[c.topic]]
            for connection, _, data in reader.messages(wanted) if wanted else ():
                message: Any = reader.deserialize(data, connection.msgtype)
                try:
                    if connection.msgtype not in IMAGE_TYPES:
                        yield decode(kinds[connection.topic] or Frame, message)
                    else:
                        t, camera = seconds(message.header.stamp), chosen.index(connection.topic)
                        if images := pair.push(camera, t, decode_image(message)):
                            yield Pictures(t, images)
                    usable += connection.topic in chosen
                except InputError as error:
                    skipped, fault = skipped + 1, str(error)
    if not usable:
        raise InputError(f"{path}: {chosen[0]}: {fault}")
    if skipped:
        _log.warning("%s: skipped %d messages: %s", path, skipped, fault)


def read_events(path: Path, kind: type) -> Iterator[Any]:
    """The recorded events of one kind, such as `Decision`."""
    with _opened(path) as readers:
        for reader in readers:
            wanted = [c for c in reader.connections if c.msgtype == TOPICS[kind][1]]
            for connection, _, data in reader.messages(wanted) if wanted else ():
                yield decode(kind, reader.deserialize(data, connection.msgtype))


def image_topics(path: Path) -> list[str]:
    return _cameras(_connections(path))


def reports_robot(path: Path) -> bool:
    return RobotActive in map(_robot_kind, _connections(path))


def _connections(path: Path) -> list[Connection]:
    with _opened(path) as readers:
        return [connection for reader in readers for connection in reader.connections]


def _cameras(connections: list[Connection]) -> list[str]:
    topics = {connection.topic for connection in connections if connection.msgtype in IMAGE_TYPES}
    return sorted(topic for topic in topics if not topic.endswith("debug_image"))


def _parts(path: Path) -> list[Path]:
    """The storage files, in the order in which rosbag2 numbers them."""
    files = [
        f for f in (path.iterdir() if path.is_dir() else [path]) if f.suffix in STORAGE_SUFFIXES
    ]
    return sorted(files, key=lambda file: [int(n) for n in re.findall(r"\d+", file.stem)])


@contextmanager
def _opened(path: Path) -> Iterator[list[AnyReader]]:
    parts = _parts(path)
    if (path / "metadata.yaml").exists() and not any(map(is_cut_off, parts)):
        parts = [path]
    try:
        for packed in path.glob("*.zstd"):  # the reader would unpack it to disk, whatever its size
            with unpacked(packed, zstd.open) as file:
                while file.read(2**20):
                    pass
        with ExitStack() as stack:
            yield [
                stack.enter_context(AnyReader([part], default_typestore=typestore()))
                for part in (Ended(each) if is_cut_off(each) else each for each in parts)
            ]
    except InputError:
        raise
    except Exception as error:  # a damaged file fails in the storage, the decompressor or struct
        cause = " ".join(str(error).split())
        raise InputError(f"{path}: the bag is damaged or cut off: {cause}") from None


def _robot_kind(connection: Connection) -> type | None:
    for kind in (RobotActive, RobotKeypoints):
        topic, message_type = TOPICS[kind]
        if connection.topic.endswith(topic) and connection.msgtype == message_type:
            return kind
    return None


def _choose(path: Path, connections: list[Connection], topics: Sequence[str]) -> list[str]:
    keypoints = sorted({c.topic for c in connections if c.msgtype == TOPICS[Frame][1]})
    images = sorted({c.topic for c in connections if c.msgtype in IMAGE_TYPES})
    if topics:
        one_keypoint_topic = len(topics) == 1 and topics[0] in keypoints
        two_at_most = set(topics[:2]) == set(topics)
        if one_keypoint_topic or (two_at_most and set(topics) <= set(images)):
            return list(topics)
        cause = f"cannot use {' with '.join(topics)}"
    else:
        offered = keypoints or _cameras(connections)
        if len(offered) == 1:
            return offered
        cause = "choose a topic with --topic" if offered else "has no images or keypoints"
    listed = keypoints + images or sorted({c.topic for c in connections})
    raise InputError(f"{path}: {cause}; its topics: {', '.join(listed) or 'none'}")
