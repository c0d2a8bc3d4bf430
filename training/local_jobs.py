"""What a sweep's jobs need when they run on this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

_STDERR = 2


def share_of_gpus(job: int, devices: int) -> str:
    """That job's CUDA_VISIBLE_DEVICES. Jobs share a GPU only when there are too few."""
    count = torch.cuda.device_count()
    allowed = os.environ.get("CUDA_VISIBLE_DEVICES")
    names = allowed.split(",") if allowed else [str(index) for index in range(count)]
    return ",".join(names[(job * devices + index) % count] for index in range(min(devices, count)))


@contextmanager
def quiet_controllers(log: Path) -> Iterator[None]:
    """submitit's controllers inherit our stderr, to which each prints a traceback on Ctrl-C."""
    log.parent.mkdir(parents=True, exist_ok=True)
    own = os.dup(_STDERR)
    try:
        with log.open("ab") as file:
            os.dup2(file.fileno(), _STDERR)
        yield
    finally:
        os.dup2(own, _STDERR)
        os.close(own)
