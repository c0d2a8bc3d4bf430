"""Which topics carry a camera's images, whether they arrive, and pictures as messages on them."""

import array
import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np
import rclpy
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from sign_translation.common.errors import InputError
from sign_turntaking.core.lens import Lens
from sign_turntaking.core.stamps import stamp_fault
from sign_turntaking.formats.camera_info import decode_lens, info_topic
from sign_turntaking.formats.images import decode_image
from sign_turntaking.formats.messages import seconds
from sign_turntaking.nodes.common.dds import enlarge_buffers, transport_remedy
from sign_turntaking.nodes.common.health import Health
from sign_turntaking.nodes.common.running import ros
from sign_turntaking.nodes.common.topics import MatchingSubscription
from sign_turntaking.parameters import CameraSettings
from sign_turntaking.perception.tracking import regions

LOWEST_RATE_HZ = 9.0
WAITING_IMAGES = 2  # since those that were sent again come in pairs
_MOST_MISSING = 0.1
_TRIAL_S = 2.0

_DISCOVERY_S, _WATCH_S = 5.0, 3.0


class CameraSubscription(MatchingSubscription):
    """It turns to a best-effort camera's compressed topic if the raw images get lost."""

    def __init__(
        self, node: Node, sources: list[tuple[Any, str]], callback: Callable[[Any], None]
    ) -> None:
        self._arrivals, self._on_trial_since = Health(), math.inf
        self._take = callback
        self.stamps: deque[float] = deque(maxlen=20)  # of the latest images
        super().__init__(node, sources, self._count, depth=WAITING_IMAGES)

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
        is_tried = now - self._on_trial_since >= _TRIAL_S
        return _is_lossy(arrivals) and arrivals.busy_share < 0.5 and is_tried


class Calibration:
    """A camera's `CameraInfo`. It comes with every image, so we stop listening after the first."""

    def __init__(self, node: Node, image_topic: str) -> None:
        self._node, self._image_topic = node, image_topic
        self._lens: Lens | None = None
        self._subscription: MatchingSubscription | None = None
        self._has_come = False

    def lens(self) -> Lens | None:
        """Call it with each image."""
        if self._has_come:
            self.destroy()
        elif self._subscription is None:
            self._subscription = info_subscription(self._node, self._image_topic, self._take)
        return self._lens

    def renew(self) -> None:
        """A driver that starts again may have another calibration."""
        self._has_come = False

    def destroy(self) -> None:
        if self._subscription:
            self._subscription.destroy()
        self._subscription = None

    def _take(self, info: Any) -> None:
        self._lens, self._has_come = decode_lens(info, self._image_topic), True


def info_subscription(
    node: Node, image_topic: str, callback: Callable[[Any], None], *, raw: bool = False
) -> MatchingSubscription:
    topic = info_topic(node.resolve_topic_name(image_topic))
    return MatchingSubscription(node, [(CameraInfo, topic)], callback, latched=True, raw=raw)


def _is_lossy(arrivals: Health) -> bool:
    return arrivals.rate_hz < LOWEST_RATE_HZ or arrivals.missing_share > _MOST_MISSING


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
    data = array.array("B")
    data.frombytes(np.ascontiguousarray(picture).data.cast("B"))
    return Image(
        header=header, height=height, width=width, encoding="rgb8", step=3 * width, data=data
    )


def check_cameras(settings: CameraSettings, namespace: str) -> Iterator[str]:
    """A line on each camera that works. The first that does not raises `InputError`."""
    enlarge_buffers()
    with ros():
        node = Node("doctor", namespace=namespace)
        for sources in camera_sources(settings):
            yield _check(node, sources)


def _check(node: Node, sources: list[tuple[Any, str]]) -> str:
    health, stamps = Health(), []
    latest: list[Any] = []

    def on_image(message: Any) -> None:
        stamps.append(seconds(message.header.stamp))
        with health.working(stamps[-1]):
            latest[:] = [message]

    camera = MatchingSubscription(node, sources, on_image, depth=10)
    deadline = time.monotonic() + _DISCOVERY_S
    while time.monotonic() < deadline + _WATCH_S * bool(latest) and not health.settled:
        rclpy.spin_once(node, timeout_sec=0.1)
    if not camera.offered:
        topics = node.get_topic_names_and_types()
        others = [name for name, types in topics if any(t.endswith("Image") for t in types)]
        remedy = "start the camera's driver, and check ROS_DOMAIN_ID"
        if others:
            remedy = f"set image_topic to one of {', '.join(others)}"
        raise InputError(f"nobody publishes {camera.kind.__name__} on {camera.topic}; {remedy}")
    compressed = f"{camera.topic}/compressed"
    if _is_lossy(health) and not camera.reliable and node.count_publishers(compressed):
        camera.destroy()
        return _check(node, [(CompressedImage, compressed)])  # as the pose node does
    remedy = "check the driver's frame rate" if camera.reliable else transport_remedy()
    if not latest:
        raise InputError(f"no images arrive on {camera.topic}; {remedy}")
    height, width = decode_image(latest[0]).shape[:2]
    about = f"{camera.topic} gives {width}x{height} at {health.rate_hz:.0f} fps"
    if fault := stamp_fault(stamps):
        raise InputError(f"{about}, but with {fault}; have the driver set them right")
    if health.rate_hz < LOWEST_RATE_HZ:
        raise InputError(f"{about}, too few to trust the decisions; {remedy}")
    if health.missing_share > _MOST_MISSING and not camera.reliable:
        raise InputError(f"{about}, and {health.missing_share:.0%} are lost; {remedy}")
    return f"{about}, {'reliable' if camera.reliable else 'best effort'}"
