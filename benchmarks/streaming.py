"""One step of the projection network at the paper's size, against recomputing its window."""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

import torch

from sign_turntaking.turns.projection.architecture import Architecture
from sign_turntaking.turns.projection.features import FeatureSpec
from sign_turntaking.turns.projection.streaming import MAX_STEP_FRAMES, Stream
from training.turntaking.network import ProjectionNetwork


@torch.inference_mode()
def measure() -> dict[str, Any]:
    torch.set_num_threads(1)
    sizes = FeatureSpec().sizes
    network = ProjectionNetwork(Architecture(), sizes).eval()
    context = network.architecture.context_frames
    window = [torch.randn(1, 2, context, size) for size in sizes]
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    stream = Stream(network.architecture, sizes, weights)
    for _ in range(context // MAX_STEP_FRAMES + 1):
        stream.step([x[0, :, :MAX_STEP_FRAMES].numpy() for x in window])
    frame = [x[0, :, :1].numpy() for x in window]
    step_ms = _median_ms(lambda: stream.step(frame), 400)
    window_ms = _median_ms(lambda: network(window), 9)
    return {"step_ms": step_ms, "window_ms": window_ms, "times_faster": window_ms / step_ms}


def _median_ms(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * median(times)
