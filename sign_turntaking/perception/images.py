"""`sensor_msgs` images to RGB arrays. The messages may come from rclpy or from a bag."""

import io
from typing import Any

import cv2
import numpy as np
import PIL.Image

from sign_translation.errors import InputError
from sign_turntaking.perception.regions import Image

MAX_SIDE = 8192

# Encoding: values per pixel, bytes per value, and OpenCV's conversion. OpenCV names a Bayer
# pattern by its second row.
_ENCODINGS: dict[str, tuple[int, int, int | None]] = {
    "8UC3": (3, 1, cv2.COLOR_BGR2RGB),
    "8UC1": (1, 1, cv2.COLOR_GRAY2RGB),
    **dict.fromkeys(["yuv422", "uyvy"], (2, 1, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(["yuv422_yuy2", "yuyv"], (2, 1, cv2.COLOR_YUV2RGB_YUYV)),
    **{
        f"{name}{8 * size}": (channels, size, conversion)
        for size in (1, 2)
        for name, channels, conversion in [
            ("rgb", 3, None),
            ("bgr", 3, cv2.COLOR_BGR2RGB),
            ("rgba", 4, cv2.COLOR_RGBA2RGB),
            ("bgra", 4, cv2.COLOR_BGRA2RGB),
            ("mono", 1, cv2.COLOR_GRAY2RGB),
            ("bayer_rggb", 1, cv2.COLOR_BayerBG2RGB),
            ("bayer_bggr", 1, cv2.COLOR_BayerRG2RGB),
            ("bayer_gbrg", 1, cv2.COLOR_BayerGR2RGB),
            ("bayer_grbg", 1, cv2.COLOR_BayerGB2RGB),
        ]
    },
}
_DEPTH = ("16UC1", "32FC1")


def decode_image(message: Any) -> Image:
    """Decode an `Image` or a `CompressedImage`."""
    return _decode_raw(message) if hasattr(message, "encoding") else _decode_compressed(message)


def check_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise InputError(f"the image is {width}x{height}; each side must be 1 to {MAX_SIDE} pixels")


def _decode_raw(message: Any) -> Image:
    encoding, width, height, step = message.encoding, message.width, message.height, message.step
    if encoding in _DEPTH:
        raise InputError(f"{encoding} is a depth image; use the camera's colour topic")
    if encoding not in _ENCODINGS:
        raise InputError(f"the image encoding {encoding!r} is not supported")
    check_size(width, height)
    channels, size, conversion = _ENCODINGS[encoding]
    row = width * channels * size
    data = np.frombuffer(message.data, np.uint8)
    if step < row:
        raise InputError(f"step {step} is too small for {width} {encoding} pixels")
    if len(data) < step * height:
        raise InputError(f"the image has {len(data)} bytes, but {height} rows need {step * height}")
    values = data[: step * height].reshape(height, step)[:, :row].reshape(height, width, -1, size)
    pixels = np.ascontiguousarray(values[..., 0 if message.is_bigendian else -1])  # the high byte
    try:
        return pixels if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion))
    except cv2.error:
        raise InputError(f"{width}x{height} is no valid size for {encoding}") from None


def _decode_compressed(message: Any) -> Image:
    if "compressedDepth" in message.format:
        raise InputError("this is a depth image; use the camera's colour topic")
    try:
        with PIL.Image.open(io.BytesIO(message.data), formats=["JPEG", "PNG"]) as picture:
            check_size(*picture.size)
            if picture.mode == "I;16":
                return np.repeat((np.asarray(picture)[..., None] >> 8).astype(np.uint8), 3, axis=2)
            return np.asarray(picture.convert("RGB"))
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError):
        raise InputError(f"the {message.format!r} image is not a whole JPEG or PNG") from None
