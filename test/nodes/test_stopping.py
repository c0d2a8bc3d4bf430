"""A stop signal ends a program, whichever thread gets it and whatever Python is doing."""

import sys

import pytest

from test.support.processes import run_to_end

PROGRAM = """
import signal, threading, time
from rclpy.node import Node
from sign_turntaking.cli.shell import run_app
from sign_turntaking.nodes.common.running import ros, spin

class Litter:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

def signal_this_thread(stop):
    time.sleep(0.3)  # until the main thread sleeps
    signal.pthread_kill(threading.get_ident(), signal.SIGTERM)
    stop.wait()

def in_another_thread():
    with ros():
        spin([Node("stopping")], until=signal_this_thread)

def in_a_finaliser():
    with ros():
        node = Node("stopping")
        Litter()
        spin([node])
"""


@pytest.mark.parametrize("where", ["in_another_thread", "in_a_finaliser"])
def test_a_stop_signal_is_never_lost(where):
    result = run_to_end([sys.executable, "-c", f"{PROGRAM}\nrun_app({where})"], timeout=30)
    assert (result.returncode, result.stderr) == (0, "")
