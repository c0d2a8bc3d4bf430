"""Real pictures that could give an answer that nobody gave, or a doubt without cause."""

import av
import numpy as np
import pytest

from sign_translation.reading import Doubt
from sign_turntaking.core.events import Action, Gesture, GestureKind, Question, QuestionKind
from sign_turntaking.recordings.sources import open_recording
from test.support import dictionary, footage, puppet
from test.support.passing import pass_in_front

YES_NO = Question(QuestionKind.YES_NO)


def gestures(events):
    return [event.gesture for event in events if isinstance(event, Gesture)]


def said(events):
    return [(final.reading.text, final.reading.doubt) for final in footage.finals(events)]


def encoded(path, images):
    """At 30 fps, through a codec, which makes no repeated picture the very same."""
    with av.open(str(path), "w") as file:
        stream = file.add_stream("h264", rate=30, options={"preset": "ultrafast", "crf": "14"})
        stream.height, stream.width = images[0].shape[:2]
        for image in images:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
        file.mux(stream.encode())
    return open_recording([path])


@pytest.mark.parametrize("seed", [1001, 1003, 1008])
def test_somebody_who_walks_past_the_face_gives_no_gesture(clip, seed):
    video = pass_in_front(clip("help")[0][1], clip("night")[0][1], np.random.default_rng(seed))
    events = footage.converse([YES_NO, *footage.held(video, 0)])
    assert gestures(events) == []
    assert not any(final.reading.understood for final in footage.finals(events))


@pytest.mark.parametrize(
    ("word", "expected"), [("learn", []), ("bird", []), ("yes", [GestureKind.NOD])]
)
def test_a_hand_at_the_face_is_no_gesture_of_the_head(tracked, word, expected):
    events = footage.converse([Question(QuestionKind.CHOICE, (word,)), *tracked(word)])
    assert gestures(events) == expected
    assert said(events) == [(word, Doubt.NONE)]


@pytest.mark.parametrize(("name", "answer"), [("nod", "yes"), ("shake", "no")])
def test_a_real_head_answers_but_not_at_half_its_speed(sign_data, name, answer):
    video = footage.read_clip(sign_data / f"head/{name}.mp4")[::2]
    assert said(footage.converse([YES_NO, *footage.held(video, 0.5)])) == [(answer, Doubt.NONE)]
    slow = [(2 * t, image) for t, image in video]
    assert gestures(footage.converse([YES_NO, *footage.held(slow, 0.5)])) == []


@pytest.mark.parametrize("word", ["orange", "squirrel"])
def test_a_hand_before_the_face_or_behind_the_other_is_seen(sign_data, word):
    events = footage.converse(footage.held(footage.read_clip(dictionary.videos()[word]), 2))
    assert not footage.decisions(events, Action.REPAIR)
    ((_, doubt),) = said(events)
    assert doubt != Doubt.UNSEEN


def test_a_slow_camera_that_repeats_its_pictures_is_read_at_its_true_rate(clip, tmp_path):
    images = [image for _, image in clip("please")]
    padded = [image for image in (images + images[-1:] * 20)[::6] for _ in range(6)]
    events = footage.converse(encoded(tmp_path / "padded.mp4", padded))
    assert [text for text, _ in said(events)] == ["please"]


def test_a_stream_that_freezes_within_a_turn_is_a_hole(clip, tmp_path):
    images = [image for _, image in clip("help")]
    frozen = images[:-22] + images[-22:-21] * 70 + images[-1:] * 30
    events = footage.converse(encoded(tmp_path / "frozen.mp4", frozen))
    assert not footage.decisions(events, Action.CLAIM)
    assert len(footage.decisions(events, Action.REPAIR)) == 1


def test_a_wrist_that_a_passer_by_drags_along_opens_no_turn():
    dragged = [puppet.pose((-0.4, depth), hidden=(0, 1)) for depth in np.linspace(0.8, -0.2, 8)]
    passing = dragged + [None] * 12 + dragged[:3:-1]
    frames = puppet.frames(puppet.resting(1) + passing + puppet.resting(3))
    assert not footage.decisions(footage.converse(frames), Action.CLAIM, Action.REPAIR)
