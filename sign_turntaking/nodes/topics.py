"""Publishing and subscribing to events, each topic with its type and QoS."""

import array
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from sign_turntaking.core.events import RobotKeypoints
from sign_turntaking.formats.decoding import decode
from sign_turntaking.formats.encoding import Encoder
from sign_turntaking.formats.messages import LATCHED, TOPICS

DEPTH = 100
SILENCE_S = 3.0  # a node that has given no sign of life for so long is down
# Reliable and volatile: a late subscriber must never act on an old CLAIM.
_EVENTS = QoSProfile(depth=DEPTH)
_LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
ANY_PUBLISHER = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
_IDS_A_SECOND, _YEAR_2026_S = 10, 1_767_225_600


def first_id() -> int:
    """Where a node's ids start, so that they are not those that it gave before a restart."""
    return round(_IDS_A_SECOND * (time.time() - _YEAR_2026_S)) % 4_000_000_000 + 1


def message_class(name: str) -> Any:
    package, _, message = name.rpartition("/")
    return getattr(import_module(package.replace("/", ".")), message)


def new_encoder() -> Encoder:
    return Encoder(message_class, lambda values: array.array(values.dtype.char, values.tobytes()))


def publisher(node: Node, kind: type) -> Any:
    topic, name = TOPICS[kind]
    return node.create_publisher(message_class(name), topic, _qos(kind))


def subscription(
    node: Node, kind: type, callback: Callable[[Any], None], *, raw: bool = False
) -> Any:
    topic, name = TOPICS[kind]
    qos = ANY_PUBLISHER if kind is RobotKeypoints else _qos(kind)
    return node.create_subscription(message_class(name), topic, callback, qos, raw=raw)


def listener(node: Node, kind: type, handle: Callable[[Any], None]) -> Any:
    """A subscription that gives events instead of messages."""
    return subscription(node, kind, lambda message: handle(decode(kind, message)))


def _qos(kind: type) -> QoSProfile:
    return _LATCHED if kind in LATCHED else _EVENTS
