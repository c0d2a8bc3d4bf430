"""The translation node: keypoints and decisions to words."""

from collections.abc import Iterable
from typing import Any

import torch

from sign_turntaking.core.events import Crops, Decision, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.nodes.base import StageNode
from sign_turntaking.nodes.running import run_node
from sign_turntaking.parameters import TranslationNodeSettings
from sign_turntaking.words.stage import TranslationStage


class TranslationNode(StageNode):
    settings_type = TranslationNodeSettings
    outputs = (Translation,)
    stage: TranslationStage

    def __init__(self, **options: Any) -> None:
        super().__init__("translation", **options)

    def load(self) -> TranslationStage:
        torch.set_num_threads(1)  # the tracker needs the cores
        return TranslationStage(self.settings)

    def listen(self) -> None:
        self.subscribe(Decision, self.stage.decide)
        if self.stage.crops is not None:
            self.subscribe(Crops, self.stage.crops.add)
        self.subscribe(Frame, self.stage.push)

    def warnings(self) -> Iterable[str]:
        return [*super().warnings(), *self.stage.faults]

    def on_stall(self) -> None:
        self.emit(self.stage.flush())


def main() -> None:
    run_node(TranslationNode)
