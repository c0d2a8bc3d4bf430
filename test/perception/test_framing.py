"""Who is given advice on their framing."""

import numpy as np
import pytest

from sign_turntaking.core.events import Framing
from sign_turntaking.perception.framing import FramingJudge
from sign_turntaking.perception.track import Tracks
from test.support import puppet
from test.support.puppet import lowering, pose, resting, signing


def advice(points):
    tracks, judge, given = Tracks(), FramingJudge(), set()
    for frame in puppet.frames(points):
        tracks.observe(frame)
        unreadable = any(track.coverage.hands_unreadable for track in tracks.values())
        given.add(judge.update(frame, frame.partner, too_dark=False, hands_unreadable=unreadable))
    return given - {Framing.READY, Framing.NOBODY}


def walking(name, start, end):
    return [pose(**{name: value}) for value in np.linspace(start, end, 60)]


def clasped(depth):
    return [pose((-0.1, depth), (0.1, depth), hidden=(0, 1))] * 90


NOBODY = [None] * 24


@pytest.mark.parametrize(
    "points",
    [
        [*NOBODY, *walking("x", 0.02, 0.5), *resting(1), *walking("x", 0.5, 0.98), *NOBODY],
        [*NOBODY, *walking("width", 0.08, 0.2), *resting(1, width=0.2)],
        [*resting(1), *NOBODY, *resting(2)],
        [*NOBODY, *clasped(0.6)],
        [*resting(1), *signing(1), *lowering(to=0.85), *clasped(0.85)],
    ],
    ids=["walks through", "comes nearer", "is hidden", "arrives clasping", "signs and clasps"],
)
def test_who_comes_stands_and_goes_gets_none(points):
    assert advice(points) == set()


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([*walking("x", 0.02, 0.1), *resting(1, x=0.1)], Framing.HANDS_CUT_OFF),
        ([*resting(1), *signing(1.5, hidden=(1,))], Framing.HANDS_UNREADABLE),
        ([*resting(1), *signing(1), *puppet.holding(1.5, hidden=(1,))], Framing.HANDS_UNREADABLE),
        ([*resting(1), *signing(1), *NOBODY, *resting(1.5)], Framing.HANDS_UNREADABLE),
    ],
    ids=["stays at the edge", "wears gloves", "hides the raised hand", "is hidden while signing"],
)
def test_who_stays_in_a_poor_place_or_signs_unseen_gets_some(points, expected):
    assert advice(points) == {expected}
