"""Starting ROS, spinning nodes, and ending cleanly."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

import rclpy
from rclpy.exceptions import NameValidationException
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from sign_translation.errors import InputError

try:  # It takes a quarter of the CPU for each message.
    from rclpy.experimental import EventsExecutor as Executor
except ImportError:  # Humble
    from rclpy.executors import SingleThreadedExecutor as Executor


def keep_on_loopback() -> None:
    """Keep this process and its children off the network, and out of a real robot's domain."""
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ["ROS_DOMAIN_ID"] = str(50 + os.getpid() % 50)
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
    for name in ("FASTRTPS_DEFAULT_PROFILES_FILE", "ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
        os.environ.pop(name, None)


@contextmanager
def ros(arguments: Sequence[str] | None = ()) -> Iterator[None]:
    """`arguments` None takes the command line's. Ctrl-C stays a `KeyboardInterrupt`."""
    try:
        rclpy.init(
            args=None if arguments is None else list(arguments),
            signal_handler_options=SignalHandlerOptions.NO,
        )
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

    executors = [Executor() for _ in nodes]
    for executor, node in zip(executors, nodes, strict=True):
        executor.add_node(node)

    def serve(executor: Any) -> None:
        while not stop.is_set():
            executor.spin_once(timeout_sec=0.25)

    with ThreadPoolExecutor(len(nodes) + 1) as pool:
        try:
            jobs: list[Any] = [pool.submit(serve, executor) for executor in executors]
            jobs += [pool.submit(until, stop)] if until else []
            for job in wait(jobs, return_when=FIRST_COMPLETED).done:
                job.result()
        except KeyboardInterrupt:
            # Both the terminal and launch send one, and the second must not break the clean-up.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        finally:
            stop.set()
    for executor, node in zip(executors, nodes, strict=True):
        executor.remove_node(node)
        executor.shutdown()
        node.destroy_node()


def run_node(make: Callable[[], Any]) -> None:
    """The `main` of a node's executable."""
    with ros(arguments=None):
        node = make()
        node.start()
        spin([node])
