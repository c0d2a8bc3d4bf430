"""The translation node: keypoints and decisions to words, and the answers to questions."""

from collections.abc import Iterable
from typing import Any

import torch
from rcl_interfaces.msg import SetParametersResult

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Crops, Decision, Event, Question, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.formats.messages import TOPICS
from sign_turntaking.nodes.ask_server import AskServer
from sign_turntaking.nodes.base import StageNode
from sign_turntaking.nodes.running import run_node
from sign_turntaking.parameters import TranslationNodeSettings
from sign_turntaking.words.stage import TranslationStage


class TranslationNode(StageNode):
    settings_type = TranslationNodeSettings
    changeable = ("translation_model", "spelling_model", "vocabulary", "taught_signs")
    outputs = (Translation, Question)
    stage: TranslationStage

    def __init__(self, **options: Any) -> None:
        super().__init__("translation", **options)
        self._names = NameFilter(share_names=self.settings.share_names)
        self._ask = AskServer(self, self._put_question)
        self.add_on_set_parameters_callback(self._on_parameters)

    def load(self) -> TranslationStage:
        torch.set_num_threads(1)  # the tracker needs the cores
        stage = TranslationStage(self.settings)
        self.log_terms()
        return stage

    def listen(self) -> None:
        self.subscribe(Decision, self._on_decision)
        self.subscribe(Question, self._on_recorded_question)
        if self.stage.crops is not None:
            self.subscribe(Crops, self.stage.crops.add)
        self.subscribe(Frame, self._on_frame)
        self.while_active.callback(self._ask.abort, "the translation node was deactivated")

    def emit(self, events: Iterable[Event]) -> None:
        super().emit(map(self._names.public, events))

    def warnings(self) -> Iterable[str]:
        return [*super().warnings(), *self.stage.faults]

    def on_stall(self) -> None:
        self._say(self.stage.flush())
        self._ask.abort("no keypoints arrive")
        if self.count_publishers(TOPICS[Question][0]) == 1:  # a recording's player has gone
            self.stage.ask(Question(is_open=False))

    def wind_down(self) -> bool:
        was_asking = self._ask.is_asking
        self._ask.abort("the translation node has stopped")
        return was_asking

    def _on_frame(self, frame: Frame) -> None:
        self._say(self.stage.push(frame))
        self._ask.see(frame)

    def _on_decision(self, decision: Decision) -> None:
        self._say(self.stage.decide(decision))
        self._ask.hear(decision)

    def _say(self, translations: list[Translation]) -> None:
        self.emit(translations)
        for translation in translations:
            self._ask.hear(translation)

    def _put_question(self, question: Question) -> None:
        if question.is_open and not self.is_active:
            raise InputError("the translation node is not active")
        self.stage.ask(question)

    def _on_recorded_question(self, question: Question) -> None:
        """The node also hears its own, which change nothing."""
        if not self._ask.is_asking:
            self.stage.ask(question)

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        changes = {each.name: each.value for each in parameters if each.name in self.changeable}
        try:
            values = self.settings.model_dump() | changes
            settings = TranslationNodeSettings.parse(values, "parameters")
            if changes and self.stage:
                self.stage.reconfigure(settings)
        except (InputError, OSError) as error:
            return SetParametersResult(successful=False, reason=str(error))
        self.settings = settings
        if self.stage and any(name.endswith("_model") for name in changes):
            self.log_terms()
        return SetParametersResult(successful=True)


def main() -> None:
    run_node(TranslationNode)
