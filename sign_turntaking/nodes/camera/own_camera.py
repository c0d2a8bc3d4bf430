"""A device or video that the pose node reads itself, so that its pictures need no DDS."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sign_turntaking.core.image import Image
from sign_turntaking.nodes.camera.images import WAITING_IMAGES, image_message
from sign_turntaking.nodes.camera.watched import WatchedTopics
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.tools.player import Playback, Player

_CHECK_S = 0.5


class OwnCamera:
    """It is read in a thread while the node is active, and `take` is called in the node's."""

    def __init__(
        self, node: StageNode, take: Callable[[Any], None], watched: WatchedTopics, topic: str
    ) -> None:
        self._node, self._take, self._watched, self._topic = node, take, watched, topic
        self._waiting: deque[tuple[Image, Any]] = deque(maxlen=WAITING_IMAGES)
        self._stop = threading.Event()
        # Our nodes are on their way, however slow the machine.
        self._player = Player(node, Playback([node.settings.camera], wait_s=float("inf")), self)
        self._thread = ThreadPoolExecutor(1, "camera")
        self._playing = self._thread.submit(self._player.play, self._stop)
        node.every(_CHECK_S, self._raise_failure)
        node.while_active.callback(self._close)

    def is_ready(self) -> bool:
        return self._node.executor is not None and not self._watched.is_starting

    def send(self, camera: int, picture: Image, header: Any) -> None:
        if camera == 0 and self._node.executor:
            self._waiting.append((picture, header))
            self._node.executor.create_task(self._hand_over)

    def await_receipts(self) -> None:
        """Nothing can be lost on the way."""

    def _hand_over(self) -> None:
        if self._waiting:
            picture, header = self._waiting.popleft()
            self._take(image_message(picture, header))
            self._watched.publish(self._topic, picture, header)

    def _raise_failure(self) -> None:
        if self._playing.done():
            self._playing.result()

    def _close(self) -> None:
        self._stop.set()
        self._thread.shutdown()
        self._waiting.clear()
        self._player.close()
