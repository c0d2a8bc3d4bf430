import os
from pathlib import Path

import cv2
import pytest
import torch

from sign_turntaking.parameters import TrackerSettings


def pytest_configure():
    torch.set_num_threads(1)  # its threads spin for minutes when another process has a core
    cv2.setNumThreads(1)
    os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """The signs that whoever runs the tests has taught must not be read, or changed."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def sign_data():
    if not os.environ.get("SIGN_DATA"):
        pytest.skip("SIGN_DATA does not name the folder of real recordings")
    return Path(os.environ["SIGN_DATA"])


@pytest.fixture(scope="session")
def clip(sign_data):
    """One of the Intel videos, by its word."""
    from test.support.footage import read_clip

    return lambda word: read_clip(sign_data / "intel/signs" / f"{word}.mkv")


@pytest.fixture(scope="session")
def phoenix(sign_data, tmp_path_factory):
    from test.support.phoenix import write_config

    return write_config(sign_data, tmp_path_factory.mktemp("phoenix"))


@pytest.fixture(scope="session")
def _tracker():
    from sign_turntaking.perception.tracking.tracker import Tracker

    return Tracker(TrackerSettings(face=True))


@pytest.fixture
def tracker(_tracker):
    _tracker.reset()
    return _tracker


@pytest.fixture(scope="session")
def demo_frames():
    """Real keypoints that need no SIGN_DATA."""
    from sign_turntaking.core.bundled import DEMO_BAG
    from sign_turntaking.recordings.sources import open_recording

    return list(open_recording([str(DEMO_BAG)]))


@pytest.fixture
def command(monkeypatch, capsys):
    """Run a command line in this process, and give its status, output and errors."""

    def run(program, *arguments):
        from sign_turntaking.cli import app
        from sign_turntaking.cli.shell import run_app
        from training.__main__ import app as training_app

        monkeypatch.setattr("sys.argv", [program, *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            run_app(training_app if program == "training" else app)
        return ending.value.code, *capsys.readouterr()

    return run
