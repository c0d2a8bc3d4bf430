from contextlib import suppress
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sign_translation.common.errors import InputError
from sign_turntaking.formats.images import decode_image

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


def png(pixels, stated_format):
    return SimpleNamespace(format=stated_format, data=cv2.imencode(".png", pixels)[1].tobytes())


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


@pytest.mark.parametrize("padding", [0, 2])
@pytest.mark.parametrize("step_spans_both", [False, True])
@pytest.mark.parametrize(("encoding", "order"), [("nv12", "uv"), ("nv21", "vu"), ("nv24", "uv")])
def test_two_planes_of_yuv(encoding, order, step_spans_both, padding):
    picture = COLOUR.copy()
    picture[2:, 2:] = (30, 160, 220)
    planes = av.VideoFrame.from_ndarray(picture, format="rgb24").to_ndarray(format="yuv444p")
    yuv = dict(zip("yuv", np.pad(planes, ((0, 0), (0, 0), (0, padding))), strict=True))
    colour = np.dstack([yuv[name] for name in order])
    data = yuv["y"].tobytes() + (colour if encoding == "nv24" else colour[::2, ::2]).tobytes()
    step = len(data) // 4 if step_spans_both else 6 + padding
    message = raw(picture, encoding, data=data, step=step)
    np.testing.assert_allclose(decode_image(message), picture, atol=3)


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_sixteen_bit_values_may_use_only_their_low_bits(bits):
    deep = COLOUR.astype(np.uint16) << (bits - 8)
    opaque = np.dstack([deep, np.full((4, 6), 65535, np.uint16)])
    mosaic = bayer("grbg").astype(np.uint16) << (bits - 8)
    for message, expected in [
        (raw(deep[..., 0], "mono16"), 200),
        (raw(opaque, "rgba16"), COLOUR),
        (raw(mosaic.astype(">u2"), "bayer_grbg16", is_bigendian=1), COLOUR),
        (png(deep[..., 0], "mono16; png compressed"), 200),
        (png(deep[..., ::-1], "rgb16; png compressed bgr16"), COLOUR),
        (png(mosaic, "bayer_grbg16; png compressed"), COLOUR),
    ]:
        picture = decode_image(message)
        assert (picture.shape, picture.dtype) == (COLOUR.shape, np.uint8)
        assert (picture == expected).all()


def test_a_hot_pixel_does_not_darken_the_picture():
    pixels = np.full((240, 320), 200 << 4, np.uint16)
    pixels[0, 0] = 65535
    picture = decode_image(png(pixels, "png"))
    assert (picture[0, 0, 0], picture[9, 9, 0]) == (255, 200)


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
        (raw(COLOUR, "nv12", step=6, data=bytes(24)), "has 24 bytes, but 4 rows need 36"),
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
    st.sampled_from(
        ["rgb8", "bgra16", "mono8", "mono16", "yuyv", "bayer_rggb8", "nv21", "nv24", ""]
    ),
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
