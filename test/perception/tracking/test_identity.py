"""Real people in composed videos."""

import gc
from itertools import groupby

import cv2
import numpy as np
import pytest

from sign_turntaking.perception.partner import nearest
from sign_turntaking.perception.tracking.identity import Appearance
from test.support import footage
from test.support.passing import pass_in_front
from test.support.swapping import empty_room, hidden, joined, still, swap, together


def ids(video):
    """Of the nearest person, each time that it changes."""
    people = map(nearest, footage.track(footage.held(video, 0)))
    return [id_ for id_, _ in groupby(person.id for person in people if person)]


@pytest.mark.parametrize(
    ("first", "second", "after_s", "walk_s"),
    [("help", "night", 0, 0), ("night", "want", 0.3, 0), ("bird", "want", 0.3, 0.5)],
)
def test_somebody_else_in_dark_clothes_gets_another_id(clip, first, second, after_s, walk_s):
    found = ids(swap(clip(first)[-5:], clip(second)[:15], after_s, walk_s))
    assert found.count(0) == 1
    assert found[0] == 0 != found[-1]


def test_somebody_who_is_hidden_in_the_middle_of_a_sign_keeps_their_id(clip):
    assert ids(hidden(clip("help")[22:45], at_s=0.3, for_s=1)) == [0]


def test_somebody_who_comes_back_after_another_has_their_own_id(clip):
    video = joined(clip("help")[:5], clip("night")[:15], clip("yes")[:15])
    assert ids(video) == [0, 1, 0]


def test_a_passer_by_does_not_take_the_id_away(clip):
    video = pass_in_front(clip("night")[0][1], clip("bird")[0][1], np.random.default_rng(3))
    frames = footage.track(footage.held(video[::2], 0))
    places = [f.signer(0).points[0, 0] for f in frames if f.signer(0)]
    assert np.ptp(places) < 0.1
    assert [signer.id for signer in frames[-1].signers] == [0]


def test_the_light_may_dim_and_come_back(clip):
    image = clip("night")[0][1]
    lights = [still(cv2.convertScaleAbs(image, alpha=gain), 0.4) for gain in (1, 0.2, 0.55, 1.2)]
    assert ids(joined(*lights)) == [0]


def test_hands_before_the_face_and_the_chest_change_no_id(clip):
    frames = footage.track(footage.held(together(clip("bird"), clip("learn"))[::3], 0))
    assert {signer.id for frame in frames for signer in frame.signers} == {0, 1}


def test_an_appearance_is_forgotten_five_seconds_after_its_person(clip, tracker):
    def remembered():
        gc.collect()
        return sum(type(each) is Appearance for each in gc.get_objects())

    image = clip("help")[0][1]
    before = remembered()
    tracker.process(0, image)
    for t, room in still(empty_room(image), 5.5)[5::15]:
        tracker.process(t, room)
    assert remembered() == before
    assert [signer.id for signer in tracker.process(6, image).signers] == [1]
