"""Muon (Jordan et al., 2024) for hidden matrices, with AdamW for all other parameters.

Torch's own Muon computes in bfloat16, which most CPUs only emulate.
"""

from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.9
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_ITERATIONS = 4


class Muon(torch.optim.AdamW):
    """It takes the parameter groups that are marked `orthogonal` away from AdamW."""

    def step(self, closure: Any = None) -> Any:
        loss = closure() if closure else None
        with torch.no_grad():
            for group in filter(lambda group: group.get("orthogonal"), self.param_groups):
                for matrix in filter(lambda matrix: matrix.grad is not None, group["params"]):
                    self._update(matrix, group["lr"], group["weight_decay"])
        super().step()
        return loss

    def _update(self, matrix: Any, rate: float, decay: float) -> None:
        state = self.state[matrix]
        if not state:
            state |= {"step": torch.zeros(()), "momentum": torch.zeros_like(matrix)}
        state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM)
        direction = _orthogonal(matrix.grad.lerp(state["momentum"], _MOMENTUM))
        # This scale gives the step about the size of AdamW's.
        matrix.mul_(1 - rate * decay).sub_(direction, alpha=0.2 * rate * max(matrix.shape) ** 0.5)
        matrix.grad = None


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.ndim > 2:
        return torch.stack([_orthogonal(each) for each in matrix])
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    a, b, c = _NEWTON_SCHULZ
    x = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ITERATIONS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
