"""What one optimiser step of the projection paper's experiment costs."""

import time
from typing import Any

import torch

from sign_turntaking.turns.projection.architecture import STATE_COUNT, Architecture
from sign_turntaking.turns.projection.features import FeatureSpec
from training.turntaking.config import Optimiser
from training.turntaking.module import ProjectionModule
from training.turntaking.network import ProjectionNetwork
from training.turntaking.windows import Window

_BATCH, _FRAMES, _STEPS = 8, 600, 3


def measure() -> dict[str, Any]:
    """With one modality, on random inputs, on a GPU if there is one. The first step is left out."""
    torch.set_num_threads(1)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    sizes = FeatureSpec().sizes
    module = ProjectionModule(ProjectionNetwork(Architecture(), sizes), Optimiser()).to(device)
    optimiser = torch.optim.AdamW(module.parameters())
    batch = Window(
        [torch.randn(_BATCH, 2, _FRAMES, size, device=device) for size in sizes],
        torch.randint(STATE_COUNT, (_BATCH, _FRAMES), device=device),
        torch.zeros(_BATCH, 2, _FRAMES, device=device),
    )
    ends = []
    for _ in range(1 + _STEPS):
        optimiser.zero_grad()
        loss = module.loss(batch)
        loss.backward()
        optimiser.step()
        loss.item()  # waits for the device
        ends.append(time.perf_counter())
    seconds = (ends[-1] - ends[0]) / _STEPS
    return {"device": device, "threads": torch.get_num_threads(), "seconds_per_step": seconds}
