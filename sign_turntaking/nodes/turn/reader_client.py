"""The turn node's side of the service `read`."""

import math
import time
from collections.abc import Callable
from typing import Any

from sign_turntaking.core.events import NO_QUESTION
from sign_turntaking.core.segments import Purpose, ReaderStatus, Readout, Segment
from sign_turntaking.formats.decoding import decode
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.srv import Read

_FIRST_RETRY_S = 2.0  # DDS loses a call while it matches, and so does a node that starts again


class ReaderClient:
    """One segment is on its way at a time. A service keeps a list of names off the topics."""

    def __init__(self, node: StageNode, tell: Callable[[ReaderStatus | Readout], None]) -> None:
        self._node, self._tell = node, tell
        self._client = node.create_client(Read, "read")
        node.while_active.callback(node.destroy_client, self._client)
        node.subscribe(ReaderStatus, self._on_status)
        self._status, self._received_at = ReaderStatus(), -math.inf
        self._was_silent = False
        self._segment: Segment | None = None
        self._calls: list[Any] = []  # for that segment
        self._retry_at = -math.inf

    def offer(self, segment: Segment | None) -> None:
        """The segment that is to be read next. It is sent again until another is offered."""
        if segment is not self._segment:
            while self._calls:
                self._client.remove_pending_request(self._calls.pop())
            self._segment, self._retry_at = segment, -math.inf
        if segment and self._status.is_up and time.monotonic() >= self._retry_at:
            self._retry_at = time.monotonic() + _FIRST_RETRY_S * 2 ** len(self._calls)
            call = self._call(segment)
            call.add_done_callback(self._on_reply)
            self._calls.append(call)

    def check(self) -> None:
        """Asking twice lets a sign of life through that queued up while this process was held."""
        is_silent = time.monotonic() - self._received_at > topics.SILENCE_S
        if is_silent and self._was_silent:
            self._set(ReaderStatus())
        self._was_silent = is_silent

    def _on_status(self, status: ReaderStatus) -> None:
        """A reader is up only once it has answered a call."""
        self._received_at = time.monotonic()
        if self._status.is_up or not status.is_up:
            self._set(status)
        elif self._client.service_is_ready():
            greeting = self._call(Segment(0, Purpose.CHECK, NO_QUESTION))
            greeting.add_done_callback(lambda _: self._set(status))

    def _call(self, segment: Segment) -> Any:
        return self._client.call_async(Read.Request(segment=self._node.encoder.encode(segment)))

    def _set(self, status: ReaderStatus) -> None:
        if status != self._status:
            self._status, self._retry_at = status, -math.inf
            self._tell(status)

    def _on_reply(self, call: Any) -> None:
        self._tell(decode(Readout, call.result().readout))
