"""The stages joined, without ROS."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import (
    Crops,
    Darkness,
    Decision,
    Event,
    Input,
    Pictures,
    Question,
    Report,
    RobotActive,
    RobotKeypoints,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.turns.projection.streaming import MAX_STEP_FRAMES
from sign_turntaking.turns.stage import Output, Submission, TurnStage
from sign_turntaking.words.stage import TranslationStage

if TYPE_CHECKING:
    from sign_turntaking.perception.stage import PoseStage

_Pending = Submission | Crops | Report


class Pipeline:
    """It gives each frame, followed by what came of it. The robot's own messages pass through."""

    def __init__(self, settings: PipelineSettings | None = None) -> None:
        settings = settings or PipelineSettings()
        self.settings = settings
        self.turn = TurnStage(settings)
        self._translation = TranslationStage(settings)

    @cached_property
    def _pose(self) -> "PoseStage":
        from sign_turntaking.perception.stage import PoseStage  # keypoints need no tracker

        return PoseStage(self.settings)

    def run(self, inputs: Iterable[Input]) -> Iterator[Event]:
        """A whole recording. It reads a little ahead, which changes only the speed."""
        pending: list[_Pending] = []
        for item in inputs:
            pending += self._submit(item)
            if len(pending) >= MAX_STEP_FRAMES:
                yield from self._settle(pending)
                pending = []
        yield from self._settle(pending)
        yield from self.finish()

    def push(self, *items: Input) -> list[Event]:
        """An input or several, and at once all that follows. Call `finish` after the last."""
        return list(self._settle([each for item in items for each in self._submit(item)]))

    def finish(self) -> list[Event]:
        """The input has ended. A turn that it cuts short gets REPAIR, and its words with doubt."""
        return [*self._translated(self.turn.finish()), *self._translation.flush()]

    def check(self, item: Input) -> None:
        if isinstance(item, Frame) and self._translation.crops is not None:
            raise InputError(
                f"{self.settings.translation_model}: reads pictures, but the input has keypoints; "
                "give a video, or a bag's image topic with --topic"
            )

    def _submit(self, item: Input) -> list[_Pending]:
        self.check(item)
        found = self._pose.push(item) if isinstance(item, Pictures) else [item]
        return [pending for each in found for pending in self._to_turn_stage(each)]

    def _to_turn_stage(self, item: Frame | Crops | Report) -> Sequence[_Pending]:
        if isinstance(item, Frame):
            return self.turn.submit(item)
        if isinstance(item, RobotActive):
            self.turn.robot_active = item.active
        elif isinstance(item, RobotKeypoints):
            self.turn.set_robot_keypoints(item.signer)
        elif isinstance(item, Question):
            self.turn.question = item.expected
        elif isinstance(item, Darkness):
            self.turn.too_dark = item.too_dark
        return [item]

    def _settle(self, pending: list[_Pending]) -> Iterator[Event]:
        for item in pending:
            if isinstance(item, Crops):
                assert self._translation.crops is not None
                self._translation.crops.add(item)
                continue
            if isinstance(item, Question):
                self._translation.ask(item)
            if not isinstance(item, Submission):
                yield item
                continue
            if item.starts_over:
                yield from self._translated(self.turn.start_over())
                yield from self._translation.start_over(item.frame)
            yield item.frame
            yield from self._translation.follow(item.frame)
            yield from self._translated(self.turn.decide(item))

    def _translated(self, outputs: Iterable[Output]) -> Iterator[Event]:
        """Each decision is followed by the translations that it completes."""
        for output in outputs:
            yield output
            if isinstance(output, Decision):
                yield from self._translation.decide(output)
