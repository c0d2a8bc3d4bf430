"""The translation node: it reads the segments that the turn node gives it."""

import threading
from collections.abc import Iterable
from typing import Any

import torch
from rcl_interfaces.msg import SetParametersResult

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import NO_QUESTION, Crops, Question
from sign_turntaking.core.segments import ReaderStatus, Segment
from sign_turntaking.formats.decoding import decode
from sign_turntaking.nodes.base import StageNode
from sign_turntaking.nodes.matching import steady_timer
from sign_turntaking.nodes.running import run_node
from sign_turntaking.parameters import TranslationNodeSettings
from sign_turntaking.srv import Read
from sign_turntaking.words.stage import ReadingStage

_SIGN_OF_LIFE_S = _TAUGHT_SIGNS_S = 0.5


class TranslationNode(StageNode):
    settings_type = TranslationNodeSettings
    changeable = ("translation_model", "spelling_model", "vocabulary", "taught_signs")
    outputs = (ReaderStatus,)
    reads_frames = False
    stage: ReadingStage

    def __init__(self, **options: Any) -> None:
        super().__init__("translation", **options)
        self._question = NO_QUESTION  # which another model must be able to read too
        self.add_on_set_parameters_callback(self._on_parameters)

    def load(self) -> ReadingStage:
        torch.set_num_threads(1)  # the tracker needs the cores
        stage = ReadingStage(self.settings)
        self.log_terms()
        return stage

    def listen(self) -> None:
        undo = self.while_active.callback
        self.subscribe(Question, self._on_question)
        if self.stage.crops is not None:
            self.subscribe(Crops, self.stage.crops.add)
        undo(self.destroy_service, self.create_service(Read, "read", self._on_read))
        refresh = steady_timer(self, _TAUGHT_SIGNS_S, lambda: self.stage.translator.refresh())
        undo(self.destroy_timer, refresh)
        stop = threading.Event()
        heart = threading.Thread(target=self._give_signs_of_life, args=[stop], daemon=True)
        heart.start()
        undo(heart.join)
        undo(stop.set)

    def warnings(self) -> Iterable[str]:
        return [*super().warnings(), *self.stage.faults]

    def wind_down(self) -> bool:
        self.while_active.close()
        return False

    def _give_signs_of_life(self, stop: threading.Event) -> None:
        """In a thread of their own, so that a slow model is not taken for a dead node."""
        while not stop.is_set():
            self.emit([self.stage.status])
            stop.wait(_SIGN_OF_LIFE_S)
        self.emit([ReaderStatus(is_up=False)])

    def _on_read(self, request: Any, response: Any) -> Any:
        segment = decode(Segment, request.segment)
        self.encoder.follow(request.segment.header)
        with self.health.working(0.0):  # segments come at no steady rate
            response.readout = self.encoder.encode(self.stage.read(segment))
        return response

    def _on_question(self, question: Question) -> None:
        self._question = question if question.is_open else NO_QUESTION

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        changes = {each.name: each.value for each in parameters if each.name in self.changeable}
        try:
            values = self.settings.model_dump() | changes
            settings = TranslationNodeSettings.parse(values, "parameters")
            if changes and self.stage:
                self.stage.reconfigure(settings, self._question)
        except (InputError, OSError) as error:
            return SetParametersResult(successful=False, reason=str(error))
        self.settings = settings
        if self.stage and any(name.endswith("_model") for name in changes):
            self.log_terms()
        return SetParametersResult(successful=True)


def main() -> None:
    run_node(TranslationNode)
