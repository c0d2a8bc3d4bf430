"""Whether a head faces the robot, and where it is."""

from itertools import groupby

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Pictures
from sign_turntaking.core.keypoints import HeadPose, Signer
from sign_turntaking.core.lens import Lens
from sign_turntaking.perception.attention import Attention, locate_face
from sign_turntaking.perception.head_pose import observe_head
from sign_turntaking.recordings.holds import with_noise
from test.support import footage, heads, puppet


def looking(frames, head=None):
    attention, found = Attention(), []
    for index, points in enumerate(frames):
        signer = Signer(0, points, puppet.SIZE, head=head)
        attention.update(index / 30, signer, observe_head(signer))
        found.append(attention.looking)
    return [each for each, _ in groupby(found)]


def turning(*stays):
    """Each stay is a yaw in degrees and its seconds."""
    return [p for yaw, seconds in stays for p in heads.facing(puppet.resting(seconds), yaw)]


def test_a_look_away_counts_and_a_glance_does_not():
    assert looking(turning((0, 1), (50, 1), (0, 1))) == [True, False, True]
    assert looking(turning((0, 1), (50, 0.4), (0, 1))) == [True]
    assert looking(turning((50, 1), (0, 0.2), (50, 1))) == [False]


def test_a_head_that_wavers_about_the_limit_does_not_flicker():
    assert looking(turning(*[(15, 1), (22, 1)] * 2)) == [True]
    assert looking(turning((22, 1))) == [False]


def test_a_wide_shake_is_no_look_away():
    assert looking(heads.swinging(puppet.resting(3), "yaw", 0.8, 0.7)) == [True]


def test_looking_down_and_a_turned_back_are_not_looking():
    back = heads.turned(puppet.pose())
    back[[*kp.SHOULDERS, *kp.EARS]] = back[[*kp.SHOULDERS[::-1], *kp.EARS[::-1]]]
    assert looking([back]) == looking([heads.turned(puppet.pose(), pitch=-0.8)]) == [False]


@pytest.mark.parametrize("yaw", [0, 50])
def test_the_points_decide_where_the_tracker_has_measured_no_face(yaw):
    assert looking(turning((yaw, 0.1)), HeadPose(0, 0, 0, covered=1)) == [yaw == 0]


def test_a_hidden_ear_does_not_hide_where_a_head_points(demo_frames):
    points = demo_frames[0].signers[0].points.copy()
    points[kp.EARS[0]] = points[kp.FACE] = 0
    assert looking([points]) == [True]


@pytest.mark.parametrize("distortion", [(), (-0.3, 0.1, 0.0, 0.0, 0.0)])
def test_a_face_is_located_through_the_lens(distortion):
    nose = np.array([0.9, -0.3, 1.5])
    left = np.cross([0, 1, 0], nose) / np.hypot(nose[0], nose[2])
    marks = nose + np.outer([0, 0.075, -0.075], left)
    matrix = np.array([[0.5, 0, 0.48], [0, 0.66, 0.53], [0, 0, 1]])
    places, _ = cv2.projectPoints(marks, np.zeros(3), np.zeros(3), matrix, np.array(distortion))
    points = kp.no_points()
    points[[kp.NOSE, *kp.EARS]] = np.c_[places[:, 0], np.zeros(3), np.ones(3)]
    lens = Lens((0.5, 0.66), (0.48, 0.53), distortion)
    assert locate_face(Signer(0, points, puppet.SIZE), lens) == pytest.approx(nose, abs=0.01)
    assert locate_face(Signer(0, kp.no_points(), puppet.SIZE), lens) is None


def test_somebody_at_the_edge_of_a_wide_picture_faces_the_robot(clip):
    """The camera is turned aside by 45°, and its pictures are what it would then see."""
    own = np.array([[600, 0, 320], [0, 600, 160], [0, 0, 1]])
    wide = np.array([[420, 0, 640], [0, 420, 360], [0, 0, 1]])
    turn = wide @ Rotation.from_euler("y", 45, degrees=True).as_matrix() @ np.linalg.inv(own)
    picture = cv2.warpPerspective(clip("sorry")[0][1], turn, (1280, 720), borderValue=(110,) * 3)
    lens = Lens((420 / 1280, 420 / 720))
    pictures = (Pictures(n / 30, (with_noise(picture, n),), (lens,)) for n in range(10))
    (signer,) = footage.track(pictures)[-1].signers
    x, _, z = signer.face_position
    assert np.degrees(np.arctan2(x, z)) == pytest.approx(45, abs=5)
    assert np.degrees(signer.head[:2]) == pytest.approx([0, 0], abs=10)
