"""The `debug_image` topic, which is drawn only while somebody subscribes."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from sensor_msgs.msg import Image

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Floor, Prediction, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.nodes import topics
from sign_turntaking.nodes.base import StageNode
from sign_turntaking.nodes.cameras import image_message
from sign_turntaking.nodes.pictures import PicturePublishers
from sign_turntaking.outputs.overlay import Overlay
from sign_turntaking.perception.tracking import regions

_DEBUG_TOPIC = "debug_image"
_POLL_S = 0.5


class DebugImage:
    """The `debug_image` topic, which is drawn only while somebody subscribes.

    Its publisher may need a process of its own, for which no frame has to wait.
    """

    def __init__(self, node: StageNode, make_publishers: Callable[[], PicturePublishers]) -> None:
        self._node, self._make_publishers = node, make_publishers
        self._starting: Future[PicturePublishers | None] | None = None
        self._pictures: PicturePublishers | None = None
        # Asking on each frame would hold every one of them up.
        node.every(_POLL_S, self._look_for_viewers)
        node.while_active.callback(self._close)
        self._overlay = Overlay()
        self._subscriptions: list[Any] = []

    def publish(self, frame: Frame, images: tuple[regions.Image | None, ...], header: Any) -> None:
        if self._subscriptions and self._pictures:
            picture = self._overlay.draw(frame, images)
            self._pictures.publish(_DEBUG_TOPIC, image_message(picture, header))

    def _close(self) -> None:
        self._unsubscribe()
        if self._starting and (pictures := self._starting.result()):
            pictures.close()

    def _start(self) -> PicturePublishers | None:
        try:
            pictures = self._make_publishers()
        except InputError as error:
            self._node.get_logger().warning(f"there is no debug_image: {error}")
            return None
        pictures.advertise(_DEBUG_TOPIC, Image, depth=1)
        return pictures

    def _look_for_viewers(self) -> None:
        self._starting = self._starting or ThreadPoolExecutor(1).submit(self._start)
        self._pictures = self._starting.result() if self._starting.done() else None
        if not (self._pictures and self._pictures.has_subscribers(_DEBUG_TOPIC)):
            self._unsubscribe()
        elif not self._subscriptions:
            self._subscriptions = [
                topics.listener(self._node, kind, self._overlay.add)
                for kind in (Prediction, Floor, Translation)
            ]

    def _unsubscribe(self) -> None:
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.pop())
