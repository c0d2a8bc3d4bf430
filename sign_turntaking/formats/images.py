"""`sensor_msgs` images to RGB arrays. The messages may come from rclpy or from a bag."""

import io
from typing import Any

import cv2
import numpy as np
import PIL.Image
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_turntaking.core.image import Image, check_size

# Encoding: values per pixel, bytes per value, and OpenCV's conversion. OpenCV names a Bayer
# pattern by its second row.
_ENCODINGS: dict[str, tuple[int, int, int | None]] = {
    "8UC1": (1, 1, cv2.COLOR_GRAY2RGB),
    "8UC3": (3, 1, cv2.COLOR_BGR2RGB),
    "8UC4": (4, 1, cv2.COLOR_BGRA2RGB),
    "16UC3": (3, 2, cv2.COLOR_BGR2RGB),
    "16UC4": (4, 2, cv2.COLOR_BGRA2RGB),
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
_BAYER = [name for name in _ENCODINGS if name.startswith("bayer")]
_DEPTH = ("16UC1", "32FC1")
# These have a plane of brightness and then one of colour. nv24's colour has the full resolution.
_TWO_PLANES = {"nv12": cv2.COLOR_YUV2RGB_NV12, "nv21": cv2.COLOR_YUV2RGB_NV21, "nv24": None}
# Y, U, V and 1 to R, G and B, by BT.601 in video range as in OpenCV's conversions of the others.
_YUV_TO_RGB = np.array(
    [[1.164, 0.0, 1.596, -222.9], [1.164, -0.392, -0.813, 135.6], [1.164, 2.017, 0.0, -276.8]]
)
_MOST_SENSOR_BITS = 14


def decode_image(message: Any) -> Image:
    """Decode an `Image` or a `CompressedImage`."""
    return _decode_raw(message) if hasattr(message, "encoding") else _decode_compressed(message)


def to_eight_bits(pixels: NDArray[Any]) -> Image:
    """Keep the highest eight bits that are in use.

    Cameras put 10, 12 or 14 bits into either end of a 16-bit value, and no header says which.
    """
    if pixels.dtype == np.uint8:
        return pixels
    peak = int(np.percentile(pixels[::4, ::4], 99.9))  # a few hot pixels do not count
    bits = max(peak.bit_length(), 8)
    if bits > _MOST_SENSOR_BITS:
        bits = 16
    return np.minimum(pixels >> (bits - 8), 255).astype(np.uint8)


def _decode_raw(message: Any) -> Image:
    encoding, width, height = message.encoding, message.width, message.height
    if encoding in _DEPTH:
        raise InputError(f"{encoding} is a depth image; use the camera's colour topic")
    if encoding not in _ENCODINGS and encoding not in _TWO_PLANES:
        raise InputError(f"the image encoding {encoding!r} is not supported")
    check_size(width, height)
    try:
        return _from_two_planes(message) if encoding in _TWO_PLANES else _from_one_plane(message)
    except cv2.error:
        raise InputError(f"{width}x{height} is no valid size for {encoding}") from None


def _from_one_plane(message: Any) -> Image:
    channels, size, conversion = _ENCODINGS[message.encoding]
    row_bytes = message.width * channels * size
    rows = _rows(message, message.height, message.step, row_bytes)[:, :row_bytes]
    byte_order = ">" if message.is_bigendian else "<"
    values = np.ascontiguousarray(rows).view(f"{byte_order}u{size}").astype(f"u{size}", copy=False)
    pixels = values.reshape(message.height, message.width, channels)
    return to_eight_bits(pixels if conversion is None else cv2.cvtColor(pixels, conversion))


def _from_two_planes(message: Any) -> Image:
    width, height, conversion = message.width, message.height, _TWO_PLANES[message.encoding]
    if conversion is not None and (width % 2 or height % 2):
        raise InputError(f"{width}x{height} is no valid size for {message.encoding}")
    count = 3 * height if conversion is None else 3 * height // 2
    step = message.step
    if len(message.data) in (step * height, width * count):  # some drivers' step spans both planes
        step = max(width, len(message.data) // count)
    rows = _rows(message, count, step, width)
    if conversion is not None:
        return np.asarray(cv2.cvtColor(rows[:, :width], conversion))
    colour = rows[height:].reshape(height, step, 2)[:, :width]
    return np.asarray(cv2.transform(np.dstack([rows[:height, :width], colour]), _YUV_TO_RGB))


def _rows(message: Any, count: int, step: int, row_bytes: int) -> Image:
    """The data as (count, step), of which the first `row_bytes` in each row are no padding."""
    data = np.frombuffer(message.data, np.uint8)
    if step < row_bytes:
        raise InputError(f"step {step} is too small for {message.width} {message.encoding} pixels")
    if len(data) < step * count:
        raise InputError(
            f"the image has {len(data)} bytes, but {message.height} rows need {step * count}"
        )
    return data[: step * count].reshape(count, step)


def _decode_compressed(message: Any) -> Image:
    if "compressedDepth" in message.format:
        raise InputError("this is a depth image; use the camera's colour topic")
    try:
        pixels = _unpack(message.data)
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError):
        raise InputError(f"the {message.format!r} image is not a whole JPEG or PNG") from None
    if pixels.ndim == 2:
        # image_transport packs a Bayer mosaic as a grey picture, and names it in the format.
        original = message.format.partition(";")[0]
        mosaic = _ENCODINGS[original][2] if original in _BAYER else None
        pixels = cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB if mosaic is None else mosaic)
    return to_eight_bits(pixels)


def _unpack(data: Any) -> NDArray[Any]:
    """Grey (height, width) or RGB (height, width, 3), of 8 or 16 bits."""
    with PIL.Image.open(io.BytesIO(data), formats=["JPEG", "PNG"]) as picture:
        check_size(*picture.size)
        if picture.format != "PNG":
            return np.asarray(picture if picture.mode == "L" else picture.convert("RGB"))
        picture.verify()
    # Pillow would drop the low byte of 16-bit colour.
    flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if pixels is None:
        raise ValueError("the PNG's rows are damaged")
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
