"""The screen node: the conversation onto a page, and the visitor's touches back."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from typing import Any

from sign_turntaking.core.events import Decision, Floor, Question, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.stamps import StampFilter
from sign_turntaking.formats.decoding import decode
from sign_turntaking.formats.messages import TOPICS
from sign_turntaking.nodes import topics
from sign_turntaking.nodes.base import StageNode
from sign_turntaking.nodes.liveness import Liveness
from sign_turntaking.nodes.matching import RobotActivity, steady_timer
from sign_turntaking.nodes.running import run_node
from sign_turntaking.parameters import ScreenNodeSettings
from sign_turntaking.screen import skeletons
from sign_turntaking.screen.media import Media
from sign_turntaking.screen.server import Report, Server
from sign_turntaking.screen.view import View
from sign_turntaking.screen.wording import read_wording

_SKELETON_S = 0.06  # every second frame of 30 fps
_CHECK_S, _REPORTS_S = 0.25, 0.04


@dataclass
class _Stage:
    media: Media
    words: dict[str, str]
    stamps: StampFilter[Frame] = field(default_factory=StampFilter)


class ScreenNode(StageNode):
    settings_type = ScreenNodeSettings
    outputs = ()
    stage: _Stage

    def __init__(self, **options: Any) -> None:
        super().__init__("screen", **options)
        self._touches = topics.screen_publisher(self, "touch")
        self._playing = topics.screen_publisher(self, "playing")
        self._reports: SimpleQueue[Report] = SimpleQueue()

    def load(self) -> _Stage:
        media = Media(self.settings.screen_clips, self.settings.taught_signs)
        return _Stage(media, read_wording(self.settings.screen_language))

    def listen(self) -> None:
        settings, undo = self.settings, self.while_active.callback
        self._view = View(self.stage.media, self.stage.words)
        self._has_frames, self._drawn_at, self._was_playing = False, -math.inf, False
        self._questions: Any = None
        self.server = Server(
            settings.screen_host, settings.screen_port, self.stage.media, self._reports.put
        )
        undo(self.server.close)
        undo(self._report_playing, False)
        self.server.send("words", self.stage.words)
        self._liveness = Liveness(self)
        undo(self._liveness.destroy)
        undo(RobotActivity(self, partial(self._apply, self._on_robot_active)).destroy)
        undo(self.destroy_subscription, topics.screen_subscription(self, "show", self._on_show))
        undo(lambda: self.destroy_subscription(self._questions))
        self.subscribe(Floor, partial(self._apply, self._view.follow))
        self.subscribe(Decision, partial(self._apply, self._view.decide))
        self.subscribe(Translation, partial(self._apply, self._view.read))
        self.subscribe(Frame, self._on_frame)
        undo(self.destroy_timer, steady_timer(self, _CHECK_S, self._check_nodes))
        undo(self.destroy_timer, steady_timer(self, _REPORTS_S, self._take_reports))
        self.server.send("view", self._view.as_json())
        self.get_logger().info(f"the screen is at {self.server.address}")

    def on_stall(self) -> None:
        self._has_frames = False

    def wind_down(self) -> bool:
        self.while_active.close()
        return False

    def _apply(self, change: Callable[..., None], *arguments: Any) -> None:
        change(*arguments)
        self.server.send("view", self._view.as_json())

    def _on_robot_active(self, active: bool) -> None:
        self._view.robot_active = active

    def _on_show(self, message: Any) -> None:
        if message.clip and not self.stage.media.picture_of(message.clip):
            self.get_logger().warning(f"neither screen_clips nor a taught sign is {message.clip!r}")
        self._apply(self._view.show, message.text, message.clip or message.text)

    def _on_question(self, message: Any) -> None:
        self._apply(self._view.ask, decode(Question, message))

    def _on_frame(self, frame: Frame) -> None:
        self._has_frames = True
        if not 0 <= frame.t - self._drawn_at < _SKELETON_S:
            self._drawn_at = frame.t
            self.server.send(
                "skeleton", skeletons.of_visitor(frame) if self.server.is_watched else None
            )

    def _check_nodes(self) -> None:
        """A question dies with its node. Subscribing anew brings it back if the node does."""
        decides, translates = (self._liveness.is_served(TOPICS[k][0]) for k in (Floor, Translation))
        if translates and not self._questions:
            self._questions = topics.subscription(self, Question, self.guarded(self._on_question))
        elif self._questions and not translates:
            self.destroy_subscription(self._questions)
            self._questions = None
            self._view.ask(Question(is_open=False))
        is_down = not (self._has_frames and decides and translates)
        if is_down != self._view.is_down:
            self._view.is_down = is_down
            self.server.send("view", self._view.as_json())

    def _take_reports(self) -> None:
        """The server's thread queues them, since the executor cannot be woken from outside."""
        while not self._reports.empty():
            self._apply(self._on_report, self._reports.get())

    def _on_report(self, report: Report) -> None:
        self._view.end_clip(report.clip_number)
        asked, answer = report.question_id, report.answer
        if asked is not None and self._view.touch(asked, answer):
            self._touches.publish(self._touches.msg_type(question_id=asked, answer=answer))
        self._report_playing(self.server.is_playing)

    def _report_playing(self, is_playing: bool) -> None:
        if is_playing != self._was_playing:
            self._was_playing = is_playing
            self._playing.publish(self._playing.msg_type(data=is_playing))


def main() -> None:
    run_node(ScreenNode)
