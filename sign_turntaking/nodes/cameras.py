"""Which topics carry the images, and pictures as messages on them."""

import array
import math
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import cv2
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image

from sign_turntaking.formats.messages import seconds
from sign_turntaking.nodes.health import Health
from sign_turntaking.nodes.matching import MatchingSubscription
from sign_turntaking.parameters import CameraSettings
from sign_turntaking.perception.tracking import regions

LOWEST_RATE_HZ = 9.0
MOST_MISSING = 0.1
_TRIAL_S = 2.0


class CameraSubscription(MatchingSubscription):
    """It turns to a best-effort camera's compressed topic if the raw images get lost."""

    def __init__(
        self, node: Node, sources: list[tuple[Any, str]], callback: Callable[[Any], None]
    ) -> None:
        self._arrivals, self._on_trial_since = Health(), math.inf
        self._take = callback
        self.stamps: deque[float] = deque(maxlen=20)  # of the latest images
        # Images that were sent again come in pairs.
        super().__init__(node, sources, self._count, depth=2)

    def _count(self, message: Any) -> None:
        self.stamps.append(seconds(message.header.stamp))
        with self._arrivals.working(self.stamps[-1]):
            self._take(message)

    def _match(self) -> None:
        if not self.offered or self.reliable or self.kind is not Image:
            self._on_trial_since = math.inf
        elif self._loses_images():
            compressed = (CompressedImage, f"{self.topic}/compressed")
            self._sources = list(dict.fromkeys([compressed, *self._sources]))
        super()._match()

    def _loses_images(self) -> bool:
        now, arrivals = time.monotonic(), self._arrivals
        self._on_trial_since = min(self._on_trial_since, now)
        is_lossy = arrivals.rate_hz < LOWEST_RATE_HZ or arrivals.missing_share > MOST_MISSING
        return is_lossy and arrivals.busy_share < 0.5 and now - self._on_trial_since >= _TRIAL_S


def camera_sources(settings: CameraSettings) -> list[list[tuple[Any, str]]]:
    """For each camera, the message classes and topics that it may have, the likeliest first.

    What is really published decides among them, since drivers name their topics in many ways.
    """
    named = filter(None, [settings.image_topic, settings.second_image_topic])
    return [_sources(topic, compressed=settings.compressed) for topic in named]


def _sources(topic: str, *, compressed: bool) -> list[tuple[Any, str]]:
    if topic.endswith("compressed"):
        return [(CompressedImage, topic), (Image, topic)]
    if compressed:
        return [(CompressedImage, f"{topic}/compressed"), (CompressedImage, topic)]
    return [(Image, topic), (CompressedImage, topic)]


def image_message(picture: regions.Image, header: Any, kind: Any = Image) -> Any:
    # rclpy checks bytes one by one, but takes an array as it is.
    if kind is CompressedImage:
        jpeg = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))[1]
        data = array.array("B", jpeg.tobytes())
        return CompressedImage(header=header, format="rgb8; jpeg compressed bgr8", data=data)
    height, width = picture.shape[:2]
    data = array.array("B", picture.tobytes())
    return Image(
        header=header, height=height, width=width, encoding="rgb8", step=3 * width, data=data
    )
