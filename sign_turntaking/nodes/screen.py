"""The screen node: the conversation onto a page, and the visitor's touches back."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from sign_turntaking.core.events import (
    Behaviour,
    Floor,
    Playing,
    Question,
    Saying,
    Show,
    State,
    Status,
    Touch,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.formats.decoding import decode
from sign_turntaking.formats.messages import seconds
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.running import run_node
from sign_turntaking.screen import poses
from sign_turntaking.screen.language import read_wording
from sign_turntaking.screen.media import Media
from sign_turntaking.screen.server import Server
from sign_turntaking.screen.view import View
from sign_turntaking.signing.repertoire import Repertoire

_MIRROR_S = 0.06  # every second frame of 30 fps
_POLL_S = 0.04


class ScreenNode(StageNode):
    default_name = "screen"
    outputs = (Touch, Playing)

    def load(self) -> None:
        self._media = Media(Repertoire(self.settings))
        self._words = read_wording(self.settings.screen_language)

    def listen(self) -> None:
        settings, undo = self.settings, self.while_active.callback
        self._view = View(self._media, self._words)
        self._visitor: int | None = None
        self._drawn_at: float | None = None  # while the pages show a visitor
        self._was_playing = False
        self._status_at = self._behaviour_at = math.inf
        self.server = Server(settings.screen_host, settings.screen_port, self._media.clips)
        undo(self.server.close)
        undo(self._report_playing, False)
        self.subscribe(Status, partial(self._apply, self._on_status))
        self.subscribe(Floor, partial(self._apply, self._on_floor))
        self.subscribe(Question, partial(self._apply, self._on_question))
        self.subscribe(Show, partial(self._apply, self._on_show))
        self.subscribe(Saying, partial(self._apply, self._view.say))
        self.subscribe(Behaviour, partial(self._apply, self._on_behaviour))
        frames = topics.subscription(self, Frame, self.main_input(self._on_frame))
        undo(self.destroy_subscription, frames)
        self.every(_POLL_S, self._poll)
        self.server.send(self._view.news())
        self.get_logger().info(f"the screen is at {self.server.address}")

    def _apply(self, change: Callable[[Any], None], event: Any) -> None:
        change(event)
        self.server.send(self._view.news())

    def _on_status(self, status: Status) -> None:
        self._status_at = time.monotonic()
        self._view.update(status)

    def _on_behaviour(self, behaviour: Behaviour) -> None:
        if behaviour.commands:  # a second behaviour without any leaves the first one's alone
            self._behaviour_at = time.monotonic()
            self._view.offer(behaviour)

    def _on_floor(self, floor: Floor) -> None:
        self._view.framing, self._visitor = floor.framing, floor.partner

    def _on_show(self, shown: Show) -> None:
        self._warn_if_missing(shown.clip, self._media.row_of(Saying(text=shown.clip)))
        self._view.show(shown)

    def _on_question(self, question: Question) -> None:
        for label in question.labels if question.is_open else ():
            self._warn_if_missing(label.picture, self._media.form_of(label.picture))
        self._view.ask(question)

    def _warn_if_missing(self, name: str, sign: object) -> None:
        if name and not (sign or self._media.file_of(name)):
            self.get_logger().warning(f"neither screen_clips nor a taught sign is {name!r}")

    def _on_frame(self, message: Any) -> None:
        """Only a frame that a page will draw is decoded."""
        t = seconds(message.header.stamp)
        if not (message.signers and self.server.is_watched):
            if self._drawn_at is not None:
                self._drawn_at = None
                self.server.send({"visitor": None})
        elif self._drawn_at is None or not 0 <= t - self._drawn_at < _MIRROR_S:
            self._drawn_at = t
            self.server.send({"visitor": poses.of_visitor(decode(Frame, message), self._visitor)})

    def _poll(self) -> None:
        """The server's thread queues touches, since the executor cannot be woken from outside."""
        self.emit(self.server.take_touches())
        self._report_playing(self.server.is_playing)
        silent_since = time.monotonic() - topics.SILENCE_S
        if self._status_at < silent_since:  # the turn node is down
            self._status_at = math.inf
            self._apply(self._view.update, Status(0.0, State.NO_CAMERA))
        if self._behaviour_at < silent_since:  # nobody would take its commands
            self._behaviour_at = math.inf
            self._apply(self._view.offer, Behaviour(""))

    def _report_playing(self, is_playing: bool) -> None:
        if is_playing != self._was_playing:
            self._was_playing = is_playing
            self.emit([Playing(is_playing)])


def main() -> None:
    run_node(ScreenNode)
