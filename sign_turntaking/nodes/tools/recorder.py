"""The nodes' topics into a bag."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.node import Node
from rclpy.serialization import serialize_message
from std_msgs.msg import Bool

from sign_turntaking.core.events import Behaviour, Crops, Playing, RobotActive, RobotSigning
from sign_turntaking.core.segments import ReaderStatus
from sign_turntaking.formats.camera_info import CAMERA_INFO
from sign_turntaking.formats.messages import TOPICS
from sign_turntaking.nodes.camera.images import camera_sources, info_subscription
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.running import ros, spin
from sign_turntaking.nodes.common.topics import MatchingSubscription, RobotActivity
from sign_turntaking.nodes.tools.running_settings import RunningSettings
from sign_turntaking.outputs.provenance import describe_change
from sign_turntaking.recordings.bag_writer import BagWriter

# Signs of life, and what can be made again from the rest.
_NOT_RECORDED = (Behaviour, ReaderStatus, Crops, Playing, RobotSigning)


def _keep_flag(write: Callable[[bytes], None], value: bool) -> None:
    write(serialize_message(Bool(data=value)))


def _record_camera(
    node: Node, sources: list[tuple[Any, str]], keep: Callable[[str, str, bytes], None]
) -> None:
    def write(data: bytes) -> None:
        keep(camera.topic, f"sensor_msgs/msg/{camera.kind.__name__}", data)

    camera = MatchingSubscription(node, sources, write, raw=True, depth=30)
    info: MatchingSubscription = info_subscription(
        node, camera.topic, lambda data: keep(info.topic, CAMERA_INFO, data), raw=True
    )


def run_recorder(folder: Path, namespace: str, *, images: bool, seconds: float | None) -> None:
    with ros():
        node = Node("recorder", namespace=namespace)
        running = RunningSettings(namespace)
        with closing(BagWriter(folder, running.about, node.get_namespace())) as bag:
            failures: list[OSError] = []
            end_s = time.monotonic() + (math.inf if seconds is None else seconds)

            def keep(topic: str, message_type: str, data: bytes) -> None:
                try:
                    bag.write_raw(topic, message_type, node.get_clock().now().nanoseconds, data)
                except OSError as error:  # the executor would print a traceback
                    failures.append(error)

            def wait(stop: threading.Event) -> None:
                while not stop.wait(0.05) and time.monotonic() < end_s:
                    if failures:
                        raise failures[0]
                    if changes := running.changes():
                        bag.note_changes(changes)
                    for change in changes:
                        print(f"The bag notes that {describe_change(change)}.", flush=True)

            for kind, (topic, message_type) in TOPICS.items():
                write = partial(keep, node.resolve_topic_name(topic), message_type)
                if kind is RobotActive:  # as the turn node takes it: false once its publisher dies
                    RobotActivity(node, partial(_keep_flag, write))
                elif kind not in _NOT_RECORDED:
                    topics.subscription(node, kind, write, raw=True)
            for sources in camera_sources(running.settings) if images else ():
                _record_camera(node, sources, keep)
            print(f"Recording to {folder}; Ctrl-C ends it.", flush=True)
            spin([node], until=wait)
