"""The dialogue as its visitors lived it. It needs no reference."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from sign_turntaking.core.events import Cause, Outcome, Question
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.outputs.dialogue_log import Attempt
from sign_turntaking.outputs.transcript import Transcript

_STOPPED = (Cause.CAMERA_STOPPED, Cause.NODE_DOWN, Cause.INPUT_ENDED)


class Ending(str, Enum):
    """Of an exchange."""

    ANSWERED = "answered"
    COMMAND = "command"
    ABANDONED = "abandoned"  # the visitor left, or let it pass
    GIVEN_UP = "given up"  # the robot went on without an answer
    CUT_SHORT = "cut short"  # by the camera, a node or the recording's end


class Topic(NamedTuple):
    """What makes two askings the same question. Earlier lines of a prompt hold hints and names."""

    prompt: str
    kind: str
    options: tuple[str, ...]

    @classmethod
    def of(cls, question: Question) -> "Topic":
        last_line = (question.prompt.strip().splitlines() or [""])[-1]
        options = KINDS[question.kind].options(question)
        return cls(last_line, question.kind.name.lower(), options)


@dataclass
class Exchange:
    """One question to one visitor, with each time that it was asked again."""

    topic: Topic
    attempts: list[Attempt]
    start: float  # from the recording's first frame, as is the next
    end: float

    @property
    def visit(self) -> int:
        return self.attempts[0].answer.visit

    @property
    def ending(self) -> Ending:
        answer = self.attempts[-1].answer
        if answer.outcome in (Outcome.ANSWERED, Outcome.COMMAND):
            return Ending[answer.outcome.name]
        if answer.outcome == Outcome.PERSON_LEFT or answer.cause == Cause.TIMEOUT:
            return Ending.ABANDONED
        return Ending.CUT_SHORT if answer.cause in _STOPPED else Ending.GIVEN_UP

    @property
    def is_settled(self) -> bool:
        return self.ending in (Ending.ANSWERED, Ending.COMMAND)

    @property
    def was_tried(self) -> bool:
        outcomes = {attempt.answer.outcome for attempt in self.attempts}
        return self.is_settled or Outcome.NOT_UNDERSTOOD in outcomes

    @property
    def is_by_touch(self) -> bool:
        return self.is_settled and self.attempts[-1].answer.touched

    @property
    def asked_again_for(self) -> list[str]:
        return [why_it_failed(attempt) for attempt in self.attempts[:-1]]


class VisitAccount(NamedTuple):
    number: int  # from 1 in each run of a recording, since live ids start anywhere
    id: int
    start: float
    end: float
    is_over: bool
    exchanges: list[Exchange]
    ending: str


VISIT_ENDINGS = ("finished", "abandoned", "given up", "never answered", "not asked", "cut short")


def why_it_failed(attempt: Attempt) -> str:
    answer = attempt.answer
    if answer.outcome != Outcome.NOT_UNDERSTOOD:
        return (answer.cause or answer.outcome).name.lower().replace("_", " ")
    if answer.touched:
        return "typed no option"
    return attempt.final.reading.doubt.name.lower().replace("_", " ") if attempt.final else "unseen"


def exchanges_of(transcript: Transcript) -> list[Exchange]:
    """Without questions to an empty room, and the first menu's return after an errand, which a
    visitor who has what they came for walks away from."""
    exchanges: list[Exchange] = []
    unsettled: dict[tuple[int, Topic], Exchange] = {}
    for attempt in transcript.attempts():
        visit, topic = attempt.answer.visit, Topic.of(attempt.question)
        if transcript.mode == "robot" and not visit:
            continue
        start, end = attempt.start - transcript.origin, attempt.answer.t - transcript.origin
        if exchange := unsettled.pop((visit, topic), None):
            exchange.attempts.append(attempt)
            exchange.end = end
        else:
            exchanges.append(exchange := Exchange(topic, [attempt], start, end))
        if not exchange.is_settled:
            unsettled[visit, topic] = exchange
    first: dict[int, Exchange] = {}
    return [each for each in exchanges if not _is_idle(each, first.setdefault(each.visit, each))]


def _is_idle(exchange: Exchange, first: Exchange) -> bool:
    is_same_menu = exchange.topic[1:] == first.topic[1:]
    return exchange is not first and is_same_menu and not exchange.was_tried


def accounts_of(transcript: Transcript, exchanges: list[Exchange]) -> list[VisitAccount]:
    by_visit: dict[int, list[Exchange]] = defaultdict(list)
    for exchange in sorted(exchanges, key=lambda each: each.end):
        by_visit[exchange.visit].append(exchange)
    origin = transcript.origin
    return [
        VisitAccount(
            number,
            visit.id,
            max(0.0, visit.start - origin),
            max(0.0, visit.end - origin),
            visit.is_over,
            by_visit[visit.id],
            _ending_of(by_visit[visit.id], is_over=visit.is_over),
        )
        for number, visit in enumerate(transcript.dialogue.visits, 1)
    ]


def _ending_of(exchanges: list[Exchange], *, is_over: bool) -> str:
    if not is_over or (exchanges and exchanges[-1].ending == Ending.CUT_SHORT):
        return "cut short"
    if not any(exchange.was_tried for exchange in exchanges):
        return "never answered" if exchanges else "not asked"
    return "finished" if exchanges[-1].is_settled else exchanges[-1].ending.value
