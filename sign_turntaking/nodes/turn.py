"""The turn node: keypoints to the prediction, the decision and the floor."""

import math
from dataclasses import fields
from typing import Any

from rcl_interfaces.msg import SetParametersResult

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import (
    Darkness,
    Decision,
    Floor,
    Gesture,
    Prediction,
    Question,
    QuestionKind,
    RobotKeypoints,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.formats.messages import seconds
from sign_turntaking.nodes import topics
from sign_turntaking.nodes.base import StageNode
from sign_turntaking.nodes.declaring import unset
from sign_turntaking.nodes.matching import RobotActivity
from sign_turntaking.nodes.running import run_node
from sign_turntaking.parameters import PolicySettings, Timing, TurnNodeSettings
from sign_turntaking.turns.stage import Output, TurnStage

_SAME_STAMP_S = 1e-4


class TurnNode(StageNode):
    settings_type = TurnNodeSettings
    changeable = tuple(PolicySettings.model_fields)
    outputs = (Prediction, Gesture, Decision, Floor)
    stage: TurnStage

    def __init__(self, **options: Any) -> None:
        super().__init__("turn", **options)
        self.add_on_set_parameters_callback(self._on_parameters)

    def load(self) -> TurnStage:
        stage = TurnStage(self.settings)
        self.log_terms()
        return stage

    def listen(self) -> None:
        self._on_robot_active(False)
        self.while_active.callback(RobotActivity(self, self._on_robot_active).destroy)
        self.subscribe(RobotKeypoints, lambda robot: self.stage.set_robot_keypoints(robot.signer))
        self.subscribe(Darkness, self._on_darkness)
        self.subscribe(Question, self._on_question)
        self._latest_t = -math.inf
        self._last_t: float | None = None  # of a recording's last frame, once that is known
        ending = topics.end_subscription(self, self._on_end)
        self.while_active.callback(self.destroy_subscription, ending)
        self.subscribe(Frame, self._on_frame)

    def on_stall(self) -> None:
        self._last_t = None
        self.stage.question = QuestionKind.ANYTHING  # a stall ends every question
        self.emit(self.stage.stall())

    def _on_frame(self, frame: Frame) -> list[Output]:
        self._latest_t = frame.t
        return self.stage.push(frame) + self._finish_if_ended()

    def _on_end(self, header: Any) -> None:
        self._last_t = seconds(header.stamp)
        self.emit(self._finish_if_ended())

    def _finish_if_ended(self) -> list[Output]:
        """The news of the end may overtake the last frames, which pass through the pose node."""
        if self._last_t is None or abs(self._latest_t - self._last_t) > _SAME_STAMP_S:
            return []
        self._last_t = None
        return [*self.stage.finish(), *self.stage.stall()]

    def _on_darkness(self, darkness: Darkness) -> None:
        self.stage.too_dark = darkness.too_dark

    def _on_question(self, question: Question) -> None:
        self.stage.question = question.expected

    def _on_robot_active(self, active: bool) -> None:
        self.stage.robot_active = active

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
            self.stage.policy.settings = self.settings
        return SetParametersResult(successful=True)

    def _yield_to_preset(self, kept: set[str]) -> None:
        """Timings that were set earlier, as by a tuned file, would leave a new preset no effect."""
        for name in (field.name for field in fields(Timing)):
            if name not in kept and getattr(self.settings, name) is not None:
                self.get_logger().info(f"{name} follows the preset again")
                unset(self, name)  # which comes back to `_on_parameters`


def main() -> None:
    run_node(TurnNode)
