"""Every picture that we publish goes through here, and by default stays on the machine."""

import signal
import subprocess
import sys
import time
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
from sign_turntaking.nodes.common.dds import (
    await_receipts,
    bind_to_loopback,
    is_bound_to_loopback,
    subscribers,
    uses_discovery_server,
    uses_fast_dds,
)

_DISCOVERY_S = 5.0


class Outlet:
    """A node's publishers by their topic, behind calls that another process can make too."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publishers: dict[str, Any] = {}

    def advertise(self, topic: str, kind: Any, depth: int) -> None:
        self._publishers[topic] = self._node.create_publisher(kind, topic, depth)

    def publish(self, topic: str, message: Any) -> None:
        self._publishers[topic].publish(message)

    def subscribers(self, topic: str) -> set[str]:
        """The full names of the subscribing nodes that the pictures can reach."""
        return subscribers(self._node, topic)

    def has_subscribers(self, topic: str) -> bool:
        return bool(self._publishers[topic].get_subscription_count())

    def await_subscriber(self) -> None:
        """To any topic, for as long as DDS may take to find one that is there already."""
        deadline = time.monotonic() + _DISCOVERY_S
        while not any(map(self.has_subscribers, self._publishers)) and time.monotonic() < deadline:
            time.sleep(0.05)

    def await_receipts(self) -> None:
        for publisher in self._publishers.values():
            await_receipts(publisher)

    def close(self) -> None:
        while self._publishers:
            self._node.destroy_publisher(self._publishers.popitem()[1])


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
                cwd=Path(__file__).parents[3],  # so that -m finds this very package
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

    def _call(self, method: str, topic: str = "", *others: object, **named: object) -> Any:
        arguments = (self._resolve(topic), *others) if topic else ()
        try:
            self._connection.send((method, arguments, named))
            return self._connection.recv()
        except (EOFError, OSError):  # a crash, which launch mends by starting the node again
            raise RuntimeError("the process that publishes the pictures has died") from None


PicturePublishers = Outlet | Relay


def picture_outlet(node: Node, *, share: bool) -> PicturePublishers:
    """Raises `InputError` if the pictures may not be shared and cannot be kept on the machine."""
    if share or is_bound_to_loopback():
        return Outlet(node)
    if not uses_fast_dds():
        raise InputError(
            f"{rclpy.get_rmw_implementation_identifier()} would offer pictures of people to "
            "other machines; use rmw_fastrtps_cpp, or set share_pictures to true to allow that"
        )
    if uses_discovery_server():  # its clients would never find a publisher on loopback
        raise InputError(
            "a discovery server would offer pictures of people to other machines; "
            "set share_pictures to true to allow that"
        )
    return Relay(node)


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
            method, arguments, named = connection.recv()
            connection.send(getattr(outlet, method)(*arguments, **named))
    node.destroy_node()
    rclpy.shutdown()


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])), *sys.argv[2:])
