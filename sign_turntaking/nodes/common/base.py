"""What the nodes share: the lifecycle, parameters, a watchdog and diagnostics."""

import ctypes
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack
from typing import Any, ClassVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import SetParametersResult
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn

from sign_translation.common.errors import InputError
from sign_turntaking.core.bundled import terms
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.stamps import StampFilter
from sign_turntaking.formats.decoding import decode
from sign_turntaking.formats.messages import seconds
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.declaring import declare
from sign_turntaking.nodes.common.health import Health
from sign_turntaking.nodes.common.topics import steady_timer
from sign_turntaking.parameters import NODE_SETTINGS

_WATCH_S = 0.2


def _return_free_memory() -> None:
    """Loading leaves much behind, which glibc would keep."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _transition(step: Callable[[Any], None]) -> Callable[[Any, Any], TransitionCallbackReturn]:
    """rclpy would drop an exception from a transition without a word."""

    def attempt(node: "StageNode", state: Any) -> TransitionCallbackReturn:
        try:
            step(node)
        except Exception as error:
            node.while_active.close()
            node._failure = error
            if not node._starting:
                node.get_logger().error(str(error) or repr(error))
            return TransitionCallbackReturn.FAILURE
        node._failure = None
        return TransitionCallbackReturn.SUCCESS

    return attempt


class StageNode(LifecycleNode):
    """Configuring loads the stage. Only an active node has subscriptions, so none else works."""

    default_name: ClassVar[str]  # which also says what settings it has
    changeable: ClassVar[Collection[str]] = ()  # the parameters that can be set while it runs
    reads_frames: ClassVar[bool] = True
    outputs: tuple[type, ...] = ()

    def __init__(self, *, arguments: Sequence[str] = (), **options: Any) -> None:
        name = self.default_name
        super().__init__(name, automatically_declare_parameters_from_overrides=True, **options)
        self.settings: Any = declare(self, NODE_SETTINGS[name], arguments, self.changeable)
        self.stage: Any = None
        self.stamps: StampFilter[Any] = StampFilter()  # of its main input, or else the stage's own
        self.health = Health()
        self.encoder = topics.new_encoder()
        self.while_active = ExitStack()
        self._outputs: dict[type, Any] = {}
        self._failure: Exception | None = None
        self._starting = self.is_active = self._stalled = self._was_silent = False
        self._received_at: float | None = None
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        steady_timer(self, 1.0, self._report)
        self.add_on_set_parameters_callback(self._on_parameters)

    def load(self) -> Any:
        """Make the stage, if it has one."""

    def listen(self) -> None:
        """Subscribe, leaving in `while_active` how to undo it."""
        raise NotImplementedError

    def reconfigure(self, settings: Any, changed: Collection[str]) -> None:
        """Take up settings in which `changeable` ones have changed, or raise `InputError`."""

    def is_fed(self) -> bool:
        """Whether the latest input counts for the watchdog."""
        return True

    def on_stall(self) -> None:
        """The input has stopped."""

    def wind_down(self) -> bool:
        """The program is ending. Says whether the node has last messages to send."""
        self.while_active.close()
        return False

    def explain_silence(self) -> str:
        return "no keypoints arrive; see the pose node"

    def warnings(self) -> Iterable[str]:
        return ["cannot keep up with its input"] if self.health.busy_share > 0.95 else []

    def start(self) -> None:
        """Configure and activate, unless `autostart` is off."""
        if self.settings.autostart:
            for transition in (self.trigger_configure, self.trigger_activate):
                self._failure, self._starting = None, True
                transition()
                self._starting = False
                if self._failure:
                    raise self._failure

    def log_terms(self) -> None:
        for line in terms(self.settings):
            self.get_logger().info(line)

    def emit(self, events: Iterable[object]) -> None:
        for event in events:
            self._outputs[type(event)].publish(self.encoder.encode(event))

    def subscribe(self, kind: type, handle: Callable[[Any], None]) -> None:
        def work(message: Any) -> None:
            handle(decode(kind, message))

        callback = self.main_input(work) if kind is Frame else self.guarded(work)
        subscription = topics.subscription(self, kind, callback)
        self.while_active.callback(self.destroy_subscription, subscription)

    def every(self, period_s: float, callback: Callable[[], None]) -> None:
        self.while_active.callback(self.destroy_timer, steady_timer(self, period_s, callback))

    def serve(self, kind: Any, name: str, callback: Callable[[Any, Any], Any]) -> None:
        self.while_active.callback(self.destroy_service, self.create_service(kind, name, callback))

    def guarded(self, work: Callable[[Any], None]) -> Callable[[Any], None]:
        """A callback that skips a bad message, and says why."""

        def callback(message: Any) -> None:
            try:
                work(message)
            except InputError as error:
                self.health.skip(str(error))
                self.get_logger().warning(f"skipped a message: {error}", throttle_duration_sec=10)

        return callback

    def main_input(self, work: Callable[[Any], None]) -> Callable[[Any], None]:
        """A guarded callback for the stamped input that the watchdog waits for."""

        def timed(message: Any) -> None:
            self.encoder.count_from(message.header)
            dropped = self.stamps.dropped
            with self.health.working(seconds(message.header.stamp)):
                work(message)
            if self.is_fed():
                self._received_at, self._stalled = self._now(), False
            if self.stamps.dropped > dropped:
                raise InputError("its stamp is zero, repeated or out of order")

        return self.guarded(timed)

    @_transition
    def on_configure(self) -> None:
        self.stage = self.load()
        _return_free_memory()
        self._outputs = self._outputs or {
            kind: topics.publisher(self, kind) for kind in self.outputs
        }

    @_transition
    def on_activate(self) -> None:
        self.health, self._received_at, self._stalled = Health(), None, False
        self.listen()
        self.every(_WATCH_S, self._watch)
        self.is_active = True
        self.while_active.callback(setattr, self, "is_active", False)
        self.get_logger().info("active")

    @_transition
    def on_deactivate(self) -> None:
        self.while_active.close()
        self.on_stall()

    def on_cleanup(self, state: Any) -> TransitionCallbackReturn:
        self.stage = None
        return TransitionCallbackReturn.SUCCESS

    def on_shutdown(self, state: Any) -> TransitionCallbackReturn:
        self.while_active.close()
        return self.on_cleanup(state)

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        changes = {each.name: each.value for each in parameters if each.name in self.changeable}
        try:
            if changes:
                values = self.settings.model_dump() | changes
                self.reconfigure(self.settings.parse(values, "parameters"), changes)
        except (InputError, OSError) as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _now(self) -> float:
        return self.get_clock().now().nanoseconds * 1e-9

    def _watch(self) -> None:
        if self._received_at is None or self._stalled:
            return
        silent = self._now() - self._received_at > self.settings.input_timeout_s
        # Asking twice lets input through that queued up while this process was not running.
        if silent and self._was_silent:
            self._stalled = True
            self.get_logger().warning(self.explain_silence())
            self.on_stall()
        self._was_silent = silent

    def _verdict(self) -> tuple[bytes, str]:
        if self._failure:
            return DiagnosticStatus.ERROR, str(self._failure)
        if not self.is_active:
            return DiagnosticStatus.WARN, "not active"
        if self.health.fault:
            return DiagnosticStatus.WARN, f"skipping messages: {self.health.fault}"
        if self._stalled:
            return DiagnosticStatus.ERROR, f"the input has stopped: {self.explain_silence()}"
        if self._received_at is None and self.reads_frames:
            return DiagnosticStatus.WARN, self.explain_silence()
        warnings = "; ".join(self.warnings())
        return (DiagnosticStatus.WARN, warnings) if warnings else (DiagnosticStatus.OK, "working")

    def _report(self) -> None:
        level, message = self._verdict()
        values = {
            "rate_hz": f"{self.health.rate_hz:.1f}",
            "busy_share": f"{self.health.busy_share:.2f}",
            "missing_share": f"{self.health.missing_share:.2f}",
            "received": str(self.health.received),
            "skipped": str(self.health.skipped),
        }
        status = DiagnosticStatus(
            level=level,
            name=self.get_fully_qualified_name(),
            message=message,
            hardware_id="sign_turntaking",
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)
