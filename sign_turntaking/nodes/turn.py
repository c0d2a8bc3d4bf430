"""The turn node, which holds the conversation, serves `ask` and calls `read`."""

import math
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import fields, replace
from typing import Any, NamedTuple

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from sign_translation.common.errors import InputError
from sign_turntaking.action import Ask
from sign_turntaking.conversation.asking import check_timeout
from sign_turntaking.conversation.conversation import Conversation, ConversationInput
from sign_turntaking.core import events
from sign_turntaking.core.events import (
    DEFAULT_TIMEOUT_S,
    NO_QUESTION,
    Answer,
    Cause,
    Outcome,
    Output,
    Question,
    Tick,
    Translation,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.privacy import NameFilter, has_name_list
from sign_turntaking.core.segments import Purpose, ReaderStatus, Readout, Segment
from sign_turntaking.formats.decoding import decode
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.declaring import unset
from sign_turntaking.nodes.common.running import run_node
from sign_turntaking.nodes.common.topics import RobotActivity
from sign_turntaking.parameters import PolicySettings, Timing, TurnSettings
from sign_turntaking.srv import Read
from sign_turntaking.turns.stage import ProjectionStage

_FIRST_RETRY_S = 2.0  # DDS loses a call while it matches, and so does a node that starts again

_TICK_S, _SIGN_OF_LIFE_S = 0.1, 1.0
_NO_FRAMES_S = 0.5  # after which the conversation's clock runs by ticks


class AskServer:
    """The `ask` action: each goal is a question to the conversation, and its answer is the result.

    `tell` gives the conversation a question, or its cancellation.
    """

    def __init__(self, node: StageNode, tell: Callable[[Question], None]) -> None:
        self._node, self._tell = node, tell
        self._goals: dict[int, tuple[Any, Future]] = {}  # by their questions' ids
        self._server = ActionServer(
            node, Ask, "ask", self._execute, cancel_callback=lambda _: CancelResponse.ACCEPT
        )

    @property
    def is_asking(self) -> bool:
        return bool(self._goals)

    def owns(self, question: Question) -> bool:
        return question.id in self._goals

    def update(self, told: Iterable[Output], conversation: Conversation) -> None:
        for event in told:
            if isinstance(event, Answer) and event.question_id in self._goals:
                self._goals.pop(event.question_id)[1].set_result(event)
            elif isinstance(event, Question | Translation):
                self.report_progress(conversation)

    def check_cancellations(self) -> None:
        for question_id, (handle, _) in list(self._goals.items()):
            if handle.is_cancel_requested:
                self._tell(Question(id=question_id, is_open=False))

    def report_progress(self, conversation: Conversation) -> None:
        """It is also a sign of life, so a goal gets it while the reader checks its question."""
        asking = conversation.questions.open
        for question_id, (handle, _) in self._goals.items():
            readings = asking.read_so_far if asking and asking.question.id == question_id else []
            feedback = Ask.Feedback(
                text=" ".join(reading.text for reading in readings),
                signs=[self._node.encoder.encode(sign) for each in readings for sign in each.signs],
                signing=conversation.is_signing,
                visit=handle.request.visit or conversation.status.visit,
            )
            handle.publish_feedback(feedback)

    async def _execute(self, handle: Any) -> Any:
        question, done = Question(), Future()
        try:
            if not self._node.is_active:
                raise InputError("the turn node is not active")
            question = replace(decode(Question, handle.request), visit=handle.request.visit)
            question_id = self._node.stage.conversation.questions.next_id
            timeout_s = question.timeout_s or DEFAULT_TIMEOUT_S
            check_timeout(timeout_s)
            self._goals[question_id] = (handle, done)
            self._tell(replace(question, id=question_id, timeout_s=timeout_s))
            answer = await done
        except InputError as error:  # a goal that is rejected could not say why
            answer = Answer(0.0, 0, 0, Outcome.REFUSED, message=str(error))
        if answer.outcome == Outcome.REFUSED:
            # The cause may quote an option, and logs are published on /rosout.
            cause = "see the result's message" if has_name_list(question) else answer.message
            self._node.get_logger().warning(f"refused a question: {cause}")
        if answer.outcome != Outcome.REFUSED and answer.cause in (Cause.NONE, Cause.TIMEOUT):
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return self._result(answer)

    def _result(self, answer: Answer) -> Any:
        result = Ask.Result(
            outcome=int(answer.outcome), cause=int(answer.cause), visit=answer.visit
        )
        result.answer, result.touched = answer.answer, answer.touched
        result.message = answer.message
        if answer.translation:
            result.translation = self._node.encoder.encode(answer.translation)
        return result


class ReaderClient:
    """The turn node's side of the service `read`. One segment is on its way at a time.

    A service keeps a list of names off the topics.
    """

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


class _Stage(NamedTuple):
    projection: ProjectionStage
    conversation: Conversation


class TurnNode(StageNode):
    default_name = "turn"
    changeable = tuple(PolicySettings.model_fields)
    outputs = Output.__args__
    stage: _Stage

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._names = NameFilter(share_names=self.settings.share_names)
        self._ask = AskServer(self, self._tell)
        self._frame_at = self._ticked_at = time.monotonic()
        self._echo: Question | None = None  # our last, until it has come back

    def load(self) -> _Stage:
        projection = ProjectionStage(self.settings)
        self.stamps = projection.stamps
        self.log_terms()
        return _Stage(projection, Conversation(self.settings, topics.first_id()))

    def listen(self) -> None:
        undo = self.while_active.callback
        self._reader = ReaderClient(self, self._tell)
        undo(self._tell, Cause.NODE_DOWN)
        self._push(events.RobotActive(False))
        undo(RobotActivity(self, lambda active: self._push(events.RobotActive(active))).destroy)
        for kind in (events.RobotKeypoints, events.Darkness, events.Touch, events.EndOfInput):
            self.subscribe(kind, self._push)
        self.subscribe(Question, self._on_recorded_question)
        self.subscribe(Frame, self._push)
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
            self.stage.conversation.policy.settings = settings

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
        self._ask.update(told, conversation)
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
        self.emit([self.stage.conversation.status])
        self._ask.report_progress(self.stage.conversation)


def main() -> None:
    run_node(TurnNode)
