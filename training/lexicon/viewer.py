"""A robot that watches the figure sign."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from sign_translation.inputs.utterance import Utterance
from sign_translation.reading import Reading
from sign_translation.signs.reader import SignReader
from sign_translation.signs.taught_signs import MAX_EXAMPLES, TaughtSign, TaughtSigns
from sign_turntaking.core.events import Question, Translation
from sign_turntaking.core.keypoints import Points, Signer
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.perception.scene import Scene
from sign_turntaking.pipeline import Pipeline

_SIZE = (720, 720)
_BEFORE_FRAMES, _AFTER_FRAMES = 10, 120
_BETWEEN_S = 10.0  # so long that each performance is a new visit


class Viewer:
    def __init__(self, **settings: str) -> None:
        quick = {"turn_model": "none", "preset": "quick", "taught_signs": ""}
        self._pipeline = Pipeline(PipelineSettings.parse(quick | settings, "the viewer"))
        self._scene, self._t = Scene(), 0.0

    @property
    def reader(self) -> SignReader:
        reader = self._pipeline.reader.translator.reader
        assert isinstance(reader, SignReader)
        return reader

    def watch(self, points: Points, question: Question | None = None) -> Reading:
        """What it makes of the first turn in a performance's points."""
        self._t += _BETWEEN_S

        for index in range(-_BEFORE_FRAMES, len(points) + _AFTER_FRAMES):
            self._t += 1 / RATE_HZ
            signer = Signer(1, points[np.clip(index, 0, len(points) - 1)], _SIZE)
            asked = [question] if question and index == 0 else []
            for event in self._pipeline.push(*asked, self._scene.update(self._t, _SIZE, [signer])):
                if isinstance(event, Translation) and event.final:
                    return event.reading
        return Reading()


class Learner(Viewer):
    """`open`, which knows only the signs that it is taught: the rivals, and one word in turn."""

    def __init__(self, folder: Path, rivals: Mapping[str, Sequence[Utterance]]) -> None:
        self._store, self._rivals = TaughtSigns(folder), rivals
        for word, examples in rivals.items():
            self._teach(word, examples)
        super().__init__(translation_model="open", taught_signs=str(folder))

    def watch_after(self, word: str, examples: Sequence[Utterance], points: Points) -> Reading:
        """With the word taught from these examples alone."""
        self._teach(word, examples)
        reading = self.watch(points)
        self._teach(word, self._rivals.get(word, ()))
        return reading

    def _teach(self, word: str, examples: Sequence[Utterance]) -> None:
        self._store.save(TaughtSign(word, examples[:MAX_EXAMPLES]))
