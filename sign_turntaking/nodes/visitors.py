"""For behaviour code: waiting until somebody comes, waves or goes."""

from typing import Any

import rclpy
from rclpy.node import Node

from sign_turntaking.core.events import Floor, Gesture, GestureKind
from sign_turntaking.formats.messages import seconds
from sign_turntaking.nodes.asker import SPIN_S, served_by
from sign_turntaking.nodes.common import topics


class Visitors:
    """It spins the node while it waits, so call it from your main loop and not from a callback.

    From an arrival on, the node's `Asker` asks only that visitor, until it gives PERSON_LEFT.
    """

    def __init__(self, node: Node) -> None:
        self._node, self._served = node, served_by(node)
        self._visit, self._changed_at = 0, 0.0
        self._has_waved = False
        topics.subscription(node, Floor, self._on_floor)
        topics.subscription(node, Gesture, self._on_gesture)

    def wait_for_arrival(self) -> None:
        """Until somebody stands in front of the robot, waves at it or touches its screen."""
        self._has_waved = False
        rclpy.spin_once(self._node, timeout_sec=SPIN_S)  # a departure may be on its way
        while not self._present and not self._has_waved:
            rclpy.spin_once(self._node, timeout_sec=SPIN_S)
        self._served.visit = self._served.latest = self._present
        self._served.until_departure = True

    def wait_for_departure(self) -> None:
        """Until the visitor has gone, which they may have already, or somebody waves."""
        visit, self._has_waved = self._served.latest or self._present, False
        while visit and self._present == visit and not self._has_waved:
            rclpy.spin_once(self._node, timeout_sec=SPIN_S)
        self._served.visit = self._served.latest = 0
        self._served.until_departure = False

    @property
    def _present(self) -> int:
        """A question's result may tell of a departure before the floor does."""
        return 0 if self._visit == self._served.ended else self._visit

    def _on_floor(self, floor: Any) -> None:
        if floor.visit != self._visit:
            self._visit, self._changed_at = floor.visit, seconds(floor.header.stamp)

    def _on_gesture(self, gesture: Any) -> None:
        is_new = seconds(gesture.header.stamp) > self._changed_at
        self._has_waved |= is_new and gesture.gesture == GestureKind.WAVE
