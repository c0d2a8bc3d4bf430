"""What a dialogue is written against, and a scripted visitor to test one with. No ROS is needed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from sign_translation.common.errors import InputError
from sign_translation.homonyms import key
from sign_translation.reading import Alternative, Doubt
from sign_turntaking.conversation.asking import check_timeout
from sign_turntaking.core.events import Cause, Outcome, Question, QuestionKind
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.parameters import TranslationSettings


class Dialogue(Protocol):
    """`Asker` and `ScriptedVisitor` follow it. Each question waits, and gives a result with the
    fields of `Result`. A `timeout_s` of 0 means 15 s."""

    def put(self, question: Question) -> Any: ...

    def show(self, text: str = "", clip: str = "") -> None:
        """On the screen, until the next question or the visitor's departure. It does not wait."""

    def choice(self, prompt: str, options: Sequence[str], timeout_s: float = 0.0) -> Any:
        return self.put(Question(QuestionKind.CHOICE, tuple(options), prompt, timeout_s=timeout_s))

    def yes_no(self, prompt: str, timeout_s: float = 0.0) -> Any:
        return self.put(Question(QuestionKind.YES_NO, (), prompt, timeout_s=timeout_s))

    def spelling(self, prompt: str, names: Sequence[str] = (), timeout_s: float = 0.0) -> Any:
        return self.put(Question(QuestionKind.SPELLING, tuple(names), prompt, timeout_s=timeout_s))

    def number(self, prompt: str, timeout_s: float = 0.0) -> Any:
        return self.put(Question(QuestionKind.NUMBER, (), prompt, timeout_s=timeout_s))


@dataclass(frozen=True)
class Guess:
    """The best reading of a turn, and why it is not understood."""

    text: str = ""
    doubt: Doubt = Doubt.NONE
    alternatives: tuple[Alternative, ...] = ()


@dataclass(frozen=True)
class Result:
    """The fields of `Ask.Result` by which a dialogue goes on."""

    outcome: Outcome
    answer: str = ""
    message: str = ""
    cause: Cause = Cause.NONE
    translation: Guess = Guess()
    touched: bool = False
    visit: int = 0


Reply = str | Guess | Doubt | Outcome | Cause


class ScriptedVisitor(Dialogue):
    """It gives the `replies` in order, and then leaves. It refuses what a robot with those
    `settings` would, which uses no reply up.

    A reply is what they sign or spell, a `Doubt` or a `Guess` for a turn that is not understood,
    `Outcome.PERSON_LEFT`, or the `Cause` of no answer.
    """

    def __init__(
        self, replies: Iterable[Reply], settings: TranslationSettings | None = None
    ) -> None:
        from sign_turntaking.words.stage import ReadingStage  # an `Asker` needs no torch

        self.asked: list[Question] = []
        self.shown: list[str] = []
        self._replies, self._visit = iter(replies), 1
        self._reader = ReadingStage(settings or TranslationSettings())

    def show(self, text: str = "", clip: str = "") -> None:
        self.shown.append(text)

    def put(self, question: Question) -> Result:
        try:
            check_timeout(question.timeout_s)
            question = self._reader.check(question)
        except InputError as error:
            return Result(Outcome.REFUSED, message=str(error))
        self.asked.append(question)
        result = replace(self._reply_to(question), visit=self._visit)
        self._visit += result.outcome == Outcome.PERSON_LEFT
        return result

    def _reply_to(self, question: Question) -> Result:
        match reply := next(self._replies, Outcome.PERSON_LEFT):
            case Outcome() if reply == Outcome.PERSON_LEFT:
                return Result(Outcome.PERSON_LEFT, message="the person left")
            case Outcome() if reply == Outcome.NO_ANSWER:
                return Result(Outcome.NO_ANSWER, message=Cause.TIMEOUT.message, cause=Cause.TIMEOUT)
            case Cause():
                return Result(Outcome.NO_ANSWER, message=reply.message, cause=reply)
            case Doubt():
                return _result_of(Guess(doubt=reply))
            case Guess():
                return _result_of(reply)
            case str():
                option = _option(question, reply)
                return _result_of(Guess(option) if option else Guess(reply, Doubt.UNEXPECTED))
        raise InputError(f"{reply!r} is no reply; give a text, a doubt or PERSON_LEFT")


def _option(question: Question, signed: str) -> str | None:
    """Any wording of an option stands for it."""
    kind = KINDS[question.kind]
    cards = (card for card in kind.cards(question) if key(signed) in map(key, card.split("|")))
    return kind.touched(question, next(cards, signed))


def _result_of(guess: Guess) -> Result:
    if guess.doubt:
        return Result(Outcome.NOT_UNDERSTOOD, message=guess.doubt.name.lower(), translation=guess)
    return Result(Outcome.ANSWERED, guess.text, translation=guess)
