"""The stages joined, without ROS."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from sign_translation.common.errors import InputError
from sign_turntaking.conversation.conversation import Conversation
from sign_turntaking.core.events import (
    Answer,
    Crops,
    EndOfInput,
    Event,
    Floor,
    Input,
    Outcome,
    Pictures,
    Question,
    Status,
    Tick,
    Touch,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.turns.projection.streaming import MAX_STEP_FRAMES
from sign_turntaking.turns.stage import Passed, ProjectedFrame, ProjectionStage
from sign_turntaking.words.stage import ReadingStage

if TYPE_CHECKING:
    from sign_turntaking.perception.stage import PoseStage


class Pipeline:
    """It gives each frame, followed by what came of it. The robot's own messages pass through.

    A question that cannot be asked raises `InputError`, and changes nothing.

    `is_replay` says that the questions are recorded ones. The robot asked each once it had the last
    one's answer, so each waits for that answer here, where other settings may give it later.
    """

    def __init__(
        self, settings: PipelineSettings | None = None, *, is_replay: bool = False
    ) -> None:
        self.settings = settings = settings or PipelineSettings()
        self.conversation = Conversation(settings)
        self._projection = ProjectionStage(settings)
        self.reader = ReadingStage(settings)
        self.conversation.push(self.reader.status)
        self._is_replay = is_replay
        self._waiting: deque[Question | Touch] = deque()

    @cached_property
    def _pose(self) -> "PoseStage":
        from sign_turntaking.perception.stage import PoseStage  # keypoints need no tracker

        return PoseStage(self.settings)

    def run(self, inputs: Iterable[Input]) -> Iterator[Event]:
        """A whole recording. It reads a little ahead, which changes only the speed."""
        pending: list[Passed | Crops] = []
        for item in inputs:
            pending += self._project(item)
            if len(pending) >= MAX_STEP_FRAMES:
                yield from self._converse(pending)
                pending = []
        yield from self._converse(pending)
        yield from self.finish()

    def push(self, *items: Input) -> list[Event]:
        """An input or several, and at once all that follows. Call `finish` after the last."""
        return list(self._converse([each for item in items for each in self._project(item)]))

    def finish(self) -> list[Event]:
        """The input has ended. A turn that it cuts short gets REPAIR, and its words with doubt."""
        events = self.push(EndOfInput(self._projection.latest.t))
        return [event for event in events if not isinstance(event, Floor | Status)]  # nobody left

    def check(self, item: Input) -> None:
        """Raises the `InputError` that the item would, without taking it in."""
        if isinstance(item, Question):
            self.reader.check(item)
        if isinstance(item, Frame) and self.reader.crops is not None:
            raise InputError(
                f"{self.settings.translation_model}: reads pictures, but the input has keypoints; "
                "give a video, or a bag's image topic with --topic"
            )

    def _project(self, item: Input) -> Iterator[Passed | Crops]:
        if isinstance(item, Frame):
            self.check(item)
        for found in self._pose.push(item) if isinstance(item, Pictures) else [item]:
            yield from [found] if isinstance(found, Crops) else self._projection.push(found)

    def _converse(self, pending: list[Passed | Crops]) -> Iterator[Event]:
        self._projection.flush()
        for item in pending:
            if isinstance(item, Crops):
                assert self.reader.crops is not None
                self.reader.crops.add(item)
            elif isinstance(item, Question | Touch) and self._must_wait(item):
                self._waiting.append(item)
            else:
                yield from self._take(item)
            while self._waiting and not self._is_being_answered:
                yield from self._take(self._waiting.popleft())

    def _must_wait(self, item: Question | Touch) -> bool:
        """A question that the robot did replace has been closed by then, since a bag says so."""
        opens = isinstance(item, Question) and item.is_open
        return bool(self._waiting) or (self._is_replay and opens and self._is_being_answered)

    @property
    def _is_being_answered(self) -> bool:
        asking = self.conversation.questions.open
        return bool(asking and asking.question.timeout_s and self.conversation.policy.turns)

    def _take(self, item: Passed) -> Iterator[Event]:
        if not isinstance(item, Question | Tick):  # a question comes back once it is open
            yield item.frame if isinstance(item, ProjectedFrame) else item
        events = self.conversation.push(item)
        while segment := self.conversation.unread:
            events += self.conversation.push(self.reader.read(segment))
        for event in events:
            if isinstance(event, Answer) and event.outcome == Outcome.REFUSED:
                raise InputError(event.message)
            yield event
