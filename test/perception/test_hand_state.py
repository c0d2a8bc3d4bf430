from itertools import groupby

import numpy as np
import pytest

from sign_turntaking.core import keypoints as kp
from test.support import puppet
from test.support.puppet import holding, lowering, pose, resting, signing


def states(points, step=1):
    frames = puppet.frames(points, step=step)
    return [name for name, _ in groupby(frame.signers[0].hands.name for frame in frames)]


@pytest.mark.parametrize("step", [1, 2])
def test_a_sign_goes_through_the_states(step):
    found = states(resting(0.5) + signing(1) + holding(1) + lowering(0.5) + resting(0.5), step)
    assert found == ["RESTING", "MOVING", "HELD", "MOVING", "LOWERING", "RESTING"]


def test_hands_that_vanish_while_up_are_unseen():
    assert states(signing(1) + holding(2, hidden=[1]))[-1] == "UNSEEN"


def test_hands_that_leave_by_the_lower_edge_rest():
    leaving = lowering(0.4, y=0.75)
    for points in leaving:
        if points[kp.RIGHT_HAND.start, 1] > 1:
            points[kp.RIGHT_HAND], points[kp.WRISTS[1], 3] = 0, 0.1
    assert states(signing(1, y=0.75) + leaving + leaving[-1:] * 10)[-2:] == ["LOWERING", "RESTING"]


def test_a_dip_just_below_a_close_cameras_picture_is_no_rest_unless_it_lasts():
    dip = lowering(0.3, to=0.75, y=0.76) + holding(2, 0.95, y=0.76, hidden=[1])
    start = resting(0.5, y=0.76) + signing(1, y=0.76)
    assert states(start + dip[:35])[-1] == "LOWERING"
    assert states(start + dip)[-1] == "RESTING"


def test_a_wrist_that_the_body_only_guesses_is_no_hand():
    guessed = signing(2, hidden=[1])
    for points in guessed:
        points[kp.WRISTS[1], 3] = 0.3
    assert states(resting(0.5) + guessed) == ["RESTING"]


def test_a_visibly_raised_wrist_without_a_hand_is_unseen():
    assert states(resting(0.5) + signing(2, hidden=[1])) == ["RESTING", "UNSEEN"]


def test_an_arm_that_holds_a_bag_does_not_keep_the_other_hand_from_resting():
    bag = {"left": (0.5, 0.3), "hidden": [0]}
    found = states(resting(4, **bag) + signing(1, **bag) + lowering(**bag) + resting(1, **bag))
    assert found[-3:] == ["MOVING", "LOWERING", "RESTING"]


def test_finger_movement_alone_is_movement():
    spelling = [pose((-0.3, 0.2)) for _ in range(60)]
    for index, points in enumerate(spelling):
        points[kp.RIGHT_HAND.start + 5 : kp.RIGHT_HAND.start + 9, 1] += 0.03 * np.sin(index / 2)
    assert {frame.signers[0].hands.name for frame in puppet.frames(spelling)[15:]} == {"MOVING"}


def test_points_that_jump_between_two_readings_do_not_end_a_hold():
    wavering = (holding(0.4, 0.1) + holding(0.4)) * 2
    assert states(signing(1) + holding(0.6) + wavering) == ["RESTING", "MOVING", "HELD"]


def test_folded_hands_rest_also_while_the_camera_shakes():
    folded = {"right": (-0.1, 0.95), "left": (0.1, 0.95)}
    shaken = [pose(**folded, x=0.5 + 0.05 * np.sin(i), y=0.4 + 0.03 * np.cos(i)) for i in range(60)]
    assert "MOVING" not in states(resting(1, **folded) + shaken)
    assert states(resting(1, **folded) + shaken)[-1] == "RESTING"


def test_hands_that_lie_at_the_rest_line_do_not_sign_by_crossing_it():
    def lying(seconds, depth):
        return resting(seconds, right=(-0.3, depth + 0.1))  # the puppet's fingers point up

    fidgeting = lying(1, 1.05) + (lying(0.2, 0.94) + lying(0.2, 1.05)) * 4
    assert states(fidgeting) == ["RESTING"]
    assert states(fidgeting + signing(1))[-1] == "MOVING"


def test_signing_goes_on_below_the_line_for_someone_whose_hands_hang_lower_still():
    hanging = resting(2, right=(-0.4, 1.8))
    low = [pose((-0.3 + 0.2 * np.cos(angle), 1.2)) for angle in np.arange(60) / 3]
    frames = puppet.frames(hanging + signing(1) + lowering(to=1.2) + low)
    assert np.mean([frame.signers[0].hands == kp.Hands.MOVING for frame in frames[-30:]]) > 0.5
    assert states(hanging + low) == ["RESTING"]
