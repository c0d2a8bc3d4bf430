"""The turn node: keypoints to the prediction, the decision and the floor."""

from typing import Any

import torch
from rcl_interfaces.msg import SetParametersResult

from sign_translation.errors import InputError
from sign_turntaking.events import Decision, Floor, Prediction, RobotActive, RobotKeypoints
from sign_turntaking.keypoints import Frame
from sign_turntaking.messages import TOPICS
from sign_turntaking.nodes.base import StageNode
from sign_turntaking.nodes.matching import FlagSubscription
from sign_turntaking.nodes.running import run_node
from sign_turntaking.parameters import NodeSettings, TurnSettings
from sign_turntaking.stages.turn import TurnStage


class _Settings(TurnSettings, NodeSettings):
    pass


class TurnNode(StageNode):
    settings_type = _Settings
    outputs = (Prediction, Decision, Floor)
    stage: TurnStage

    def __init__(self, **options: Any) -> None:
        super().__init__("turn", **options)
        self.add_on_set_parameters_callback(self._on_parameters)

    def load(self) -> TurnStage:
        torch.set_num_threads(1)  # a step is too small to share, and the tracker needs the cores
        return TurnStage(self.settings)

    def listen(self) -> None:
        self._on_robot_active(False)
        flag = FlagSubscription(self, TOPICS[RobotActive][0], self._on_robot_active)
        self.while_active.callback(flag.destroy)
        self.subscribe(RobotKeypoints, lambda robot: self.stage.set_robot_keypoints(robot.signer))
        self.subscribe(Frame, self.stage.push)

    def on_stall(self) -> None:
        self.emit(self.stage.stall())

    def _on_robot_active(self, active: bool) -> None:
        self.stage.robot_active = active

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        changes = {p.name: p.value for p in parameters if p.name in _Settings.model_fields}
        try:
            self.settings = _Settings.parse(self.settings.model_dump() | changes, "parameters")
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        if self.stage:
            self.stage.policy.settings = self.settings
        return SetParametersResult(successful=True)


def main() -> None:
    run_node(TurnNode)
