"""A node's publishers behind calls that can also be made from another process."""

import time
from typing import Any

from rclpy.duration import Duration
from rclpy.node import Node

_DISCOVERY_S = 5.0
_RECEIPT_S = 4  # DDS asks for receipts every three seconds
_NOT_YET_KNOWN = "_NODE_NAME_UNKNOWN_"


class Outlet:
    """A node's publishers by their topic, behind calls that another process can make too."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publishers: dict[str, Any] = {}

    def advertise(self, topic: str, kind: Any, depth: int) -> None:
        self._publishers[topic] = self._node.create_publisher(kind, topic, depth)

    def publish(self, topic: str, message: Any) -> None:
        self._publishers[topic].publish(message)

    def subscribers(self, topic: str) -> set[str]:
        """The full names of the subscribing nodes that the pictures can reach."""
        return subscribers(self._node, topic)

    def has_subscribers(self, topic: str) -> bool:
        return bool(self._publishers[topic].get_subscription_count())

    def await_subscriber(self, topic: str) -> None:
        """For as long as DDS may take to find one that is there already."""
        deadline = time.monotonic() + _DISCOVERY_S
        while not self.has_subscribers(topic) and time.monotonic() < deadline:
            time.sleep(0.05)

    def await_receipts(self) -> None:
        for publisher in self._publishers.values():
            await_receipts(publisher)

    def close(self) -> None:
        while self._publishers:
            self._node.destroy_publisher(self._publishers.popitem()[1])


def subscribers(node: Node, topic: str) -> set[str]:
    """The full names of the nodes that `node` knows to subscribe to the topic."""
    return _node_names(node.get_subscriptions_info_by_topic(node.resolve_topic_name(topic)))


def publishers(node: Node, topic: str) -> set[str]:
    return _node_names(node.get_publishers_info_by_topic(node.resolve_topic_name(topic)))


def _node_names(endpoints: list[Any]) -> set[str]:
    named = [each for each in endpoints if each.node_name != _NOT_YET_KNOWN]
    return {f"{each.node_namespace.rstrip('/')}/{each.node_name}" for each in named}


def await_receipts(publisher: Any) -> None:
    publisher.wait_for_all_acked(Duration(seconds=_RECEIPT_S))
