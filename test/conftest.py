import logging
import os
from functools import cache, lru_cache
from pathlib import Path

import cv2
import pytest
import torch

from sign_turntaking.parameters import TrackerSettings
from test.support.needs import skip_without

pytest_plugins = ["test.time_limits"]

# Tests that use one of these fixtures run in one worker, which then sets it up only once.
# The nodes' tests must also not run side by side, since /camera and /clock have no namespace.
_SHARED_FIXTURES = ("namespace", "phoenix", "corpus")


def pytest_configure():
    torch.set_num_threads(1)  # its threads spin for minutes when another process has a core
    logging.setLoggerClass(logging.Logger)  # those of ROS's `launch` would never reach caplog
    cv2.setNumThreads(1)
    os.environ["OMP_NUM_THREADS"] = "1"


@pytest.hookimpl(tryfirst=True)  # before xdist reads the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if shared := [name for name in _SHARED_FIXTURES if name in item.fixturenames]:
            item.add_marker(pytest.mark.xdist_group(shared[0]))


@pytest.fixture(scope="session", autouse=True)
def _networks_compiled_once():
    """Compiling takes seconds, and a network keeps nothing from one picture to the next."""
    from sign_turntaking.perception.tracking import networks

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(networks, "Network", cache(networks.Network))
        yield


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """The signs that whoever runs the tests has taught must not be read, or changed."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def sign_data():
    skip_without("data")
    return Path(os.environ["SIGN_DATA"])


@pytest.fixture(scope="session")
def chromium():
    skip_without("browser")


@pytest.fixture(scope="session")
def clip(sign_data):
    """One of the Intel videos, by its word."""
    from test.support.footage import read_clip

    @lru_cache(maxsize=4)  # each takes about 70 MB
    def decoded(word):
        video = read_clip(sign_data / "intel/signs" / f"{word}.mkv")
        for _, image in video:
            image.flags.writeable = False
        return video

    return lambda word: list(decoded(word))


@pytest.fixture(scope="session")
def phoenix(sign_data, tmp_path_factory):
    from test.support.phoenix import write_config

    return write_config(sign_data, tmp_path_factory.mktemp("phoenix"))


@pytest.fixture
def tracker():
    from sign_turntaking.perception.tracking.tracker import Tracker

    return Tracker(TrackerSettings(face=True))


@pytest.fixture(scope="session")
def demo_frames():
    """Real keypoints that need no SIGN_DATA."""
    from sign_turntaking.core.bundled import DEMO_BAG
    from sign_turntaking.recordings.sources import open_recording

    return list(open_recording([str(DEMO_BAG)]))


@pytest.fixture(scope="session")
def demo_events(demo_frames):
    """What the pipeline makes of them, with its default settings."""
    from test.support.footage import converse

    return tuple(converse(demo_frames))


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
