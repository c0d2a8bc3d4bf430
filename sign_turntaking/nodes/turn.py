"""The turn node, which holds the conversation."""

import time
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, NamedTuple

from rcl_interfaces.msg import SetParametersResult

from sign_translation.common.errors import InputError
from sign_turntaking.conversation.conversation import Conversation, ConversationInput
from sign_turntaking.core import events
from sign_turntaking.core.events import Answer, Cause, Outcome, Output, Question, Tick
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.core.stamps import StampFilter
from sign_turntaking.nodes import topics
from sign_turntaking.nodes.ask_server import AskServer
from sign_turntaking.nodes.base import StageNode
from sign_turntaking.nodes.declaring import unset
from sign_turntaking.nodes.matching import RobotActivity, steady_timer
from sign_turntaking.nodes.reader_client import ReaderClient
from sign_turntaking.nodes.running import run_node
from sign_turntaking.parameters import PolicySettings, Timing, TurnNodeSettings
from sign_turntaking.turns.stage import ProjectionStage

_TICK_S, _SIGN_OF_LIFE_S = 0.1, 1.0
_NO_FRAMES_S = 0.5  # after which the conversation's clock runs by ticks


class _Stage(NamedTuple):
    projection: ProjectionStage
    conversation: Conversation

    @property
    def stamps(self) -> StampFilter[Frame]:
        return self.projection.stamps


class TurnNode(StageNode):
    settings_type = TurnNodeSettings
    changeable = tuple(PolicySettings.model_fields)
    outputs = Output.__args__
    stage: _Stage

    def __init__(self, **options: Any) -> None:
        super().__init__("turn", **options)
        self._names = NameFilter(share_names=self.settings.share_names)
        self._ask = AskServer(self, self._tell)
        self._frame_at = self._ticked_at = time.monotonic()
        self._echo: Question | None = None  # our last, until it has come back
        self.add_on_set_parameters_callback(self._on_parameters)

    def load(self) -> _Stage:
        stage = _Stage(
            ProjectionStage(self.settings), Conversation(self.settings, topics.first_id())
        )
        self.log_terms()
        return stage

    def listen(self) -> None:
        undo = self.while_active.callback
        self._reader = ReaderClient(self, self._tell)
        undo(self._reader.destroy)
        undo(self._tell, Cause.NODE_DOWN)
        self._push(events.RobotActive(False))
        undo(RobotActivity(self, lambda active: self._push(events.RobotActive(active))).destroy)
        for kind in (events.RobotKeypoints, events.Darkness, events.Touch, events.EndOfInput):
            self.subscribe(kind, self._push)
        self.subscribe(Question, self._on_recorded_question)
        self.subscribe(Frame, self._push)
        undo(self.destroy_timer, steady_timer(self, _TICK_S, self._tick))
        undo(self.destroy_timer, steady_timer(self, _SIGN_OF_LIFE_S, self._give_sign_of_life))

    def is_fed(self) -> bool:
        return not self.stage.conversation.is_frozen

    def explain_silence(self) -> str:
        return super().explain_silence() if self.is_fed() else "the camera repeats one picture"

    def on_stall(self) -> None:
        if self.is_active:
            self._tell(Cause.CAMERA_STOPPED)

    def wind_down(self) -> bool:
        was_asking = self._ask.is_asking
        self.while_active.close()
        return was_asking

    def _push(self, item: Any) -> None:
        passed = self.stage.projection.push(item)
        self.stage.projection.flush()
        for each in passed:
            self._tell(each)
        if isinstance(item, Frame) and self.is_fed():
            self._frame_at = time.monotonic()

    def _tell(self, item: ConversationInput) -> None:
        conversation = self.stage.conversation
        told = conversation.push(item)
        self.emit(self._public(told))
        self._ask.follow(told, conversation)
        self._reader.offer(conversation.unread)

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
        """The node hears its own too, of which the last is sure to arrive."""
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
        self.emit([self.stage.conversation.status])
        self._ask.report_progress(self.stage.conversation)

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        names = TurnNodeSettings.model_fields
        changes = {each.name: each.value for each in parameters if each.name in names}
        try:
            TurnNodeSettings.parse(self.settings.model_dump() | changes, "parameters")
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        if "preset" in changes:
            self._yield_to_preset(kept=set(changes))
        self.settings = TurnNodeSettings(**self.settings.model_dump() | changes)
        if self.stage:
            self.stage.conversation.policy.settings = self.settings
        return SetParametersResult(successful=True)

    def _yield_to_preset(self, kept: set[str]) -> None:
        """Timings that were set earlier, as by a tuned file, would leave a new preset no effect."""
        for name in (field.name for field in fields(Timing)):
            if name not in kept and getattr(self.settings, name) is not None:
                self.get_logger().info(f"{name} follows the preset again")
                unset(self, name)  # which comes back to `_on_parameters`


def main() -> None:
    run_node(TurnNode)
