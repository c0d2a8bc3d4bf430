"""The translation node: it reads the segments that the turn node gives it."""

import threading
from collections.abc import Collection, Iterable
from typing import Any

from sign_turntaking.core.events import NO_QUESTION, Crops, Question
from sign_turntaking.core.process_pool import give_torch_one_thread
from sign_turntaking.core.segments import ReaderStatus, Segment
from sign_turntaking.formats.decoding import decode
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.running import run_node
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.srv import Read
from sign_turntaking.words.stage import ReadingStage

_SIGN_OF_LIFE_S = _TAUGHT_SIGNS_S = 0.5
_LOADING_S = 0.1  # between two slices of loading, which leaves half of the time for reading


class TranslationNode(StageNode):
    default_name = "translation"
    changeable = ("translation_model", "spelling_model", "vocabulary", "taught_signs")
    outputs = (ReaderStatus,)
    reads_frames = False
    stage: ReadingStage
    _question = NO_QUESTION  # the open one, which another model must be able to read too

    def load(self) -> ReadingStage:
        give_torch_one_thread()  # the tracker needs the cores
        stage = ReadingStage(self.settings)
        self.log_terms()
        return stage

    def listen(self) -> None:
        self.subscribe(Question, self._on_question)
        if self.stage.crops is not None:
            self.subscribe(Crops, self.stage.crops.add)
        self.serve(Read, "read", self._on_read)
        self.every(_TAUGHT_SIGNS_S, lambda: self.stage.translator.refresh())
        self.every(_LOADING_S, self._load_more_signs)
        stop = threading.Event()
        heart = threading.Thread(target=self._give_signs_of_life, args=[stop], daemon=True)
        heart.start()
        self.while_active.callback(heart.join)
        self.while_active.callback(stop.set)

    def warnings(self) -> Iterable[str]:
        yield from [*super().warnings(), *self.stage.faults]
        if (signs := self.stage.translator.taught_signs) and signs.pending:
            yield f"taught signs are loading, with {signs.pending} to go"

    def reconfigure(self, settings: TranslationSettings, changed: Collection[str]) -> None:
        if self.stage:
            self.stage.reconfigure(settings, self._question)
        self.settings = settings
        if self.stage and any(name.endswith("_model") for name in changed):
            self.log_terms()

    def _load_more_signs(self) -> None:
        if signs := self.stage.translator.taught_signs:
            signs.load_more()

    def _give_signs_of_life(self, stop: threading.Event) -> None:
        """In a thread of their own, so that a slow model is not taken for a dead node."""
        while not stop.is_set():
            self.emit([self.stage.status])
            stop.wait(_SIGN_OF_LIFE_S)
        self.emit([ReaderStatus(is_up=False)])

    def _on_read(self, request: Any, response: Any) -> Any:
        segment = decode(Segment, request.segment)
        self.encoder.count_from(request.segment.header)
        with self.health.working(0.0):  # segments come at no steady rate
            response.readout = self.encoder.encode(self.stage.read(segment))
        return response

    def _on_question(self, question: Question) -> None:
        self._question = question if question.is_open else NO_QUESTION


def main() -> None:
    run_node(TranslationNode)
