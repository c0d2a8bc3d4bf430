import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.core.keypoints import Signer
from sign_turntaking.perception.scene import Scene
from test.support import puppet
from test.support.puppet import pose, resting, signing


def partners(*people):
    return [frame.partner.id if frame.partner else None for frame in puppet.frames(*people)]


def test_whoever_signs_becomes_the_partner_and_stays_it_through_a_brief_rest():
    near = resting(2, x=0.3, width=0.35) + signing(1.5, x=0.3, width=0.35)
    chosen = partners(near, resting(0.5, x=0.7) + signing(1.5, x=0.7) + resting(1.5, x=0.7))
    assert chosen[0] == 0
    assert set(chosen[30:80]) == {1}
    assert chosen[-1] == 0


def test_a_passer_by_a_far_figure_and_a_turned_back_are_no_partners():
    walking = [signing(2, x=0.1 + i / 70)[i] for i in range(60)]
    turned = pose()
    turned[[11, 12]] = turned[[12, 11]]
    assert set(partners(resting(2, x=0.8, width=0.2), walking)[20:]) == {0}
    assert set(partners(signing(2, width=0.08), [turned] * 60)) == {None}


def test_the_choice_can_be_overruled():
    scene = Scene()
    people = [Signer(0, pose(x=0.3), puppet.SIZE), Signer(1, pose(x=0.7, width=0.2), puppet.SIZE)]
    assert scene.update(0.0, puppet.SIZE, people).partner.id == 0
    scene.set_partner(1)
    assert scene.update(0.1, puppet.SIZE, people).partner.id == 1
    with pytest.raises(InputError, match="signer 5 is not in view"):
        scene.set_partner(5)


def test_a_much_smaller_signer_is_no_partner_while_somebody_stands_nearer():
    screen = signing(4, x=0.2, y=0.25, width=0.17)
    assert set(partners(resting(4, x=0.7), screen)) == {0}
    arriving = partners([None] * 45 + resting(2.5, x=0.7), screen)
    assert (arriving[40], arriving[-1]) == (1, 0)
