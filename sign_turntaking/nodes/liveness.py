"""Whether our other nodes are at work. DDS takes some twenty seconds to miss a killed one."""

import math
import time
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node

from sign_turntaking.nodes.base import NOT_ACTIVE

_SILENCE_S = 3.0  # each reports once a second


class Liveness:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._active_at: dict[str, float] = {}  # by a node's full name
        self._subscription = node.create_subscription(
            DiagnosticArray, "/diagnostics", self._hear, 20
        )

    def is_served(self, topic: str) -> bool:
        """Whether a node that publishes it has just reported, whatever that node is called."""
        publishers = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name(topic))
        names = (f"{each.node_namespace.rstrip('/')}/{each.node_name}" for each in publishers)
        since = time.monotonic() - _SILENCE_S
        return any(self._active_at.get(name, -math.inf) > since for name in names)

    def destroy(self) -> None:
        self._node.destroy_subscription(self._subscription)

    def _hear(self, report: Any) -> None:
        for status in report.status:
            if status.hardware_id == "sign_turntaking" and status.message != NOT_ACTIVE:
                self._active_at[status.name] = time.monotonic()
