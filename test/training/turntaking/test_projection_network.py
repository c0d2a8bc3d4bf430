import numpy as np
import pytest
import torch

from sign_turntaking.turns.projection.architecture import Architecture
from sign_turntaking.turns.projection.streaming import MAX_STEP_FRAMES, Stream
from training.turntaking.network import ProjectionNetwork
from training.turntaking.states import bin_probabilities

SMALL = Architecture(width=32, heads=4, feed_forward=48, cross_layers=2, context_frames=20)


def network_and_inputs(sizes, frames):
    torch.manual_seed(0)
    network = ProjectionNetwork(SMALL, sizes).eval()
    for parameter in network.parameters():  # large enough for the past to matter
        parameter.data += 0.2 * torch.randn_like(parameter)
    return network, [torch.randn(1, 2, frames, size) for size in sizes]


def test_one_stack_has_the_papers_size():
    network = ProjectionNetwork(Architecture(), [84])
    stack = [*network.layers.parameters(), *network.combinator.parameters()]
    assert sum(parameter.numel() for parameter in stack) == 3_545_088


@pytest.mark.parametrize(
    ("sizes", "step"), [([84], 1), ([84, 48, 40, 2], 1), ([8, 4], MAX_STEP_FRAMES)]
)
def test_streamed_equals_the_banded_pass_far_past_the_context(sizes, step):
    network, inputs = network_and_inputs(sizes, frames=220)
    states, signing = network(inputs)
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    stream, arrays = Stream(SMALL, sizes, weights), [x[0].numpy() for x in inputs]
    for _ in range(2):
        steps = [stream.step([x[:, t : t + step] for x in arrays]) for t in range(0, 220, step)]
        bins, now = map(np.concatenate, zip(*steps, strict=True))
        np.testing.assert_allclose(bins, bin_probabilities(states[0]).detach(), atol=2e-5)
        np.testing.assert_allclose(now, signing[0].T.sigmoid().detach(), atol=2e-5)
        stream.reset()


def test_the_future_cannot_change_the_past():
    network, (x,) = network_and_inputs([8], frames=30)
    changed = x.clone()
    changed[:, 1, 20:] = torch.randn(10, 8)
    before, after = network([x])[0], network([changed])[0]
    assert torch.equal(before[:, :20], after[:, :20])
    assert not torch.allclose(before[:, 20], after[:, 20])


def test_swapping_signers_swaps_who_is_signing():
    network, (x,) = network_and_inputs([8], frames=30)
    torch.testing.assert_close(network([x.flip(1)])[1], network([x])[1].flip(1))
