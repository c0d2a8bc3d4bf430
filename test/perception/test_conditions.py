"""Real video in poor conditions, through the tracker."""

import numpy as np
import pytest

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Floor, Framing, Pictures
from test.support import footage, spoiling


@pytest.fixture(scope="module")
def take(clip):
    video = clip("please")
    return spoiling.Take(video, footage.track(footage.held(video, 0)), 1.0, video[0][1])


def converse(images):
    return footage.converse(Pictures(t, (image,)) for t, image in footage.timed(images))


@pytest.mark.parametrize("condition", ["light 0.2", "gloves"])
def test_the_word_survives(take, condition):
    images = list(spoiling.CONDITIONS[condition](take))
    events = converse(images + images[-1:] * 10)
    assert [final.reading.text for final in footage.finals(events)] == ["please"]


@pytest.mark.parametrize(
    ("spoil", "framing"),
    [
        (lambda image: image // 20, Framing.TOO_DARK),
        (lambda image: np.rot90(image, 1), Framing.NOT_UPRIGHT),
        (lambda image: np.rot90(image, 2), Framing.NOT_UPRIGHT),
    ],
)
def test_the_framing_names_what_is_wrong_with_the_camera(take, spoil, framing):
    events = converse([np.ascontiguousarray(spoil(take.clip[0][1]))] * 20)
    assert [event for event in events if isinstance(event, Floor)][-1].framing == framing


@pytest.mark.parametrize("black_frames", [1, 4, 6, 11])
def test_a_person_is_found_in_the_first_frame_that_shows_them(take, tracker, black_frames):
    image = take.clip[30][1]
    for index in range(black_frames):
        tracker.process(index / 30, np.zeros_like(image))
    (signer,) = tracker.process(black_frames / 30, image).signers
    assert signer.points[kp.RIGHT_HAND].any()
