"""Which question a turn answers."""

import math
from collections import deque
from typing import NamedTuple

from sign_turntaking.core.events import Question

_REMEMBERED = 64


class Asked(NamedTuple):
    t: float
    question: Question


class Questions:
    """A claim may arrive after a later question has, so the last few are kept with their stamps."""

    def __init__(self) -> None:
        self._history = deque([Asked(-math.inf, Question(is_open=False))], _REMEMBERED)

    @property
    def latest(self) -> Question:
        return self._history[-1].question

    def add(self, t: float, question: Question) -> None:
        self._history.append(Asked(t, question))

    def before(self, t: float) -> Question:
        earlier = [asked for asked in self._history if asked.t < t]
        return (earlier[-1] if earlier else self._history[0]).question

    def opened_between(self, start: float, end: float) -> bool:
        return any(start <= t < end and question.is_open for t, question in self._history)

    def start_over(self) -> None:
        """Time starts again, and the latest question holds from its beginning."""
        self._history = deque([Asked(-math.inf, self.latest)], _REMEMBERED)
