"""The networks that a robot reads with give what those that were trained give."""

import sys

import numpy as np
import pytest
import torch

from sign_translation.building import new_network
from sign_translation.common.errors import InputError
from sign_translation.common.model_folder import save_model
from sign_translation.kinds import load_reader, read_translation_card
from sign_translation.network.architecture import Architecture
from sign_translation.signs.network import NumpyNetwork
from sign_translation.spelling.speller import Speller
from sign_turntaking.core.bundled import DEMO_BAG, MODELS
from test.support.processes import run_to_end
from training.spelling.network import TrainableShapeNetwork

SIZE = {"width": 12, "heads": 3, "feed_forward": 20, "encoder_layers": 2, "decoder_layers": 0}


def small_card(members=2, **changes):
    size = Architecture(**SIZE | changes)
    return read_translation_card(MODELS / "dgs").model_copy(
        update={"architecture": size, "members": members}
    )


def with_random_weights(network):
    """Fresh norms change nothing, and would hide a mistake."""
    torch.manual_seed(0)
    for name, values in network.state_dict().items():
        if name.endswith("running_var"):
            values.uniform_(0.5, 2)
        elif values.is_floating_point():
            values.normal_(std=0.4)
    return network.eval()


@pytest.mark.parametrize("frames", [1, 2, 17])
@pytest.mark.parametrize("changes", [{}, {"convolution_layers": 2, "stride": 3, "local": True}])
def test_a_recogniser_gives_the_same_states(changes, frames):
    card = small_card(**changes)
    trained = with_random_weights(new_network(card))
    hand, rest = card.features.sizes
    features = torch.randn(3, frames, 2 * hand + rest).numpy()
    states = NumpyNetwork(card, trained.arrays()).states(features)
    assert states.dtype == np.float32
    np.testing.assert_allclose(states, trained.states(features), atol=1e-4)


def test_a_speller_gives_the_same_logits():
    card = Speller.load(MODELS / "asl_letters").card.model_copy(update={"width": 8})
    trained, hands = with_random_weights(TrainableShapeNetwork(card)), torch.rand(9, 21, 2)
    np.testing.assert_allclose(
        trained.in_numpy()(hands.numpy()), trained(hands).detach(), atol=1e-4
    )


@pytest.mark.parametrize("stated", [{"members": 1}, {"members": 3}, {"feed_forward": 21}])
def test_weights_that_do_not_fit_the_card_are_refused(tmp_path, stated):
    save_model(tmp_path / "model", small_card(**stated), new_network(small_card()))
    with pytest.raises(InputError, match="do not fit the architecture"):
        load_reader(tmp_path / "model")


def test_signs_and_letters_are_read_without_torch():
    code = f"""
import sys
from itertools import islice
import sign_turntaking.cli.offline, sign_turntaking.cli.teaching
from sign_turntaking import Pipeline, Translation, open_recording
events = Pipeline().run(islice(open_recording([{str(DEMO_BAG)!r}]), 150))
assert any(isinstance(event, Translation) for event in events)
assert "torch" not in sys.modules
"""
    assert run_to_end([sys.executable, "-c", code]).returncode == 0
