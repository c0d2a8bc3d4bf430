import os
import signal
import subprocess
import sys
import time

import pytest
import torch

from test.support.checkout import ROOT
from test.support.processes import Process
from training.local_jobs import share_of_gpus


@pytest.mark.parametrize(
    ("allowed", "count", "devices", "shares"),
    [
        ("", 2, 1, ["0", "1", "0"]),
        ("4,5,6,7", 4, 2, ["4,5", "6,7", "4,5"]),
        ("", 0, 2, ["", "", ""]),
    ],
)
def test_each_job_gets_its_own_gpus_while_they_last(monkeypatch, allowed, count, devices, shares):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", allowed)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
    assert [share_of_gpus(job, devices) for job in range(3)] == shares


def test_ctrl_c_ends_a_sweep_without_a_traceback(sign_data, tmp_path):
    config = ROOT / "training/configs/dgs_letters.yaml"
    command = [sys.executable, "-m", "training", "sweep", config, f"out={tmp_path}"]
    with Process(command, cwd=ROOT, stderr=subprocess.PIPE, start_new_session=True) as run:
        while run.poll() is None and not list(tmp_path.glob("logs/*_log.err")):
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGINT)
        assert run.stderr.read().strip() == b""
    assert run.returncode == 130
