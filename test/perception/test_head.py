"""Nods and shakes of a synthetic head."""

import numpy as np
import pytest

from sign_turntaking.core.events import GestureKind
from sign_turntaking.core.keypoints import Hands, Signer
from sign_turntaking.perception.head import HeadGestures
from sign_turntaking.perception.head_pose import observe_head
from test.support import heads, puppet

STILL = [heads.turned(puppet.pose())] * 15


def update(watch, t, signer):
    return watch.update(t, signer, observe_head(signer) if signer else None)


def gestures(frames, step=1, size=puppet.SIZE, hands=Hands.RESTING):
    watch = HeadGestures()
    timed = list(enumerate([*STILL, *frames, *STILL]))[::step]
    found = (update(watch, n / 30, Signer(0, points, size, hands)) for n, points in timed)
    return [gesture.gesture for gesture in found if gesture]


@pytest.mark.parametrize("step", [1, 2, 3])
@pytest.mark.parametrize("hertz", [1.5, 3])
@pytest.mark.parametrize(
    ("axis", "kinds"), [("yaw", [GestureKind.SHAKE]), ("pitch", [GestureKind.NOD]), ("roll", [])]
)
def test_a_swinging_head_makes_one_gesture_at_any_frame_rate(axis, kinds, hertz, step):
    assert gestures(heads.swinging(puppet.resting(2), axis, hertz), step) == kinds


def test_looking_away_and_back_is_no_gesture():
    yaws = np.interp(range(90), [0, 8, 35, 43, 55, 63, 82, 90], [0, 0.6, 0.6, 0, 0, -0.6, -0.6, 0])
    assert gestures([heads.turned(puppet.pose(), yaw) for yaw in yaws]) == []


@pytest.mark.parametrize(
    ("dips", "hands", "is_nod"),
    [(1, Hands.RESTING, True), (1, Hands.MOVING, False), (2, Hands.MOVING, True)],
)
def test_one_dip_of_the_head_is_a_nod_unless_it_comes_with_a_sign(dips, hands, is_nod):
    pitches = 0.3 * np.sin(np.linspace(0, dips * np.pi, dips * 15)) ** 2
    frames = [heads.turned(puppet.pose(), pitch=pitch) for pitch in pitches]
    assert gestures(frames, hands=hands) == [GestureKind.NOD] * is_nod


def test_the_jumps_of_a_head_that_is_measured_seldom_are_no_gesture():
    errors = np.repeat([0.1, -0.1, 0.1, -0.1], 9)
    assert gestures([heads.turned(puppet.pose(), pitch=error) for error in errors]) == []


def test_a_head_of_a_few_pixels_cannot_say_yes():
    assert gestures(heads.swinging(puppet.resting(2), "pitch"), size=(160, 120)) == []


def test_a_shaking_camera_is_no_gesture():
    shifts = 0.03 * np.sin(np.arange(60) / 2)
    assert gestures([heads.turned(puppet.pose(x=0.5 + s, y=0.4 - s)) for s in shifts]) == []


@pytest.mark.parametrize("seed", range(4))
def test_slow_looks_tilts_and_leans_are_no_gesture(seed):
    assert gestures(heads.looking_around(np.random.default_rng(seed))) == []


def test_a_wide_and_quick_shake_needs_no_more_strokes_than_a_small_one():
    assert gestures(heads.swinging(puppet.resting(0.75), "yaw", 2, 0.35)) == [GestureKind.SHAKE]


def test_the_confidence_follows_the_evidence():
    def confidence(seconds, angle):
        watch = HeadGestures()
        for n, points in enumerate(
            STILL + heads.swinging(puppet.resting(seconds), "pitch", 2, angle)
        ):
            update(watch, n / 30, Signer(0, points, puppet.SIZE))
        return watch.recent[-1].confidence

    assert 0.8 <= confidence(1.2, 0.025) < confidence(1.2, 0.12) < confidence(2, 0.12) < 1


def test_a_track_that_jumps_between_two_faces_makes_no_gesture():
    faces = [heads.turned(puppet.pose(x=x), yaw) for x, yaw in ((0.4, 0.15), (0.6, -0.15))]
    assert gestures([faces[n // 5 % 2] for n in range(60)]) == []


@pytest.mark.parametrize(("lost_frames", "expected"), [(0, [GestureKind.NOD]), (3, [])])
def test_a_dip_just_before_the_person_is_hidden_is_no_nod(lost_frames, expected):
    pitches = [0] * 20 + [0.05, 0.1, 0.15] + [None] * lost_frames + [0.1, 0.05] + [0] * 20
    watch = HeadGestures()
    for index, pitch in enumerate(pitches):
        points = heads.turned(puppet.pose(), pitch=pitch or 0)
        update(watch, index / 30, None if pitch is None else Signer(0, points, puppet.SIZE))
    assert [each.gesture for each in watch.recent] == expected
