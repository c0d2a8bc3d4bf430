"""For behaviour code: waiting until somebody comes, waves or goes."""

from typing import Any

import rclpy
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from sign_turntaking.msg import Floor, Gesture

_NOBODY = -1
_SPIN_S = 0.2


class Visitors:
    """It spins the node while it waits, so call it from your main loop and not from a callback."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._partner = _NOBODY
        self._has_changed = self._has_waved = False
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(Floor, "floor", self._on_floor, latched)
        node.create_subscription(Gesture, "gesture", self._on_gesture, 10)

    def wait_for_arrival(self) -> None:
        """Until somebody stands in front of the robot or waves at it, which may be at once."""
        rclpy.spin_once(self._node, timeout_sec=_SPIN_S)  # a departure may be on its way
        while self._partner == _NOBODY and not self._has_waved:
            rclpy.spin_once(self._node, timeout_sec=_SPIN_S)
        self._has_changed = self._has_waved = False

    def wait_for_departure(self) -> None:
        """Until the visitor has gone, or somebody waves to begin again."""
        self._has_changed = self._has_waved = False
        while self._partner != _NOBODY and not (self._has_changed or self._has_waved):
            rclpy.spin_once(self._node, timeout_sec=_SPIN_S)

    def _on_floor(self, floor: Any) -> None:
        self._has_changed |= floor.partner != self._partner
        self._partner = floor.partner

    def _on_gesture(self, gesture: Any) -> None:
        self._has_waved |= gesture.gesture == Gesture.WAVE
