"""A full disk and a stop signal leave what was written readable, and earlier results whole."""

import json
import os
import signal
from dataclasses import replace

import numpy as np
import pytest

from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.core.keypoints import Signer
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import ElanFile
from sign_turntaking.recordings.sources import open_recording
from test.support.disk import full_at


def readable_frames(folder):
    for line in (folder / "events.jsonl").read_text().splitlines():
        assert json.loads(line)["type"]
    assert ElanFile.read(folder / "annotations.eaf").tiers["turn_A"].spans
    assert json.loads((folder / "summary.json").read_text())["frames"]
    return len(list(open_recording([str(folder / "bag")])))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stop_signal_during_run(command, tmp_path, monkeypatch, number):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    push = Pipeline.push

    def interrupted(pipeline, *items):
        if items[-1].t > 4:
            os.kill(os.getpid(), number)
        return push(pipeline, *items)

    monkeypatch.setattr(Pipeline, "push", interrupted)
    assert command("sign-turntaking", "run", DEMO_BAG, "--out", tmp_path)[0] == 0
    assert readable_frames(tmp_path) == pytest.approx(120, abs=35)


def test_a_full_disk_during_run(command, tmp_path, demo_frames):
    writer = BagWriter(tmp_path / "long", {})
    far = demo_frames[40].signers[0].points * np.float32([0.05, 0.05, 0.05, 1])
    crowd = tuple(Signer(1 + index, far, (640, 480)) for index in range(20))  # to fill it sooner
    for frame in demo_frames:
        writer.write(replace(frame, signers=frame.signers + crowd))
    writer.close()
    with full_at(2_500_000):
        status, _, error = command(
            "sign-turntaking", "run", tmp_path / "long", "--out", tmp_path / "out"
        )
    assert (status, error.count("\n"), str(tmp_path / "out") in error) == (2, 1, True)
    assert readable_frames(tmp_path / "out") > 60
