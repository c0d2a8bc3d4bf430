"""The turn node, which holds the conversation, serves `ask` and `say`, and calls `read`."""

import time
from collections.abc import Collection, Iterable
from dataclasses import fields
from typing import Any

from sign_turntaking.conversation.conversation import Conversation, ConversationInput
from sign_turntaking.core import events
from sign_turntaking.core.events import (
    Answer,
    Cause,
    Outcome,
    Output,
    Question,
    Tick,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.core.segments import ReaderStatus
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.declaring import unset
from sign_turntaking.nodes.common.running import run_node
from sign_turntaking.nodes.common.topics import RobotActivity
from sign_turntaking.nodes.turn.ask_server import AskServer
from sign_turntaking.nodes.turn.listeners import CHECK_S, ListenerWatch
from sign_turntaking.nodes.turn.reader_client import ReaderClient
from sign_turntaking.nodes.turn.say_server import SayServer
from sign_turntaking.parameters import PolicySettings, Timing, TurnSettings
from sign_turntaking.signing.performer import Performer
from sign_turntaking.signing.repertoire import Repertoire
from sign_turntaking.turns.stage import ProjectionStage

_TICK_S, _SIGN_OF_LIFE_S = 0.1, 1.0
_NO_FRAMES_S = 0.5  # after which the conversation's clock runs by ticks


class TurnNode(StageNode):
    default_name = "turn"
    changeable = tuple(PolicySettings.model_fields)
    outputs = (*Output.__args__, events.Saying, events.RobotSigning)
    stage: Conversation

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._names = NameFilter(share_names=self.settings.share_names)
        self._say = SayServer(self)
        self._ask = AskServer(self, self._tell, self._say)
        self._frame_at = self._ticked_at = time.monotonic()
        self._echo: Question | None = None  # our last, until it has come back

    def load(self) -> Conversation:
        self._projection = ProjectionStage(self.settings)
        self.stamps = self._projection.stamps
        self._say.performer = Performer(Repertoire(self.settings), topics.first_id())
        self.log_terms()
        return Conversation(self.settings, topics.first_id())

    def listen(self) -> None:
        undo = self.while_active.callback
        self._reader = ReaderClient(self, self._tell)
        undo(self._tell, ReaderStatus())  # the next client looks for the reader anew
        undo(self._tell, Cause.NODE_DOWN)
        undo(self._say.stop)
        self._push(events.RobotActive(False))
        undo(RobotActivity(self, lambda active: self._push(events.RobotActive(active))).destroy)
        for kind in (events.RobotKeypoints, events.Darkness, events.Touch, events.EndOfInput):
            self.subscribe(kind, self._push)
        self.subscribe(events.Show, self._tell)
        self.subscribe(Question, self._on_recorded_question)
        self.subscribe(Frame, self._push)
        listeners = ListenerWatch(self)
        self.every(CHECK_S, lambda: self._tell(listeners.check()))
        self.every(_TICK_S, self._tick)
        self.every(_SIGN_OF_LIFE_S, self._give_sign_of_life)

    def reconfigure(self, settings: TurnSettings, changed: Collection[str]) -> None:
        """Timings that were set earlier, as by a tuned file, would leave a new preset no effect."""
        for name in (field.name for field in fields(Timing)):
            if "preset" in changed and name not in changed and getattr(settings, name) is not None:
                self.get_logger().info(f"{name} follows the preset again")
                unset(self, name)
                settings = settings.model_copy(update={name: None})
        self.settings = settings
        if self.stage:
            self.stage.policy.settings = settings

    def is_fed(self) -> bool:
        return not self.stage.is_frozen

    def explain_silence(self) -> str:
        return super().explain_silence() if self.is_fed() else "the camera repeats one picture"

    def on_stall(self) -> None:
        if self.is_active:
            self._tell(Cause.CAMERA_STOPPED)

    def wind_down(self) -> bool:
        has_goals = self._ask.is_asking or self._say.is_saying
        self.while_active.close()
        return has_goals

    def _push(self, item: Any) -> None:
        passed = self._projection.push(item)
        if self._needs_prediction():
            self._projection.flush()
        for each in passed:
            self._tell(each)
        if isinstance(item, Frame) and self.is_fed():
            self._frame_at = time.monotonic()

    def _needs_prediction(self) -> bool:
        """Until it does, frames wait, since they are far cheaper to project together."""
        is_subscribed = self._outputs[events.Prediction].get_subscription_count() > 0
        return is_subscribed or self.stage.needs_prediction(self._projection.latest)

    def _tell(self, item: ConversationInput) -> None:
        told = self.stage.push(item)
        self.emit(self._public(told))
        self._ask.update(told)
        self._say.note([item, *told] if isinstance(item, events.Touch | events.Show) else told)
        self._reader.offer(self.stage.unread)

    def _public(self, told: list[Output]) -> Iterable[Output]:
        """A refusal may quote a name, and a recorded question is on its topic already."""
        for event in map(self._names.public, told):
            if isinstance(event, Answer) and event.outcome == Outcome.REFUSED:
                continue
            if isinstance(event, Question):
                if not self._ask.owns(event):
                    continue
                self._echo = event
            yield event

    def _on_recorded_question(self, question: Question) -> None:
        """The node receives its own too, of which the last is sure to arrive."""
        if self._echo:
            is_last = (question.id, question.is_open) == (self._echo.id, self._echo.is_open)
            self._echo = None if is_last else self._echo
        elif not (self._ask.is_asking or question.reports_its_answer):
            self._tell(question)

    def _tick(self) -> None:
        now, before, self._ticked_at = time.monotonic(), self._ticked_at, time.monotonic()
        if now - self._frame_at >= _NO_FRAMES_S:
            self._tell(Tick(now - before))
        self._ask.check_cancellations()
        self._reader.check()

    def _give_sign_of_life(self) -> None:
        self.emit([self.stage.status])
        self._ask.report_progress()
        self._say.report_progress()


def main() -> None:
    run_node(TurnNode)
