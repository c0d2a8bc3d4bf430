import numpy as np

from sign_turntaking.core import keypoints as kp
from test.support import puppet
from training.common import mirroring


def test_mirroring_swaps_the_hands_and_undoes_itself():
    points = np.random.default_rng(0).uniform(0.1, 0.9, (137, 4)).astype(np.float32)
    mirrored = mirroring.mirrored(points)
    np.testing.assert_allclose(mirrored[kp.LEFT_HAND, 0], 1 - points[kp.RIGHT_HAND, 0])
    np.testing.assert_allclose(mirroring.mirrored(mirrored), points, atol=1e-6)


def test_body_units_do_not_depend_on_the_camera():
    near, far = puppet.pose((-0.2, 0.3)), puppet.pose((-0.2, 0.3), x=0.3, y=0.6, width=0.15)
    np.testing.assert_allclose(
        kp.in_body_units(near, 4 / 3), kp.in_body_units(far, 4 / 3), atol=1e-5
    )
    np.testing.assert_allclose(kp.in_body_units(near, 4 / 3)[16, :2], (-0.2, 0.3), atol=1e-5)


def test_without_shoulders_every_point_is_missing():
    points = puppet.pose((-0.2, 0.3))
    points[11] = 0
    assert not kp.in_body_units(points, 1.0).any()
