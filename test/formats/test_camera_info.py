from types import SimpleNamespace

import numpy as np
import pytest

from sign_turntaking.core.lens import Lens
from sign_turntaking.formats.camera_info import decode_lens, info_topic

DISTORTION = (-0.3, 0.1, 0.0, 0.0, 0.0)


def info(**changes):
    fields = {
        "width": 800,
        "height": 400,
        "distortion_model": "plumb_bob",
        "d": DISTORTION,
        "k": [400, 0, 400, 0, 400, 100, 0, 0, 1],
        "p": [200, 0, 200, 0, 0, 200, 200, 0, 0, 0, 1, 0],
        "roi": SimpleNamespace(x_offset=0, y_offset=0, width=0, height=0),
    }
    return SimpleNamespace(**fields | changes)


@pytest.mark.parametrize("images", ["image_raw", "image_raw/compressed", "image_compressed"])
def test_the_info_lies_beside_the_images(images):
    assert info_topic(f"/head/camera/{images}") == "/head/camera/camera_info"


def test_raw_rectified_and_cropped_pictures_each_get_their_lens():
    assert decode_lens(info(), "/camera/image_raw") == Lens((0.5, 1), (0.5, 0.25), DISTORTION)
    assert decode_lens(info(), "/camera/image_rect/compressed") == Lens((0.25, 0.5), (0.25, 0.5))
    cropped = info(roi=SimpleNamespace(x_offset=300, y_offset=0, width=400, height=200))
    assert decode_lens(cropped, "image") == Lens((1, 2), (0.25, 0.5), DISTORTION)


def test_a_fisheyes_angle_grows_with_the_distance_from_the_centre():
    lens = decode_lens(info(distortion_model="equidistant", d=[0] * 4), "image")
    assert lens.rays(np.array([[1, 0.25]]))[0] == pytest.approx([np.sin(1), 0, np.cos(1)])


def test_ros1s_names_are_read():
    fields = {name.upper() if len(name) == 1 else name: v for name, v in vars(info()).items()}
    assert decode_lens(SimpleNamespace(**fields), "image") == decode_lens(info(), "image")


@pytest.mark.parametrize("changes", [{"k": [0] * 9}, {"d": [np.nan]}, {"width": 0}])
def test_a_camera_that_is_not_calibrated_has_no_lens(changes):
    assert decode_lens(info(**changes), "image") is None
