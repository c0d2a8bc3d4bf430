"""The `ask` action: each goal is a question to the conversation, and its answer is the result."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from rclpy.task import Future

from sign_translation.common.errors import InputError
from sign_translation.reading import Reading
from sign_turntaking.action import Ask
from sign_turntaking.conversation.asking import check_timeout
from sign_turntaking.core.events import (
    DEFAULT_TIMEOUT_S,
    Answer,
    Caption,
    Cause,
    Outcome,
    Output,
    Question,
    Status,
    Translation,
)
from sign_turntaking.core.privacy import has_name_list
from sign_turntaking.formats.decoding import decode
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.turn.goal_server import GoalServer, end_goal
from sign_turntaking.nodes.turn.say_server import SayServer
from sign_turntaking.signing.performer import Row


class _Goal(NamedTuple):
    handle: Any
    done: Future
    prompt: Row


class AskServer:
    """`tell` gives the conversation a question, or its cancellation. `say` signs its prompt."""

    def __init__(self, node: StageNode, tell: Callable[[Question], None], say: SayServer) -> None:
        self._node, self._tell, self._say = node, tell, say
        self._goals: dict[int, _Goal] = {}  # by their questions' ids
        self._server = GoalServer(node, Ask, "ask", self._execute)

    @property
    def is_asking(self) -> bool:
        return bool(self._goals)

    def owns(self, question: Question) -> bool:
        return question.id in self._goals

    def update(self, told: Iterable[Output]) -> None:
        for event in told:
            if isinstance(event, Answer) and event.question_id in self._goals:
                self._goals.pop(event.question_id).done.set_result(event)
            elif isinstance(event, Question) and event.is_open and self.owns(event):
                self._say.begin(self._goals[event.id].prompt)
                self.report_progress()
            elif isinstance(event, Question | Translation) or _is_a_find(event):
                self.report_progress()

    def check_cancellations(self) -> None:
        for question_id, (handle, *_) in list(self._goals.items()):
            if handle.is_cancel_requested:
                self._tell(Question(id=question_id, is_open=False))

    def report_progress(self) -> None:
        """It is also a sign of life, so a goal gets it while the reader checks its question."""
        conversation, encode = self._node.stage, self._node.encoder.encode
        asking = conversation.questions.open
        for question_id, (handle, *_) in self._goals.items():
            own = asking if asking and asking.question.id == question_id else None
            so_far = own.so_far if own else Reading()
            feedback = Ask.Feedback(
                text=so_far.text,
                signs=list(map(encode, so_far.signs)),
                slots=list(map(encode, so_far.slots)),
                touch_only=list(own.question.touch_only) if own else [],
                signing=conversation.is_signing,
                visit=handle.request.visit or conversation.status.visit,
            )
            handle.publish_feedback(feedback)

    async def _execute(self, handle: Any) -> Any:
        question = Question()
        try:
            question = replace(decode(Question, handle.request), visit=handle.request.visit)
            answer = await self._ask(question, handle)
        except InputError as error:  # a goal that is rejected could not say why
            answer = Answer(0.0, 0, 0, Outcome.REFUSED, message=str(error))
        if answer.outcome == Outcome.REFUSED:
            # The cause may quote an option, and logs are published on /rosout.
            cause = "see the result's message" if has_name_list(question) else answer.message
            self._node.get_logger().warning(f"refused a question: {cause}")
        is_whole = answer.cause in (Cause.NONE, Cause.TIMEOUT)
        end_goal(handle, has_succeeded=is_whole and answer.outcome != Outcome.REFUSED)
        return self._result(answer)

    async def _ask(self, question: Question, handle: Any) -> Any:
        if not self._node.is_active:
            down = Cause.NODE_DOWN
            return Answer(0.0, 0, 0, Outcome.NO_ANSWER, message=down.message, cause=down)
        timeout_s = question.timeout_s or DEFAULT_TIMEOUT_S
        check_timeout(timeout_s)
        question_id, done = self._node.stage.questions.next_id, Future()
        question = replace(question, id=question_id, timeout_s=timeout_s)
        self._goals[question_id] = _Goal(handle, done, self._say.prompt_of(question))
        self._tell(question)
        return await done

    def _result(self, answer: Answer) -> Any:
        result = Ask.Result(
            outcome=int(answer.outcome), cause=int(answer.cause), visit=answer.visit
        )
        result.answer, result.touched = answer.answer, answer.touched
        result.message, result.touch_only = answer.message, list(answer.touch_only)
        result.slots = list(map(self._node.encoder.encode, answer.slots))
        if answer.translation:
            result.translation = self._node.encoder.encode(answer.translation)
        return result


def _is_a_find(event: Output) -> bool:
    """A touch fills a slot without any translation."""
    return isinstance(event, Status) and event.caption == Caption.FOUND
