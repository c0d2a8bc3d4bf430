"""The `debug_image` topic, which costs nothing until somebody subscribes."""

from functools import partial
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import Image

from sign_turntaking.evaluation.overlay import Overlay
from sign_turntaking.events import Floor, Prediction, Translation
from sign_turntaking.keypoints import Frame
from sign_turntaking.messages import decode
from sign_turntaking.nodes import topics
from sign_turntaking.nodes.cameras import image_message
from sign_turntaking.perception import regions


class DebugImage:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(Image, "debug_image", 1)
        self._overlay = Overlay()
        self._subscriptions: list[Any] = []

    def publish(self, frame: Frame, images: tuple[regions.Image | None, ...], header: Any) -> None:
        if not self._publisher.get_subscription_count():
            self._unsubscribe()
            return
        self._subscriptions = self._subscriptions or [
            topics.subscription(self._node, kind, partial(self._remember, kind))
            for kind in (Prediction, Floor, Translation)
        ]
        self._publisher.publish(image_message(self._overlay.draw(frame, images), header))

    def destroy(self) -> None:
        self._unsubscribe()
        self._node.destroy_publisher(self._publisher)

    def _remember(self, kind: type, message: Any) -> None:
        self._overlay.add(decode(kind, message))

    def _unsubscribe(self) -> None:
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.pop())
