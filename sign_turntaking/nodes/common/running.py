"""Starting ROS, spinning nodes, and ending cleanly."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

import rclpy
from rclpy.exceptions import NameValidationException
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from sign_translation.common.errors import InputError
from sign_turntaking.core.stop_signals import STOP_SIGNALS
from sign_turntaking.formats.parameter_files import read_sections
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.declaring import parameter_files

try:  # It takes a quarter of the CPU for each message.
    from rclpy.experimental import EventsExecutor as Executor
except ImportError:  # Humble
    from rclpy.executors import SingleThreadedExecutor as Executor

_WAKE_S = 0.25
_LAST_MESSAGES_S = 0.5


@contextmanager
def ros(arguments: Sequence[str] = ()) -> Iterator[None]:
    """Ctrl-C stays a `KeyboardInterrupt`."""
    try:
        rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise InputError(f"ROS arguments: {str(error).split(', at ')[0]}") from None
    try:
        yield
    except KeyboardInterrupt:
        pass
    except NameValidationException as error:
        raise InputError(" ".join(str(error).replace("^", "").split())) from None
    finally:
        rclpy.try_shutdown()


def spin(nodes: Sequence[Node], until: Callable[[threading.Event], object] | None = None) -> None:
    """Give each node a thread, so that none holds up another, until Ctrl-C or `until` returns.

    `until` is handed an event that is set when it should give up.
    """
    stop = threading.Event()
    executors = {Executor(): node for node in nodes}
    for executor, node in executors.items():
        executor.add_node(node)

    def serve(executor: Any, node: Node) -> None:
        while not stop.is_set():
            executor.spin_once(timeout_sec=_WAKE_S)
        if isinstance(node, StageNode) and node.wind_down():
            deadline = time.monotonic() + _LAST_MESSAGES_S
            while time.monotonic() < deadline:
                executor.spin_once(timeout_sec=0.05)

    with ThreadPoolExecutor(len(nodes) + 1) as pool:
        try:
            jobs: list[Any] = [pool.submit(serve, *pair) for pair in executors.items()]
            jobs += [pool.submit(until, stop)] if until else []
            # Python handles signals in this thread alone, and one that the system gives to
            # another thread does not wake this one. So it must never sleep for long.
            while not (done := wait(jobs, _WAKE_S, FIRST_COMPLETED).done):
                pass
            for job in done:
                job.result()
        except KeyboardInterrupt:
            pass
        finally:
            # Both the terminal and launch send one, and the second must not break the clean-up.
            for number in STOP_SIGNALS:
                signal.signal(number, signal.SIG_IGN)
            stop.set()
    for executor, node in executors.items():
        executor.remove_node(node)
        executor.shutdown()
        node.destroy_node()


def run_node(make: Callable[..., Any]) -> None:
    """The `main` of a node's executable."""
    for file in parameter_files(sys.argv):
        read_sections(file)  # ROS would refuse the same faults, but suggest nothing
    with ros(sys.argv):
        node = make(arguments=sys.argv)
        node.start()
        spin([node])
