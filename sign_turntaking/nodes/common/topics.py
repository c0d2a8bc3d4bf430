"""Publishing and subscribing: our own topics, each with its type and QoS, and other people's."""

import array
import time
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from sign_turntaking.core.events import Playing, RobotActive, RobotKeypoints, Saying
from sign_turntaking.formats.decoding import decode
from sign_turntaking.formats.encoding import Encoder
from sign_turntaking.formats.messages import LATCHED, TOPICS

DEPTH = 100
SILENCE_S = 3.0  # a node that has given no sign of life for so long is down
# Reliable and volatile: a late subscriber must never act on an old CLAIM.
_EVENTS = QoSProfile(depth=DEPTH)
# A late subscriber gets only the latest value, but one that lags must miss none.
_KEEPS_LATEST = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_GETS_KEPT = QoSProfile(depth=DEPTH, durability=DurabilityPolicy.TRANSIENT_LOCAL)
ANY_PUBLISHER = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
_IDS_A_SECOND, _YEAR_2026_S = 10, 1_767_225_600

_POLL_S = 0.2


def first_id() -> int:
    """Where a node's ids start, so that they are not those that it gave before a restart."""
    return round(_IDS_A_SECOND * (time.time() - _YEAR_2026_S)) % 4_000_000_000 + 1


@cache
def message_class(name: str) -> Any:
    package, _, message = name.rpartition("/")
    return getattr(import_module(package.replace("/", ".")), message)


def new_encoder() -> Encoder:
    return Encoder(message_class, lambda values: array.array(values.dtype.char, values.tobytes()))


def publisher(node: Node, kind: type) -> Any:
    topic, name = TOPICS[kind]
    qos = _KEEPS_LATEST if kind in LATCHED else _EVENTS
    return node.create_publisher(message_class(name), topic, qos)


def subscription(
    node: Node, kind: type, callback: Callable[[Any], None], *, raw: bool = False
) -> Any:
    topic, name = TOPICS[kind]
    reliable = _GETS_KEPT if kind in LATCHED else _EVENTS
    qos = ANY_PUBLISHER if kind is RobotKeypoints else reliable
    return node.create_subscription(message_class(name), topic, callback, qos, raw=raw)


def listener(node: Node, kind: type, handle: Callable[[Any], None]) -> Any:
    """A subscription that gives events instead of messages."""
    return subscription(node, kind, lambda message: handle(decode(kind, message)))


def steady_timer(node: Node, period_s: float, callback: Callable[[], None]) -> Any:
    """A timer that also runs while simulated time stands still."""
    return node.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


class MatchingSubscription:
    """For another's topic: subscribes once it has publishers, with the best QoS that all offer.

    A reliable subscriber gets nothing from a best-effort camera, and a best-effort one loses most
    large images of a reliable camera. Of `sources`, which are message classes with their topics,
    it takes the first that is published. With `latched`, it takes a kept value too.
    """

    def __init__(
        self,
        node: Node,
        sources: Sequence[tuple[Any, str]],
        callback: Callable[[Any], None],
        *,
        depth: int = 1,
        latched: bool = False,
        raw: bool = False,
    ) -> None:
        self._sources = sources
        self.kind, self._name = sources[0]
        self.publishers: list[Any] = []  # of any type
        self._node, self._depth, self._latched = node, depth, latched
        self._callback, self._raw = callback, raw
        self._subscription: Any = None
        self._eager: Any = None
        if latched:  # this one gets a new publisher's first message, and the other loses none
            self._eager = node.create_subscription(*sources[0], callback, ANY_PUBLISHER, raw=raw)
        self._chosen: tuple[Any, str, bool, bool] | None = None
        self._timer = steady_timer(node, _POLL_S, self._match)
        self._match()

    @property
    def topic(self) -> str:
        return self._node.resolve_topic_name(self._name)

    @property
    def offered(self) -> bool:
        """Whether anybody publishes the topic with a type that we can read."""
        return any(_has_type(publisher, self.kind) for publisher in self.publishers)

    @property
    def reliable(self) -> bool:
        return all(p.qos_profile.reliability == ReliabilityPolicy.RELIABLE for p in self.publishers)

    def destroy(self) -> None:
        self._node.destroy_timer(self._timer)
        self._node.destroy_subscription(self._subscription)
        self._node.destroy_subscription(self._eager)

    def _match(self) -> None:
        publishers_of = self._node.get_publishers_info_by_topic
        found = {
            name: publishers_of(self._node.resolve_topic_name(name)) for _, name in self._sources
        }
        for kind, name in self._sources:
            if any(_has_type(publisher, kind) for publisher in found[name]):
                self.kind, self._name = kind, name
                break
        self.publishers = found[self._name]
        if not self.offered:
            return
        kept = DurabilityPolicy.TRANSIENT_LOCAL
        is_kept = self._latched and all(p.qos_profile.durability == kept for p in self.publishers)
        if self._chosen != (chosen := (self.kind, self._name, self.reliable, is_kept)):
            self._chosen = chosen
            qos = QoSProfile(depth=self._depth)
            if not self.reliable:
                qos.reliability = ReliabilityPolicy.BEST_EFFORT
            if is_kept:
                qos.durability = kept
            self._node.destroy_subscription(self._subscription)
            self._subscription = self._node.create_subscription(
                self.kind, self._name, self._callback, qos, raw=self._raw
            )


def _has_type(publisher: Any, kind: Any) -> bool:
    return publisher.topic_type.endswith(f"/{kind.__name__}")


class RobotActivity:
    """The robot is active while its behaviour code says so, while its screen plays a clip, and
    while it signs.

    Each is told by a publisher of any QoS, and ends when that publisher is gone.
    """

    def __init__(self, node: Node, on_change: Callable[[bool], None]) -> None:
        self._node, self._on_change = node, on_change
        self._senders: dict[str, set[bytes]] = {}  # of each true topic, from when its value came
        self._subscriptions = [self._subscribe(kind) for kind in (RobotActive, Playing, Saying)]
        self._timer = steady_timer(node, _POLL_S, self._check_senders)

    def destroy(self) -> None:
        self._node.destroy_timer(self._timer)
        for subscription in self._subscriptions:
            subscription.destroy()

    def _publishers(self, topic: str) -> set[bytes]:
        found = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name(topic))
        return {bytes(publisher.endpoint_gid) for publisher in found}

    def _subscribe(self, kind: type) -> MatchingSubscription:
        topic, name = TOPICS[kind]

        def take(message: Any) -> None:
            self._set(topic, is_true=decode(kind, message).active)

        return MatchingSubscription(self._node, [(message_class(name), topic)], take, latched=True)

    def _set(self, topic: str, *, is_true: bool) -> None:
        was_true = self._senders.pop(topic, None) is not None
        if is_true:
            self._senders[topic] = self._publishers(topic)
        if is_true != was_true:
            self._on_change(bool(self._senders))

    def _check_senders(self) -> None:
        for topic, senders in list(self._senders.items()):
            present = self._publishers(topic)
            self._senders[topic] = senders or present  # discovery can lag behind the message
            if present.isdisjoint(self._senders[topic]):
                self._set(topic, is_true=False)
