"""Every picture that we publish goes through here, and by default stays on the machine."""

import time
from typing import Any

import rclpy
from rclpy.node import Node
from rclpy.serialization import serialize_message

from sign_translation.common.errors import InputError
from sign_turntaking.nodes.loopback import (
    is_bound_to_loopback,
    uses_discovery_server,
    uses_fast_dds,
)
from sign_turntaking.nodes.outlet import Outlet
from sign_turntaking.nodes.relay import Relay

_DISCOVERY_S = 5.0


class PicturePublishers:
    """Raises `InputError` if the pictures may not be shared and cannot be kept on the machine."""

    def __init__(self, node: Node, *, share: bool) -> None:
        self._resolve = node.resolve_topic_name
        self._outlet: Outlet | Relay
        if share or is_bound_to_loopback():
            self._outlet = Outlet(node)
        elif not uses_fast_dds():
            raise InputError(
                f"{rclpy.get_rmw_implementation_identifier()} would offer pictures of people to "
                "other machines; use rmw_fastrtps_cpp, or set share_pictures to true to allow that"
            )
        elif uses_discovery_server():  # its clients would never find a publisher on loopback
            raise InputError(
                "a discovery server would offer pictures of people to other machines; "
                "set share_pictures to true to allow that"
            )
        else:
            self._outlet = Relay(node)

    def advertise(self, topic: str, kind: Any, depth: int) -> None:
        self._outlet.advertise(self._resolve(topic), kind, depth)

    def publish(self, topic: str, message: Any) -> None:
        self._outlet.publish(self._resolve(topic), serialize_message(message))

    def subscribers(self, topic: str) -> set[str]:
        """The full names of the subscribing nodes that the pictures can reach."""
        return self._outlet.subscribers(self._resolve(topic))

    def has_subscribers(self, topic: str) -> bool:
        return self._outlet.has_subscribers(self._resolve(topic))

    def await_subscriber(self, topic: str) -> None:
        """For as long as DDS may take to find one that is there already."""
        deadline = time.monotonic() + _DISCOVERY_S
        while not self.has_subscribers(topic) and time.monotonic() < deadline:
            time.sleep(0.05)

    def await_receipts(self) -> None:
        self._outlet.await_receipts()

    def close(self) -> None:
        self._outlet.close()
