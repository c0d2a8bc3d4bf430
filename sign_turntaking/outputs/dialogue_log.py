"""The visits of a conversation, and each time that a question was put and ended."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from sign_turntaking.core.events import Answer, Event, Floor, Question, Translation

_SAME_STAMP_S = 1e-3


@dataclass
class Visit:
    id: int
    start: float
    end: float
    is_over: bool = False  # or else the recording ends within it


@dataclass(frozen=True)
class Attempt:
    """From a question's opening, or its visitor's arrival, to its answer."""

    question: Question
    start: float
    answer: Answer
    final: Translation | None  # of the turn that ended it


class DialogueLog:
    """A recorder may log two topics' messages in either order, so they are joined afterwards."""

    def __init__(self) -> None:
        self.visits: list[Visit] = []
        self.shown: list[tuple[float, Question]] = []  # each opening and closing, with its time
        self._questions: dict[int, list[tuple[float, Question]]] = {}  # by id, with their times
        self._answers: list[Answer] = []

    def add(self, event: Event, t: float) -> None:
        """`t` is the stamp of the latest frame."""
        present = self.visits[-1] if self.visits and not self.visits[-1].is_over else None
        if present:
            present.end = t
        if isinstance(event, Question):
            self.shown.append((t, event))
        if isinstance(event, Question) and event.is_open:
            self._questions.setdefault(event.id, []).append((t, event))
        elif isinstance(event, Answer):
            self._answers.append(event)
        elif isinstance(event, Floor) and event.visit != (present.id if present else 0):
            if present:
                present.end, present.is_over = event.t, True
            if event.visit:
                self.visits.append(Visit(event.visit, event.t, event.t))

    def attempts(self, translations: Sequence[Translation], origin: float) -> list[Attempt]:
        """In the order of their ends. A standing question begins anew with each answer."""
        verdicts = sorted((each for each in translations if each.is_verdict), key=lambda v: v.t)
        times = [each.t for each in verdicts]
        arrivals = {visit.id: visit.start for visit in self.visits}
        attempts, free_from = [], origin
        for answer in self._answers:
            if not (asked := self._questions.get(answer.question_id)):
                continue  # it ended before it was shown
            asked_t, question = max(
                (each for each in asked if each[0] <= answer.t),
                key=lambda e: e[0],
                default=asked[0],
            )
            start = max(asked_t, free_from, arrivals.get(answer.visit, origin))
            index = bisect_left(times, answer.t - _SAME_STAMP_S)
            is_signed = not answer.touched and not answer.cause and index < len(times)
            has_final = is_signed and times[index] <= answer.t + _SAME_STAMP_S
            final = verdicts[index] if has_final else None
            attempts.append(Attempt(question, min(start, answer.t), answer, final))
            free_from = max(free_from, answer.t)
        return attempts
