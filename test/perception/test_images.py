from contextlib import suppress
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(["rgb8", "bgra16", "mono8", "mono16", "yuyv", "bayer_rggb8", "32FC1", ""]),
    st.tuples(*[st.integers(0, 9) | st.integers(0, 2**32 - 1)] * 2),
    st.integers(0, 80),
    st.integers(0, 800),
)
def test_any_message_gives_a_picture_of_its_size_or_a_cause(encoding, size, step, length):
    message = raw(COLOUR, encoding, height=size[0], width=size[1], step=step, data=bytes(length))
    try:
        picture = decode_image(message)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert (picture.shape, picture.dtype) == ((*size, 3), np.uint8)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([".jpg", ".png"]), st.integers(0, 700), st.binary(max_size=8))
def test_a_damaged_compressed_image_gives_a_picture_or_a_cause(suffix, place, damage):
    data = cv2.imencode(suffix, COLOUR)[1].tobytes()
    message = SimpleNamespace(format=suffix[1:], data=data[:place] + damage + data[place + 4 :])
    with suppress(InputError):
        assert decode_image(message).shape[2] == 3
