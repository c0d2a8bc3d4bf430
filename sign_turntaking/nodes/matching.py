"""Subscriptions to other people's topics, whose QoS we cannot know beforehand."""

from collections.abc import Callable
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Bool

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks

_POLL_S = 0.25


def steady_timer(node: Node, period_s: float, callback: Callable[[], None]) -> Any:
    """A timer that also runs while simulated time stands still."""
    return node.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def _subscribe(
    node: Node, kind: Any, topic: str, callback: Callable[[Any], None], qos: QoSProfile, raw: bool
) -> Any:
    quiet = SubscriptionEventCallbacks(use_default_callbacks=False)  # a mismatch is foreseen
    return node.create_subscription(kind, topic, callback, qos, event_callbacks=quiet, raw=raw)


class ImageSubscription:
    """Reliable when the camera is, and by default it holds only the newest image.

    A reliable subscriber gets nothing from a best-effort camera, and a best-effort one loses most
    large images of a reliable camera.
    """

    def __init__(
        self,
        node: Node,
        kind: Any,
        topic: str,
        callback: Callable[[Any], None],
        *,
        raw: bool = False,
        depth: int = 1,
    ) -> None:
        self.topic = node.resolve_topic_name(topic)
        self.kind = kind
        self.publishers: list[Any] = []
        self.reliable = True
        self._node = node
        self._open = lambda policy: _subscribe(
            node, kind, topic, callback, QoSProfile(depth=depth, reliability=policy), raw
        )
        self._subscription = self._open(ReliabilityPolicy.RELIABLE)
        self._timer = steady_timer(node, _POLL_S, self._match)

    def destroy(self) -> None:
        self._node.destroy_timer(self._timer)
        self._node.destroy_subscription(self._subscription)

    def _match(self) -> None:
        self.publishers = self._node.get_publishers_info_by_topic(self.topic)
        offers = {publisher.qos_profile.reliability for publisher in self.publishers}
        reliable = ReliabilityPolicy.BEST_EFFORT not in offers
        if offers and reliable != self.reliable:
            self._node.destroy_subscription(self._subscription)
            policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
            self._subscription = self._open(policy)
            self.reliable = reliable


class FlagSubscription:
    """A `Bool` from a publisher of any QoS, which turns false when its publishers are gone.

    It is heard three ways at once, since a single message must not be missed: best effort hears
    everyone, reliable loses nothing, and latched gets a value from before we started.
    """

    def __init__(self, node: Node, topic: str, on_change: Callable[[bool], None]) -> None:
        self._node, self._topic, self._on_change = node, node.resolve_topic_name(topic), on_change
        self._value = False
        profiles = [
            QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT),
            QoSProfile(depth=1),
            QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL),
        ]
        self._subscriptions = [
            _subscribe(node, Bool, topic, lambda message: self._set(message.data), qos, False)
            for qos in profiles
        ]
        self._timer = steady_timer(node, _POLL_S, self._check_publishers)

    def destroy(self) -> None:
        self._node.destroy_timer(self._timer)
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)

    def _check_publishers(self) -> None:
        if self._value and not self._node.count_publishers(self._topic):
            self._set(False)

    def _set(self, value: bool) -> None:
        if value != self._value:
            self._value = value
            self._on_change(value)
