"""What the conversation makes of where synthetic people look."""

from itertools import groupby

import numpy as np
import pytest

from sign_turntaking import Floor, LookAt, Question, QuestionKind, Touch
from test.support import footage, heads, puppet

NEAR, FAR = {"x": 0.3, "width": 0.33}, {"x": 0.7, "width": 0.28}


def standing(yaw, seconds, **place):
    return heads.facing(puppet.resting(seconds, **place), yaw)


def changes(events, name):
    values = (getattr(e, name) for e in events if isinstance(e, Floor) and e.visit)
    return [value for value, _ in groupby(values)]


def test_the_floor_and_look_at_follow_the_partner_until_they_are_gone():
    person = standing(0, 1, x=0.7) + standing(50, 1, x=0.7) + standing(0, 1, x=0.7) + [None] * 30
    events = footage.converse(puppet.frames(person))
    assert changes(events, "looking") == [True, False, True, False]
    targets = [event for event in events if isinstance(event, LookAt)]
    assert [each.t for each in targets] == pytest.approx(np.arange(0.5, 2.99, 0.1))
    x, y, z = targets[0].point
    assert (x / z, y / z, z) == pytest.approx((0.255, -0.253, 1.19), abs=0.02)


@pytest.mark.parametrize(("yaw", "partner"), [(0, 0), (50, 1)])
def test_of_two_who_arrive_one_who_faces_the_robot_comes_before_a_nearer_one(yaw, partner):
    frames = puppet.frames(standing(yaw, 1, **NEAR), standing(0, 1, **FAR))
    assert changes(footage.converse(frames), "partner") == [partner]


@pytest.mark.parametrize(
    ("away_s", "meanwhile", "partners"),
    [
        (5, [], [0, 1]),
        (2, [], [0]),
        (5, [Touch()], [0]),
        (5, [Question(QuestionKind.YES_NO, timeout_s=30)], [0]),
    ],
    ids=["idle", "a glance", "has taken part", "is asked"],
)
def test_only_an_idle_visitor_who_has_turned_away_gives_way(away_s, meanwhile, partners):
    first = standing(0, 1, **NEAR) + standing(50, away_s, **NEAR) + standing(0, 5 - away_s, **NEAR)
    frames = puppet.frames(first, standing(0, 6, **FAR), step=3)
    events = footage.converse([*frames[:10], *meanwhile, *frames[10:]])
    assert changes(events, "partner") == partners


def test_somebody_who_signs_is_the_partner_wherever_they_look():
    signer = heads.facing(puppet.signing(5, **FAR), 50)
    assert puppet.frames(standing(0, 5, **NEAR), signer)[-1].partner.id == 1
