from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from sign_translation.errors import InputError
from sign_turntaking.perception.images import decode_image

COLOUR = np.full((4, 6, 3), (200, 90, 40), np.uint8)


def raw(pixels, encoding, padding=0, **changes):
    rows = np.pad(
        np.ascontiguousarray(pixels).view(np.uint8).reshape(4, -1), ((0, 0), (0, padding))
    )
    fields = {
        "height": 4,
        "width": 6,
        "step": rows.shape[1],
        "is_bigendian": 0,
        "data": rows.tobytes(),
    }
    return SimpleNamespace(encoding=encoding, **fields | changes)


def bayer(pattern):
    channels = np.tile(np.reshape(["rgb".index(letter) for letter in pattern], (2, 2)), (2, 3))
    return np.take_along_axis(COLOUR, channels[..., None], 2)


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize(
    ("encoding", "pixels"),
    [
        ("rgb8", COLOUR),
        ("bgr8", COLOUR[..., ::-1]),
        ("rgba8", cv2.cvtColor(COLOUR, cv2.COLOR_RGB2RGBA)),
        ("bgra8", cv2.cvtColor(COLOUR, cv2.COLOR_RGB2BGRA)),
        ("rgb16", COLOUR.astype("<u2") * 257),
        ("yuv422", cv2.cvtColor(COLOUR, cv2.COLOR_RGB2YUV_UYVY)),
        ("yuv422_yuy2", cv2.cvtColor(COLOUR, cv2.COLOR_RGB2YUV_YUYV)),
        *((f"bayer_{pattern}8", bayer(pattern)) for pattern in ("rggb", "bggr", "gbrg", "grbg")),
    ],
)
def test_every_encoding_gives_the_same_picture(encoding, pixels, padding):
    np.testing.assert_allclose(decode_image(raw(pixels, encoding, padding)), COLOUR, atol=2)


@pytest.mark.parametrize(("order", "big"), [("<", 0), (">", 1)])
def test_mono16_in_either_byte_order(order, big):
    assert (
        decode_image(raw(np.full((4, 6), 0x5010, f"{order}u2"), "mono16", is_bigendian=big)) == 0x50
    ).all()


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_compressed_colours_do_not_depend_on_the_stated_encoding(suffix):
    data = cv2.imencode(suffix, COLOUR[..., ::-1])[1].tobytes()
    np.testing.assert_allclose(
        decode_image(SimpleNamespace(format="rgb8; jpeg", data=data)), COLOUR, atol=3
    )


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (raw(COLOUR, "rgb8", step=10), "step 10 is too small"),
        (raw(COLOUR, "rgb8", data=b"abc"), "has 3 bytes"),
        (raw(COLOUR, "16UC1"), "depth image"),
        (raw(COLOUR, "nv99"), "not supported"),
        (raw(COLOUR, "rgb8", width=100_000), "each side must be"),
        (
            SimpleNamespace(format="jpeg", data=cv2.imencode(".jpg", COLOUR)[1].tobytes()[:-9]),
            "not a whole",
        ),
    ],
)
def test_a_bad_image_names_its_fault(message, cause):
    with pytest.raises(InputError, match=cause):
        decode_image(message)
