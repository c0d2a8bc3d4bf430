"""Publishing and subscribing to events, each topic with its type and QoS."""

import array
from collections.abc import Callable
from importlib import import_module
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Header

from sign_turntaking.core.events import Darkness, Floor, Question, RobotActive, RobotKeypoints
from sign_turntaking.formats.encoding import Encoder
from sign_turntaking.formats.messages import TOPICS

DEPTH = 100
# Reliable and volatile: a late subscriber must never act on an old CLAIM.
_EVENTS = QoSProfile(depth=DEPTH)
_LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
ANY_PUBLISHER = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
_END = "end_of_input"  # a recording has ended, with the frame of this stamp
_SCREEN = {
    "show": ("sign_turntaking/msg/Show", _EVENTS),
    "touch": ("sign_turntaking/msg/Touch", _EVENTS),
    "playing": ("std_msgs/msg/Bool", _LATCHED),
}


def message_class(name: str) -> Any:
    package, _, message = name.rpartition("/")
    return getattr(import_module(package.replace("/", ".")), message)


def new_encoder() -> Encoder:
    return Encoder(message_class, lambda values: array.array(values.dtype.char, values.tobytes()))


def publisher(node: Node, kind: type) -> Any:
    topic, name = TOPICS[kind]
    latched = kind in (Floor, Darkness, Question, RobotActive)
    return node.create_publisher(message_class(name), topic, _LATCHED if latched else _EVENTS)


def subscription(
    node: Node, kind: type, callback: Callable[[Any], None], *, raw: bool = False
) -> Any:
    topic, name = TOPICS[kind]
    qos = {Floor: _LATCHED, Darkness: _LATCHED, Question: _LATCHED, RobotKeypoints: ANY_PUBLISHER}
    return node.create_subscription(
        message_class(name), topic, callback, qos.get(kind, _EVENTS), raw=raw
    )


def screen_publisher(node: Node, name: str) -> Any:
    message, qos = _SCREEN[name]
    return node.create_publisher(message_class(message), f"screen/{name}", qos)


def screen_subscription(node: Node, name: str, callback: Callable[[Any], None]) -> Any:
    message, qos = _SCREEN[name]
    return node.create_subscription(message_class(message), f"screen/{name}", callback, qos)


def end_publisher(node: Node) -> Any:
    return node.create_publisher(Header, _END, _EVENTS)


def end_subscription(node: Node, callback: Callable[[Any], None]) -> Any:
    return node.create_subscription(Header, _END, callback, _EVENTS)
