import numpy as np
import pytest
import torch

from sign_translation.inputs.utterance import REST_DEPTH, Utterance
from sign_turntaking.core import keypoints as kp
from test.support import puppet
from training.common.tracked_videos import TrackedClip
from training.translation import augment
from training.translation.data.clip import Clip
from training.translation.data.tracked import tracked_utterance
from training.translation.examples import Example
from training.translation.signs.phrases import PhraseComposer


def still_sign(x, signer):
    """The right hand alone, whose place across tells the sign."""
    hands = np.zeros((30, 2, 21, 4), np.float32)
    hands[:, 1] = (x, 0.2, 0.1, 1)
    return Example(Clip(str(x), signer, "train", (str(x),)), Utterance(hands))


@pytest.fixture
def composer():
    torch.manual_seed(0)
    return PhraseComposer([still_sign(x, "ab"[x // 3]) for x in range(6)], lips=False)


def test_a_phrase_is_of_one_signer_and_holds_the_drawn_sign(composer):
    drawn = torch.arange(6).repeat(10)
    rows = composer.with_neighbours(drawn, 3)
    assert (rows // 3 == drawn[:, None] // 3).all()
    assert (rows == drawn[:, None]).any(1).all()


def test_each_sign_lies_where_its_label_says_and_the_hands_pass_between_them(composer):
    phrases = composer.compose(torch.tensor([[0, 1, 2]] * 50), 48)
    across = phrases.hands[:, :, 1, 0, 0]  # (B, T)
    assert (across.gather(1, phrases.cores.mean(-1).long()) == torch.arange(3)).all()
    assert (across.diff() >= 0).all()
    assert (across.frac() > 0).any(1).all()


def test_an_idle_hand_comes_into_view_and_the_signing_one_never_leaves_it(composer):
    hands = composer.compose(torch.tensor([[0, 1]] * 50), 30).hands
    plain, seated = (augment.seated(hands, share, REST_DEPTH) for share in (0, 1))
    assert not plain[:, :, 0].any()
    assert seated[:, :, 0, 0, 3].mean() > 0.5
    assert seated[:, :, 1, 0, 3].all()
    assert seated[:, :, 1, 0, 1].mean() > plain[:, :, 1, 0, 1].mean()
    assert not augment.with_faults(seated, 1)[..., 2].any()


def test_a_video_that_repeats_its_pictures_gives_even_movement():
    points = np.stack(puppet.signing(1))[:30]
    points[:, kp.HANDS[1], 0] = np.linspace(0.3, 0.5, 30)[:, None]
    padded = TrackedClip(np.arange(30) / 30, points[::3].repeat(3, 0), (640, 480))
    assert (np.abs(np.diff(tracked_utterance(padded).hands[:, 1, 0, 0])) > 1e-3).all()
