"""For `doctor`: whether the camera's images arrive, and in a form that can be used."""

import time
from collections.abc import Iterator
from typing import Any

import rclpy
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage

from sign_translation.common.errors import InputError
from sign_turntaking.core.stamps import stamp_fault
from sign_turntaking.formats.images import decode_image
from sign_turntaking.formats.messages import seconds
from sign_turntaking.nodes.buffers import enlarge_buffers, transport_remedy
from sign_turntaking.nodes.cameras import LOWEST_RATE_HZ, MOST_MISSING, camera_sources
from sign_turntaking.nodes.health import Health
from sign_turntaking.nodes.matching import MatchingSubscription
from sign_turntaking.nodes.running import ros
from sign_turntaking.parameters import CameraSettings

_DISCOVERY_S, _WATCH_S = 5.0, 3.0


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
    is_lossy = health.rate_hz < LOWEST_RATE_HZ or health.missing_share > MOST_MISSING
    if is_lossy and not camera.reliable and node.count_publishers(compressed):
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
    if health.missing_share > MOST_MISSING and not camera.reliable:
        raise InputError(f"{about}, and {health.missing_share:.0%} are lost; {remedy}")
    return f"{about}, {'reliable' if camera.reliable else 'best effort'}"
