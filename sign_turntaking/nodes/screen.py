"""The screen node: the conversation onto a page, and the visitor's touches back."""

import math
import time
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any

from sign_turntaking.core.events import (
    Action,
    Decision,
    Floor,
    Playing,
    Question,
    Show,
    State,
    Status,
    Touch,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.running import run_node
from sign_turntaking.screen import skeletons
from sign_turntaking.screen.media import Media
from sign_turntaking.screen.server import Report, Server
from sign_turntaking.screen.view import View, read_wording

_SKELETON_S = 0.06  # every second frame of 30 fps
_POLL_S = 0.04


class ScreenNode(StageNode):
    default_name = "screen"
    outputs = (Touch, Playing)

    def load(self) -> None:
        self._media = Media(self.settings.screen_clips, self.settings.taught_signs)
        self._words = read_wording(self.settings.screen_language)

    def listen(self) -> None:
        settings, undo = self.settings, self.while_active.callback
        self._view = View(self._media, self._words)
        self._reports: SimpleQueue[Report] = SimpleQueue()
        self._visitor: int | None = None
        self._drawn_at, self._status_at, self._was_playing = -math.inf, math.inf, False
        self.server = Server(
            settings.screen_host, settings.screen_port, self._media, self._reports.put
        )
        undo(self.server.close)
        undo(self._report_playing, False)
        self.server.send("words", self._words)
        self.subscribe(Status, partial(self._apply, self._on_status))
        self.subscribe(Floor, partial(self._apply, self._on_floor))
        self.subscribe(Question, partial(self._apply, self._on_question))
        self.subscribe(Show, partial(self._apply, self._on_show))
        self.subscribe(Decision, partial(self._apply, self._on_decision))
        self.subscribe(Frame, self._on_frame)
        self.every(_POLL_S, self._poll)
        self.server.send("view", self._view.as_json())
        self.get_logger().info(f"the screen is at {self.server.address}")

    def _apply(self, change: Callable[[Any], None], event: Any) -> None:
        change(event)
        self.server.send("view", self._view.as_json())

    def _on_status(self, status: Status) -> None:
        self._status_at = time.monotonic()
        self._view.update(status)

    def _on_floor(self, floor: Floor) -> None:
        self._view.framing, self._visitor = floor.framing, floor.partner

    def _on_show(self, shown: Show) -> None:
        self._warn_if_missing(shown.clip)
        self._view.show(shown)

    def _on_question(self, question: Question) -> None:
        for label in question.labels if question.is_open else ():
            self._warn_if_missing(label.picture)
        self._view.ask(question)

    def _warn_if_missing(self, name: str) -> None:
        if name and not self._media.picture_of(name):
            self.get_logger().warning(f"neither screen_clips nor a taught sign is {name!r}")

    def _on_decision(self, decision: Decision) -> None:
        if decision.action == Action.GIVE_WAY:
            self._view.end_clip()

    def _on_frame(self, frame: Frame) -> None:
        if not 0 <= frame.t - self._drawn_at < _SKELETON_S:
            self._drawn_at = frame.t
            is_watched = self.server.is_watched
            self.server.send(
                "skeleton", skeletons.of_visitor(frame, self._visitor) if is_watched else None
            )

    def _poll(self) -> None:
        """The server's thread queues reports, since the executor cannot be woken from outside."""
        while not self._reports.empty():
            self._apply(self._on_report, self._reports.get())
        if time.monotonic() - self._status_at > topics.SILENCE_S:  # the turn node is down
            self._status_at = math.inf
            self._apply(self._view.update, Status(0.0, State.NO_CAMERA))

    def _on_report(self, report: Report) -> None:
        self._view.end_clip(report.clip_number)
        if report.question_id is not None:
            self.emit([Touch(report.question_id, report.answer)])
        self._report_playing(self.server.is_playing)

    def _report_playing(self, is_playing: bool) -> None:
        if is_playing != self._was_playing:
            self._was_playing = is_playing
            self.emit([Playing(is_playing)])


def main() -> None:
    run_node(ScreenNode)
