"""Which topics carry the images, and pictures as messages on them."""

import array
from typing import Any

import cv2
from sensor_msgs.msg import CompressedImage, Image

from sign_turntaking.parameters import CameraSettings
from sign_turntaking.perception.tracking import regions

LOWEST_RATE_HZ = 9.0
TRANSPORT_REMEDY = (
    "the camera is best effort, and DDS loses large images that way: make it reliable, use "
    "compressed images, or set FASTRTPS_DEFAULT_PROFILES_FILE to the shared memory profile "
    "config/fastdds_shared_memory.xml for the camera and these nodes"
)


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
