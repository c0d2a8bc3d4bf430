"""The `say` action, and the signing of prompts."""

import time
from collections.abc import Iterable
from typing import Any

from rclpy.task import Future

from sign_translation.common.errors import InputError
from sign_turntaking.action import Say
from sign_turntaking.core.events import Question, Said, SayOutcome
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.topics import steady_timer
from sign_turntaking.nodes.turn.goal_server import GoalServer, end_goal
from sign_turntaking.signing.performer import Performer, Row

_NOT_SIGNED = "a prompt is only written; give its signs to `say`, which tells why"


class SayServer:
    """The node gives it its `performer` when it loads. Its timer runs only during a row."""

    performer: Performer

    def __init__(self, node: StageNode) -> None:
        self._node = node
        self._goals: dict[Row, tuple[Any, Future]] = {}
        self._timer = steady_timer(node, 1 / RATE_HZ, self._move)
        self._timer.cancel()
        self._server = GoalServer(node, Say, "say", self._execute)

    @property
    def is_saying(self) -> bool:
        return bool(self._goals)

    def prompt_of(self, question: Question) -> Row:
        """One that cannot be signed is still asked in writing."""
        repertoire = self.performer.repertoire
        try:
            row = Row.of(repertoire, question.signs, question.prompt)
        except InputError:  # its message may quote a name, and logs are published on /rosout
            self._node.get_logger().warning(_NOT_SIGNED, throttle_duration_sec=60)
            row = Row.of(repertoire, (), question.prompt)
        row.question_id = question.id
        return row

    def begin(self, row: Row) -> None:
        self.performer.say(row, time.monotonic())
        self._update()

    def note(self, events: Iterable[object]) -> None:
        for event in events:
            self.performer.note(event, time.monotonic())
        self._update()

    def stop(self) -> None:
        self.performer.drop(SayOutcome.STOPPED)
        self._update()

    def report_progress(self) -> None:
        for row, (handle, _) in self._goals.items():
            handle.publish_feedback(Say.Feedback(shown=row.shown))

    def _update(self) -> None:
        shown = [row.shown for row in self._goals]
        self._node.emit(self.performer.update(time.monotonic()))
        if shown != [row.shown for row in self._goals]:
            self.report_progress()
        for row in [row for row in self._goals if row.said]:
            self._goals.pop(row)[1].set_result(row.said)
        if self.performer.is_busy and self._timer.is_canceled():
            self._timer.reset()

    def _move(self) -> None:
        for row, (handle, _) in self._goals.items():
            if handle.is_cancel_requested:
                self.performer.cancel(row)
        self._update()
        self._node.emit([self.performer.keypoints()])
        if not self.performer.is_busy:
            self._timer.cancel()

    async def _execute(self, handle: Any) -> Any:
        try:
            said = await self._say(handle)
        except InputError as error:  # a goal that is rejected could not say why
            said = Said(SayOutcome.REFUSED, message=str(error))
        is_cut_short = said.outcome in (SayOutcome.STOPPED, SayOutcome.REFUSED)
        end_goal(handle, has_succeeded=not is_cut_short)
        fields = vars(said) | {"outcome": int(said.outcome), "spelled": list(said.spelled)}
        return Say.Result(**fields)

    async def _say(self, handle: Any) -> Any:
        if not self._node.is_active:
            return Said(SayOutcome.STOPPED)
        goal, done = handle.request, Future()
        row = Row.of(self.performer.repertoire, goal.signs, goal.text, goal.visit)
        self._goals[row] = (handle, done)
        self.begin(row)
        return await done
