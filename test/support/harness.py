"""The installed nodes in processes of their own, and a camera and listener to put beside them."""

import os
import signal
import struct
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import serialize_message
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from sign_turntaking.core.events import Decision, Floor, Prediction, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.formats.decoding import decode
from sign_turntaking.nodes.camera.images import image_message
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.running import Executor
from sign_turntaking.perception.tracking import regions
from test.support.processes import Process

NODES = ("pose", "turn", "translation")
_PATIENCE_S = 90.0  # only a failing test waits so long
_START_S = 150.0  # loading the networks takes seconds of CPU, of which a busy machine gives little


def executable(name: str) -> Path:
    """In the install space that holds the built messages."""
    messages = find_spec("sign_turntaking.msg")
    assert messages and messages.origin
    paths = (folder / "lib/sign_turntaking" / name for folder in Path(messages.origin).parents)
    return next(path for path in paths if path.exists())


def start_node(
    name: str, namespace: str, parameters: Sequence[str] = (), params_file: Path | None = None
) -> Process:
    options = [part for parameter in parameters for part in ("-p", parameter)]
    options += ["--params-file", str(params_file)] if params_file else []
    command = [str(executable(f"{name}_node")), "--ros-args", "-r", f"__ns:={namespace}", *options]
    return Process(command, stdout=sys.__stderr__, env=dict(os.environ))


@contextmanager
def running_nodes(
    namespace: str,
    parameters: Sequence[str] = (),
    names: Sequence[str] = NODES,
    params_file: Path | None = None,
) -> Iterator[dict[str, Process]]:
    """On leaving they get a Ctrl-C, and are waited for."""
    processes = {name: start_node(name, namespace, parameters, params_file) for name in names}
    try:
        yield processes
    finally:
        with ExitStack() as waiting:
            for process in processes.values():
                process.send_signal(signal.SIGINT)
                waiting.callback(process.wait)


class Probe(Node):
    """A camera, and a record of what the nodes say. It works only within `wait` and `film`."""

    def __init__(
        self,
        namespace: str,
        *,
        image_topic: str = "/camera/image_raw",
        reliable: bool = True,
        kinds: Sequence[type] = (Frame, Prediction, Decision, Floor, Translation),
    ) -> None:
        super().__init__("probe", namespace=namespace)
        self.events: dict[type, list[Any]] = defaultdict(list)
        self.latencies_s: dict[type, list[float]] = defaultdict(list)  # from the image's stamp
        self.diagnostics: dict[str, Any] = {}
        self.stamp = 0.0
        policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        self.camera = self.create_publisher(
            Image, image_topic, QoSProfile(depth=2, reliability=policy)
        )
        for kind in kinds:
            topics.subscription(self, kind, partial(self._on_message, kind))
        self.create_subscription(DiagnosticArray, "/diagnostics", self._diagnose, 10)
        self._callers: dict[str, Any] = {}
        self._clock_s = 0
        self._clock_output = self.create_publisher(Clock, "/clock", 1)
        self._spinner = Executor()
        self._spinner.add_node(self)

    def destroy_node(self) -> None:
        self._spinner.remove_node(self)
        self._spinner.shutdown()
        super().destroy_node()

    def wait(self, until: Callable[[], object], timeout_s: float = _PATIENCE_S) -> bool:
        deadline = time.monotonic() + timeout_s
        while not until():
            if (left := deadline - time.monotonic()) <= 0:
                return False
            self._spinner.spin_once(timeout_sec=min(left, 0.1))
        return True

    def pause(self, seconds: float) -> None:
        self.wait(lambda: False, seconds)

    def repeat(self, action: Callable[[], object], *, until: Callable[[], object]) -> None:
        """For what DDS may lose while it is matching, and what diagnostics show only briefly."""
        deadline = time.monotonic() + _PATIENCE_S
        while time.monotonic() < deadline:
            action()
            if self.wait(until, 0.2):
                return
        raise TimeoutError("it did not happen, however often it was prompted")

    def call(self, service: Any, name: str, **fields: Any) -> Any:
        if name not in self._callers:  # DDS may lose the answer to a client that is brand new
            self._callers[name] = self.create_client(service, name)
        client = self._callers[name]
        if not self.wait(client.service_is_ready):
            raise TimeoutError(f"nobody offers {name}")
        answer = client.call_async(service.Request(**fields))
        if not self.wait(answer.done):
            raise TimeoutError(f"{name} gave no answer")
        return answer.result()

    def advance_clock(self) -> None:
        """A second passes for the nodes that run on simulated time."""
        self._clock_s += 1
        self._clock_output.publish(Clock(clock=Time(sec=self._clock_s)))

    def received(self, name: str) -> int:
        """How many frames that node has got since it became active, by its latest report."""
        values = self.diagnostics[name].values
        return next(int(each.value) for each in values if each.key == "received")

    def wait_for_nodes(self, names: Sequence[str] = NODES) -> None:
        def ready() -> bool:
            reported = [self.diagnostics.get(name) for name in names]
            is_subscribed = "pose" not in names or self.camera.get_subscription_count()
            return bool(is_subscribed) and all(
                status and status.message != "not active" for status in reported
            )

        self.diagnostics.clear()
        if not self.wait(ready, _START_S):
            raise TimeoutError(
                f"the nodes did not start; those that report: {list(self.diagnostics)}"
            )

    def film(self, images: Iterable[bytearray], *, in_step: bool = False) -> int:
        """Publish `serialised` images at 30 fps, and return how many.

        With `in_step`, each waits for the last one's keypoints, so that no frame is dropped however
        slow the machine is, and the stamps go on from the last call's.
        """
        count, start = 0, time.time()
        for count, image in enumerate(images, start=1):
            if not in_step:
                self.pause(start + count / RATE_HZ - time.time())
            self.send(image, self.stamp + 1 / RATE_HZ if in_step and self.stamp else time.time())
            if in_step and not self.wait(partial(self._has_seen, Frame, 1e-4)):
                raise TimeoutError("an image got no keypoints")
        return count

    def send(self, image: bytearray, stamp: float) -> None:
        self.stamp = stamp
        struct.pack_into("<iI", image, 4, *divmod(round(stamp * 1e9), 10**9))
        self.camera.publish(bytes(image))

    def catch_up(self) -> None:
        """Wait until the turn node has answered the last image."""
        if not self.wait(partial(self._has_seen, Prediction, 1.5 / RATE_HZ)):
            raise TimeoutError("an image got no prediction")

    def _has_seen(self, kind: type, slack_s: float) -> bool:
        return bool(self.events[kind]) and self.events[kind][-1].t > self.stamp - slack_s

    def _on_message(self, kind: type, message: Any) -> None:
        event = decode(kind, message)
        self.events[kind].append(event)
        self.latencies_s[kind].append(time.time() - event.t)

    def _diagnose(self, message: Any) -> None:
        for status in message.status:
            namespace, _, name = status.name.rpartition("/")
            if namespace == self.get_namespace():
                self.diagnostics[name] = status


def serialised(image: regions.Image) -> bytearray:
    """Ready but for its stamp, so that the camera takes little from the nodes' two cores."""
    return bytearray(serialize_message(image_message(image, Header())))
