"""Topics of pictures that cost nothing until somebody subscribes."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from sign_translation.common.errors import InputError
from sign_turntaking.core.image import Image
from sign_turntaking.nodes.camera.images import image_message
from sign_turntaking.nodes.camera.pictures import PicturePublishers, picture_outlet
from sign_turntaking.nodes.common.base import StageNode

_POLL_S = 0.5


class WatchedTopics:
    """They last while the node is active. `kinds` has each topic's message class.

    Their publishers may need a process of their own, which takes much memory. So the node itself
    offers the topics, with no picture ever on them, and only a subscriber starts the real ones.
    """

    def __init__(
        self, node: StageNode, kinds: Mapping[str, Any], on_change: Callable[[set[str]], None]
    ) -> None:
        self._node, self._kinds, self._on_change = node, kinds, on_change
        self._offers = [node.create_publisher(kind, topic, 1) for topic, kind in kinds.items()]
        self._starting: Future[PicturePublishers | None] | None = None
        self._pictures: PicturePublishers | None = None
        self._watched: set[str] = set()
        # Asking on each frame would hold every one of them up.
        node.every(_POLL_S, self._look_for_viewers)
        node.while_active.callback(self._close)
        self._look_for_viewers()

    @property
    def is_starting(self) -> bool:
        """Whether a subscriber would miss a picture now."""
        return bool(self._starting and self._offers)

    def publish(self, topic: str, picture: Image, header: Any) -> None:
        if self._pictures and topic in self._watched:
            self._pictures.publish(topic, image_message(picture, header, self._kinds[topic]))

    def _look_for_viewers(self) -> None:
        if not self._starting and any(offer.get_subscription_count() for offer in self._offers):
            self._starting = ThreadPoolExecutor(1).submit(self._start)
        if self._starting and self._starting.done():
            self._pictures = self._starting.result()
            if self._pictures:
                self._watch(set(filter(self._pictures.has_subscribers, self._kinds)))
            self._withdraw_offers()

    def _start(self) -> PicturePublishers | None:
        try:
            pictures = picture_outlet(self._node, share=self._node.settings.share_pictures)
        except InputError as error:
            self._node.get_logger().warning(f"there is no {' or '.join(self._kinds)}: {error}")
            return None
        for topic, kind in self._kinds.items():
            pictures.advertise(topic, kind, depth=2)
        pictures.await_subscriber()
        return pictures

    def _watch(self, topics: set[str]) -> None:
        if topics != self._watched:
            self._watched = topics
            self._on_change(topics)

    def _withdraw_offers(self) -> None:
        while self._offers:
            self._node.destroy_publisher(self._offers.pop())

    def _close(self) -> None:
        self._watch(set())
        self._withdraw_offers()
        if self._starting and (pictures := self._starting.result()):
            pictures.close()
