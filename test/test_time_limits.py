"""A test that hangs fails, wherever it hangs."""

import subprocess
import sys

import pytest

from test.support.checkout import ROOT
from test.support.processes import Process, run_to_end

HANGING = """
import ctypes, signal, threading, pytest

@pytest.fixture
def stuck():
    yield
    threading.Event().wait()

def test_in_its_body_its_clean_up_and_its_fixture(stuck):
    try:
        threading.Event().wait()
    finally:
        threading.Event().wait()

def test_in_native_code():
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    ctypes.PyDLL(None).sleep(1000)
"""


def test_hanging_tests_end(tmp_path, monkeypatch):
    (tmp_path / "test_hanging.py").write_text(HANGING)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    plugins = ["-p", "pytest_timeout", "-p", "test.time_limits"]
    options = ["--timeout=1", "--tb=no", "-v", f"--confcutdir={tmp_path}", f"--rootdir={tmp_path}"]
    result = run_to_end([sys.executable, "-m", "pytest", *plugins, *options, tmp_path], cwd=ROOT)
    assert result.returncode == 1
    assert "its_fixture FAILED" in result.stdout
    assert "its_fixture ERROR" in result.stdout
    assert "in test_in_native_code" in result.stderr


def test_a_process_that_does_not_end_is_killed():
    process = Process(["sleep", "1000"])
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.01)
    assert process.returncode == -9
