"""The nodes' topics into a bag."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import rclpy
from rcl_interfaces.srv import GetParameters, ListParameters
from rclpy.node import Node
from rclpy.parameter import parameter_value_to_python
from rclpy.serialization import serialize_message
from std_msgs.msg import Bool

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Behaviour, Crops, Playing, RobotActive, RobotSigning
from sign_turntaking.core.segments import ReaderStatus
from sign_turntaking.formats.camera_info import CAMERA_INFO
from sign_turntaking.formats.messages import TOPICS
from sign_turntaking.nodes.camera.images import camera_sources, info_subscription
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.running import ros, spin
from sign_turntaking.nodes.common.topics import MatchingSubscription, RobotActivity
from sign_turntaking.outputs.provenance import provenance
from sign_turntaking.parameters import Parameters
from sign_turntaking.recordings.bag_writer import BagWriter

_ANSWER_S, _START_S = 5.0, 30.0
# Signs of life, and what can be made again from the rest.
_NOT_RECORDED = (Behaviour, ReaderStatus, Crops, Playing, RobotSigning)

_log = logging.getLogger(__name__)


def running_parameters(node: Node) -> Parameters:
    """Ask the nodes of this namespace for theirs. They may just be starting."""
    if not _call(node, ListParameters, "turn/list_parameters", _START_S):
        raise InputError(f"no nodes run in the namespace {node.get_namespace()}; start them first")
    values: dict[str, Any] = {}
    for name in ("pose", "translation", "turn"):
        listed = _call(node, ListParameters, f"{name}/list_parameters")
        names = [n for n in listed.result.names if n in Parameters.model_fields] if listed else []
        if listed and (given := _call(node, GetParameters, f"{name}/get_parameters", names=names)):
            values |= dict(zip(names, map(parameter_value_to_python, given.values), strict=True))
    return Parameters.parse(values, "the nodes' parameters")


def _call(node: Node, service: Any, name: str, wait_s: float = _ANSWER_S, **fields: Any) -> Any:
    client = node.create_client(service, name)
    if not client.wait_for_service(wait_s):
        return None
    answer = client.call_async(service.Request(**fields))
    rclpy.spin_until_future_complete(node, answer, timeout_sec=wait_s)
    return answer.result()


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
        settings = running_parameters(node)
        try:
            about = provenance(settings)
        except InputError as error:  # the nodes may run on another machine
            _log.warning("the models' hashes are not recorded: %s", error)
            about = {"parameters": settings.model_dump()}
        with closing(BagWriter(folder, about, node.get_namespace())) as bag:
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

            for kind, (topic, message_type) in TOPICS.items():
                write = partial(keep, node.resolve_topic_name(topic), message_type)
                if kind is RobotActive:  # as the turn node takes it: false once its publisher dies
                    RobotActivity(node, partial(_keep_flag, write))
                elif kind not in _NOT_RECORDED:
                    topics.subscription(node, kind, write, raw=True)
            for sources in camera_sources(settings) if images else ():
                _record_camera(node, sources, keep)
            print(f"Recording to {folder}; Ctrl-C ends it.", flush=True)
            spin([node], until=wait)
