"""Waves, made synthetically from a puppet's open hand."""

import numpy as np
import pytest

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Floor, Gesture, GestureKind
from test.support import footage, puppet


def hand(spread):
    """Five upright fingers of four points each, in shoulder widths from the wrist."""
    lengths = [0.16, 0.16 + 0.05 * spread, 0.16 + 0.1 * spread, 0.16 + 0.15 * spread]
    fingers = [(x, -length) for x in np.linspace(-0.08, 0.08, 5) for length in lengths]
    return np.array([(0, 0), *fingers])


def waving(seconds, *, x=-0.7, depth=0.0, spread=1.0, swing=0.15, **place):
    frames = []
    for t in np.arange(0, seconds, 1 / 30):
        points = puppet.pose((x + swing * np.sin(2 * np.pi * 2.5 * t), depth), **place)
        scale = 0.3 * np.array([puppet.SIZE[1] / puppet.SIZE[0], 1])
        points[kp.RIGHT_HAND, :2] = points[kp.WRISTS[1], :2] + hand(spread) * scale
        frames.append(points)
    return frames


def converse(movement):
    return footage.converse(puppet.frames(puppet.resting(1) + movement + puppet.resting(1.5)))


def test_a_wave_is_one_gesture_soon_after_it_begins_and_is_not_understood():
    events = converse(waving(2.5))
    (wave,) = (event for event in events if isinstance(event, Gesture))
    assert (wave.gesture, wave.signer, wave.start) == (GestureKind.WAVE, 0, 1.0)
    assert wave.t < 2
    assert [final.reading.understood for final in footage.finals(events)] == [False]


@pytest.mark.parametrize(
    "change",
    [{"spread": 0.0}, {"swing": 0.02}, {"depth": 0.9}, {"x": 0.0}],
    ids=["a fist", "a still hand", "a low hand", "before the face"],
)
def test_other_movements_are_no_wave(change):
    assert not [event for event in converse(waving(1.5, **change)) if isinstance(event, Gesture)]


def test_a_raised_hand_that_opens_and_closes_is_no_wave():
    spreads = 0.5 + 0.5 * np.sign(np.sin(np.arange(60) / 2 + 0.1))
    movement = [waving(0.01, spread=spread)[0] for spread in spreads]
    assert not [event for event in converse(movement) if isinstance(event, Gesture)]


def test_the_partner_arrives_and_leaves_but_not_when_hidden_for_a_moment():
    visit = [None] * 15 + puppet.resting(1) + [None] * 30 + puppet.resting(1) + [None] * 70
    floors = [e for e in footage.converse(puppet.frames(visit)) if isinstance(e, Floor)]
    present = [floor.t for floor in floors if floor.partner == 0]
    after = [floor for floor in floors if floor.t >= present[0]]
    assert present[0] == pytest.approx(1.0, abs=0.1)
    assert [floor.t for floor in after if floor.partner is None] == [pytest.approx(5.5, abs=0.1)]
