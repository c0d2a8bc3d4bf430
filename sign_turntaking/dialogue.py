"""What a dialogue is written against, and a scripted visitor to test one with. No ROS is needed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from sign_translation.common.errors import InputError
from sign_translation.homonyms import key
from sign_translation.menu import Menu
from sign_translation.reading import Alternative, Doubt, Reading, Slot, fill_slots, options_of
from sign_turntaking.conversation.asking import check_timeout
from sign_turntaking.core.events import Cause, Label, Outcome, Question, QuestionKind, SlotMenu
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.parameters import TranslationSettings

_TURN_ENDED = (Outcome.ANSWERED, Outcome.NOT_UNDERSTOOD)


class Dialogue(Protocol):
    """`Asker` and `ScriptedVisitor` follow it. Each question waits, and gives a result with the
    fields of `Result`. A `timeout_s` of 0 means 15 s."""

    def put(self, question: Question) -> Any: ...

    def show(self, text: str = "", clip: str = "") -> None:
        """On the screen, until the next question or the visitor's departure. It does not wait."""

    def choice(
        self,
        prompt: str,
        options: Sequence[str],
        timeout_s: float = 0.0,
        *,
        labels: Sequence[Label] = (),
    ) -> Any:
        question = Question(QuestionKind.CHOICE, tuple(options), prompt, timeout_s=timeout_s)
        return self.put(replace(question, labels=tuple(labels)))

    def yes_no(self, prompt: str, timeout_s: float = 0.0) -> Any:
        return self.put(Question(QuestionKind.YES_NO, (), prompt, timeout_s=timeout_s))

    def spelling(self, prompt: str, names: Sequence[str] = (), timeout_s: float = 0.0) -> Any:
        return self.put(Question(QuestionKind.SPELLING, tuple(names), prompt, timeout_s=timeout_s))

    def number(self, prompt: str, timeout_s: float = 0.0, *, between: Sequence[int] = ()) -> Any:
        """`between` is the least and the greatest answer."""
        question = Question(QuestionKind.NUMBER, (), prompt, timeout_s=timeout_s)
        return self.put(replace(question, range=tuple(between)))

    def slots(
        self,
        prompt: str,
        slots: Sequence[SlotMenu],
        timeout_s: float = 0.0,
        *,
        labels: Sequence[Label] = (),
        visit: int = 0,
    ) -> Any:
        question = Question(QuestionKind.SLOTS, (), prompt, timeout_s=timeout_s, visit=visit)
        return self.put(replace(question, slots=tuple(slots), labels=tuple(labels)))

    def fill(
        self,
        prompt: str,
        slots: Sequence[SlotMenu],
        timeout_s: float = 0.0,
        *,
        labels: Sequence[Label] = (),
        tries: int = 2,
    ) -> tuple[dict[str, str], Any]:
        """Asks for all the slots, and then asks the same visitor only for those that are missing.

        It gives up once `tries` questions in a row have filled none, or when no answer can come.
        It gives the options by their slots' names, and the last question's result.
        """
        filled: dict[str, str] = {}
        failures = visit = 0
        while True:
            result = self.slots(prompt, slots, timeout_s, labels=labels, visit=visit)
            filled |= {slot.name: slot.option for slot in result.slots if slot.option}
            failures = 0 if result.outcome == Outcome.ANSWERED else failures + 1
            slots = [slot for slot in slots if slot.name not in filled]
            may_go_on = result.outcome in _TURN_ENDED or result.cause == Cause.TIMEOUT
            if not slots or failures >= tries or not may_go_on:
                return filled, result
            labels = [each for each in labels if any(each.option in s.options for s in slots)]
            if len(slots) == 1:
                prompt = slots[0].prompt or prompt
            visit = result.visit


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
    slots: tuple[Slot, ...] = ()
    touch_only: tuple[str, ...] = ()


Reply = str | Guess | Doubt | Outcome | Cause


class ScriptedVisitor(Dialogue):
    """It gives the `replies` in order, and then leaves. It refuses what a robot with those
    `settings` would, which uses no reply up.

    A reply is what they sign, spell or touch, a `Doubt` or a `Guess` for a turn that is not
    understood, `Outcome.PERSON_LEFT`, or the `Cause` of no answer.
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
        options = options_of(result.slots) or (result.answer,)
        touched = set(options) <= set(question.touch_only)
        slots = question.filled_with(result.slots)
        return replace(result, touched=touched, slots=slots, touch_only=question.touch_only)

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
                reading = self._read(question, reply)
                return _result_of(Guess(reading.text, reading.doubt), reading.slots)
        raise InputError(f"{reply!r} is no reply; give a text, a doubt or PERSON_LEFT")

    def _read(self, question: Question, text: str) -> Reading:
        if question.slots:
            return fill_slots({s.name: self._choose(s.options, text) for s in question.slots})
        kind = KINDS[question.kind]
        if answer := kind.touched(question, text):
            return Reading(text=answer, confidence=1.0, understood=True)
        return self._choose(kind.cards(question), text)

    def _choose(self, options: Sequence[str], text: str) -> Reading:
        """Any wording of an option stands for it, also among other words."""
        words = tuple(key(text).split())
        negations = list(filter(self._reader.translator.reader.meanings.negates, words))
        option, doubt = _menu_of(options).judge(words, negations)
        return Reading(text=option or text, confidence=1.0).doubted(doubt)


def _menu_of(options: Sequence[str]) -> Menu:
    """By the words of a reply, whether or not they have signs."""
    wordings = ((wording, option) for option in options for wording in option.split("|"))
    return Menu({tuple(key(wording).split()): option for wording, option in wordings})


def _result_of(guess: Guess, slots: tuple[Slot, ...] = ()) -> Result:
    if guess.doubt:
        doubt = guess.doubt.name.lower()
        return Result(Outcome.NOT_UNDERSTOOD, message=doubt, translation=guess, slots=slots)
    return Result(Outcome.ANSWERED, guess.text, translation=guess, slots=slots)
