"""An `Outlet` in a child process that is bound to loopback.

Fast DDS gives all of a process's nodes the same transports, so a node that must reach other hosts
cannot itself publish to this machine alone.
"""

import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

import rclpy
from rclpy.node import Node
from rclpy.serialization import serialize_message
from rclpy.signals import SignalHandlerOptions

from sign_translation.common.errors import InputError
from sign_turntaking.nodes.loopback import bind_to_loopback, is_bound_to_loopback
from sign_turntaking.nodes.outlet import Outlet


class Relay:
    """An `Outlet` in a child process that is bound to loopback.

    Fast DDS gives all of a process's nodes the same transports, so a node that must reach other
    hosts cannot itself publish to this machine alone. A call returns when the child has made it, so
    messages keep their order and never queue.
    """

    def __init__(self, node: Node) -> None:
        self._resolve = node.resolve_topic_name  # the child does not know the node's remappings
        self._connection, theirs = Pipe()
        names = [f"{node.get_name()}_pictures", node.get_namespace()]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__, str(theirs.fileno()), *names],
                cwd=Path(__file__).parents[2],  # so that -m finds this very package
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # it ends with its connection, and not on Ctrl-C
            )
        if not self._connection.recv():
            self.close()
            raise InputError(
                "Fast DDS did not bind to loopback, so pictures cannot be kept on this machine; "
                "set share_pictures to true if the network may see them"
            )

    def publish(self, topic: str, message: Any) -> None:
        self._call("publish", topic, serialize_message(message))

    def __getattr__(self, method: str) -> Callable[..., Any]:
        """Any other method of `Outlet` is called in the child."""
        return partial(self._call, method)

    def close(self) -> None:
        self._connection.close()
        self._process.wait()

    def _call(self, method: str, topic: str = "", *others: object) -> Any:
        arguments = (self._resolve(topic), *others) if topic else ()
        try:
            self._connection.send((method, arguments))
            return self._connection.recv()
        except (EOFError, OSError):  # a crash, which launch mends by starting the node again
            raise RuntimeError("the process that publishes the pictures has died") from None


def _serve(connection: Connection, name: str, namespace: str) -> None:
    # A service manager signals the whole group, and the parent may have pictures in hand.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    bind_to_loopback()
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node = Node(name, namespace=namespace, start_parameter_services=False)
    outlet = Outlet(node)
    with suppress(EOFError, ConnectionError):  # the parent has ended
        connection.send(is_bound_to_loopback())
        while True:
            method, arguments = connection.recv()
            connection.send(getattr(outlet, method)(*arguments))
    node.destroy_node()
    rclpy.shutdown()


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])), *sys.argv[2:])
