"""The `ask` action: one question at a time, which always ends."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from sign_translation.common.errors import InputError
from sign_turntaking.action import Ask
from sign_turntaking.core.events import Decision, Question, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.privacy import has_name_list
from sign_turntaking.formats.decoding import question_kind
from sign_turntaking.nodes import topics
from sign_turntaking.nodes.base import StageNode
from sign_turntaking.nodes.matching import steady_timer
from sign_turntaking.words.answers import Answer, AnswerWatch, Outcome, checked_timeout
from sign_turntaking.words.touch import touched

_TICK_S = 0.1
_FEEDBACK_S = 1.0


@dataclass
class _Goal:
    handle: Any
    question: Question
    done: Future = field(default_factory=Future)
    reported_at: float = 0.0


class AskServer:
    """`put` gives a question to the stage, or raises `InputError` if it cannot be asked."""

    def __init__(self, node: StageNode, put: Callable[[Question], None]) -> None:
        self._node, self._put = node, put
        self._watch = AnswerWatch()
        self._goal: _Goal | None = None
        self._ids = count(1)
        self._server = ActionServer(
            node, Ask, "ask", self._execute, cancel_callback=lambda _: CancelResponse.ACCEPT
        )
        steady_timer(node, _TICK_S, self._tick)
        topics.screen_subscription(node, "touch", self._on_touch)

    @property
    def is_asking(self) -> bool:
        return self._goal is not None

    def see(self, frame: Frame) -> None:
        self._end_with(self._watch.see(frame, time.monotonic()))

    def hear(self, event: Decision | Translation) -> None:
        self._end_with(self._watch.hear(event))
        if isinstance(event, Translation):
            self._report_progress()

    def abort(self, cause: str) -> None:
        self._end_with(Answer(Outcome.NO_ANSWER, cause), succeeded=False)

    async def _execute(self, handle: Any) -> Any:
        request, question = handle.request, Question()
        try:
            timeout_s = checked_timeout(request.timeout_s)
            kind = question_kind(request.kind)
            question = Question(kind, tuple(request.options), request.prompt, next(self._ids))
            self._put(question)
        except InputError as error:  # a goal that is rejected could not say why
            # The cause may quote an option, and logs are published on /rosout.
            cause = "see the result's message" if has_name_list(question) else error
            self._node.get_logger().warning(f"refused a question: {cause}")
            handle.abort()
            return self._result(Answer(Outcome.REFUSED, str(error)))
        replaced, goal = self._goal, _Goal(handle, question)
        if replaced:
            replaced.done.set_result((Answer(Outcome.NO_ANSWER, "a new goal replaced it"), False))
        self._goal = goal
        self._watch.begin(time.monotonic(), timeout_s)
        self._node.emit([question])
        answer, succeeded = await goal.done
        if succeeded:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return self._result(answer)

    def _on_touch(self, touch: Any) -> None:
        if self._goal is None or touch.question_id != self._goal.question.id:
            return
        if touch.answer:
            self._end_with(self._watch.touch(touched(self._goal.question, touch.answer)))
        else:
            self._watch.typing(time.monotonic())

    def _tick(self) -> None:
        now = time.monotonic()
        if self._goal and self._goal.handle.is_cancel_requested:
            self.abort("the goal was cancelled")
        self._end_with(self._watch.check_time(now))
        if self._goal and now - self._goal.reported_at >= _FEEDBACK_S:
            self._report_progress()

    def _end_with(self, answer: Answer | None, *, succeeded: bool = True) -> None:
        if answer is None or self._goal is None:
            return
        goal, self._goal = self._goal, None
        self._watch.end()
        closed = replace(goal.question, is_open=False)
        self._put(closed)
        self._node.emit([closed])
        goal.done.set_result((answer, succeeded))

    def _report_progress(self) -> None:
        if self._goal is None:
            return
        self._goal.reported_at = now = time.monotonic()
        readings = self._watch.read_so_far
        feedback = Ask.Feedback(
            text=" ".join(reading.text for reading in readings),
            signs=[self._node.encoder.sign(sign) for each in readings for sign in each.signs],
            signing=self._watch.is_signing(now),
        )
        self._goal.handle.publish_feedback(feedback)

    def _result(self, answer: Answer) -> Any:
        result = Ask.Result(outcome=int(answer.outcome), answer=answer.text, message=answer.message)
        result.touched = answer.touched
        if answer.translation:
            result.translation = self._node.encoder.encode(answer.translation)
        return result
