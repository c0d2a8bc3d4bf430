import gc
import logging
import os
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path

import cv2
import pytest
import torch
from threadpoolctl import threadpool_limits

from sign_turntaking.parameters import TrackerSettings
from test.support.needs import skip_without

pytest_plugins = ["test.time_limits"]

# Tests that use one of these fixtures run in one worker, which then sets it up only once. So do
# the other tests of each file.
# The nodes' tests must also not run side by side, since /camera and /clock have no namespace.
_SHARED_FIXTURES = ("namespace", "tracked")


def pytest_configure():
    torch.set_num_threads(1)  # its threads spin for minutes when another process has a core
    threadpool_limits(1, "blas")  # as do those of NumPy
    logging.setLoggerClass(logging.Logger)  # those of ROS's `launch` would never reach caplog
    cv2.setNumThreads(1)
    os.environ["OMP_NUM_THREADS"] = "1"


@pytest.hookimpl(tryfirst=True)  # before xdist reads the marks
def pytest_collection_modifyitems(items):
    for item in items:
        shared = (name for name in _SHARED_FIXTURES if name in item.fixturenames)
        item.add_marker(pytest.mark.xdist_group(next(shared, item.module.__name__)))
    items.sort(key=lambda item: "namespace" not in item.fixturenames)  # the longest group first


def pytest_collection_finish():
    gc.freeze()  # or each full collection would go through all that the libraries have made


@pytest.fixture(scope="session", autouse=True)
def _networks_compiled_once():
    """Compiling takes seconds, and a network keeps nothing from one picture to the next."""
    from sign_turntaking.perception.tracking import networks

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(networks, "Network", cache(networks.Network))
        yield


@pytest.fixture(scope="session", autouse=True)
def _bundled_models_loaded_once():
    """Each pipeline and lesson gets a new reader, around the same weights.

    A test that calls `load_reader` itself gets weights of its own, which it may change.
    """
    from sign_translation import kinds
    from sign_turntaking.core.bundled import MODELS
    from sign_turntaking.teaching import example_checks

    load, load_once = kinds.load_reader, cache(kinds.load_reader)

    def load_reader(folder, *, device="cpu"):
        if folder.parent != MODELS:
            return load(folder, device=device)
        first = load_once(folder, device=device)
        return type(first)(first.card, first.network)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kinds, "load_reader", load_reader)
        patch.setattr(example_checks, "load_reader", load_reader)
        yield


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """The signs that whoever runs the tests has taught must not be read, or changed."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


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
def tracked(clip):
    """The keypoints of one of the Intel videos, with two seconds on its last picture."""
    from test.support import footage

    return cache(lambda word: tuple(footage.track(footage.then_held(clip(word), 2.0))))


@pytest.fixture(scope="session")
def phoenix(sign_data, tmp_path_factory):
    """The workers share the cache, so that the videos are tracked once."""
    from test.support.phoenix import write_config

    own = tmp_path_factory.getbasetemp()
    shared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "phoenix_cache"
    shared.mkdir(exist_ok=True)
    folder = tmp_path_factory.mktemp("phoenix")
    (folder / "cache").symlink_to(shared)
    return write_config(sign_data, folder)


@pytest.fixture
def jobs_in_process(monkeypatch):
    """Once called, a sweep starts no process for its jobs, which takes seconds."""
    from training import sweep

    def submit(experiment, runs):
        sweep._work(runs)
        return []

    return lambda: monkeypatch.setattr(sweep, "_submit", submit)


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
def short_demo(demo_frames, tmp_path_factory):
    """A bag of their first two turns."""
    from sign_turntaking.recordings.bag_writer import BagWriter

    folder = tmp_path_factory.mktemp("short_demo") / "bag"
    with closing(BagWriter(folder, {})) as bag:
        for frame in demo_frames[:290]:
            bag.write(frame)
    return folder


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
