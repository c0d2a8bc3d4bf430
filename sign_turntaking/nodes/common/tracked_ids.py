"""ROS4HRI's lists of tracked ids, which other nodes may publish too.

libhri takes each list that it receives as complete, and forgets whoever is not in it.
"""

from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Header

from sign_turntaking.nodes.common.topics import MatchingSubscription


class TrackedIds:
    """Publishes our ids without erasing those of another node.

    By default the list is left to that node: its detector sees the same people, and two lists at
    the camera's rate would erase each other. With `merge`, ours are added to its latest list.
    """

    def __init__(self, node: Node, kind: Any, topic: str, *, merge: bool) -> None:
        self._node, self._kind, self._topic = node, kind, topic
        self._name = node.get_fully_qualified_name()  # as the frame, it marks a list as ours
        self._merge = merge
        self._ours: list[str] = []
        self._ever_ours: set[str] = set()  # another bridge may still repeat them
        self._theirs: list[str] | None = None
        # A subscription gets a list from before its time only if all publishers keep theirs.
        kept = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._publisher = node.create_publisher(kind, topic, kept if merge else 1)
        if merge:
            MatchingSubscription(node, [(kind, topic)], self._on_list, depth=10, latched=True)

    def publish(self, ids: list[str], header: Header) -> None:
        """With nobody to name or to withdraw, it says nothing."""
        if not (ids or self._ours):
            return
        self._ours = ids
        theirs = self._theirs if self._node.count_publishers(self._topic) > 1 else []
        if theirs is None:
            warning = f"another node publishes {self._topic}, so our ids are left out"
            self._node.get_logger().warning(warning, throttle_duration_sec=60)
            return
        if self._merge:
            self._ever_ours.update(ids)
            header = Header(stamp=header.stamp, frame_id=self._name)
        message = self._kind(header=header)
        message.ids = theirs + ids
        self._publisher.publish(message)

    def _on_list(self, message: Any) -> None:
        if message.header.frame_id != self._name:
            self._theirs = [each for each in message.ids if each not in self._ever_ours]
