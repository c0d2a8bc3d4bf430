"""The `debug_image` topic, which is drawn only while somebody subscribes."""

from functools import partial
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import Image

from sign_turntaking.core.events import Floor, Prediction, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.formats.decoding import decode
from sign_turntaking.nodes import topics
from sign_turntaking.nodes.cameras import image_message
from sign_turntaking.nodes.matching import steady_timer
from sign_turntaking.nodes.pictures import PicturePublishers
from sign_turntaking.outputs.overlay import Overlay
from sign_turntaking.perception.tracking import regions

_TOPIC = "debug_image"
_POLL_S = 0.5


class DebugImage:
    def __init__(self, node: Node, pictures: PicturePublishers) -> None:
        self._node = node
        self._pictures = pictures
        pictures.advertise(_TOPIC, Image, depth=1)
        # Asking on each frame would hold every one of them up.
        self._timer = steady_timer(node, _POLL_S, self._look_for_viewers)
        self._overlay = Overlay()
        self._subscriptions: list[Any] = []

    def publish(self, frame: Frame, images: tuple[regions.Image | None, ...], header: Any) -> None:
        if self._subscriptions:
            picture = self._overlay.draw(frame, images)
            self._pictures.publish(_TOPIC, image_message(picture, header))

    def destroy(self) -> None:
        self._unsubscribe()
        self._node.destroy_timer(self._timer)

    def _look_for_viewers(self) -> None:
        if not self._pictures.has_subscribers(_TOPIC):
            self._unsubscribe()
        elif not self._subscriptions:
            self._subscriptions = [
                topics.subscription(self._node, kind, partial(self._remember, kind))
                for kind in (Prediction, Floor, Translation)
            ]

    def _remember(self, kind: type, message: Any) -> None:
        self._overlay.add(decode(kind, message))

    def _unsubscribe(self) -> None:
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.pop())
