"""What a dialogue is written against."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from sign_translation.reading import Alternative, Doubt, Slot
from sign_turntaking.core.events import Cause, Label, Outcome, Question, QuestionKind, SlotMenu

_TURN_ENDED = (Outcome.ANSWERED, Outcome.NOT_UNDERSTOOD)


@dataclass(frozen=True)
class Prompt:
    """In writing, as signs with spaces between them, and as the name of an icon."""

    text: str
    signs: str = ""
    icon: str = ""


def question_of(kind: QuestionKind, prompt: str | Prompt, **parts: Any) -> Question:
    prompt = Prompt(prompt) if isinstance(prompt, str) else prompt
    signs = tuple(prompt.signs.split())
    return Question(kind, prompt=prompt.text, signs=signs, icon=prompt.icon, **parts)


class Dialogue(Protocol):
    """`Asker`, `Guide` and `ScriptedVisitor` follow it. Each question waits, and gives a result
    with the fields of `Result`. A `timeout_s` of 0 means 15 s."""

    def put(self, question: Question) -> Any: ...

    def show(self, text: str = "", clip: str = "", icon: str = "") -> None:
        """On the screen, until the next question or the visitor's departure. It does not wait."""

    def say(self, signs: str, text: str = "", icon: str = "") -> Any:
        """Signs a row, which has spaces between its signs, and shows the text and icon if given.
        It waits, and gives a result with the fields of `Said`."""

    def choice(
        self,
        prompt: str | Prompt,
        options: Sequence[str],
        timeout_s: float = 0.0,
        *,
        labels: Sequence[Label] = (),
    ) -> Any:
        parts = {"options": tuple(options), "labels": tuple(labels)}
        return self.put(question_of(QuestionKind.CHOICE, prompt, timeout_s=timeout_s, **parts))

    def yes_no(self, prompt: str | Prompt, timeout_s: float = 0.0) -> Any:
        return self.put(question_of(QuestionKind.YES_NO, prompt, timeout_s=timeout_s))

    def spelling(
        self, prompt: str | Prompt, names: Sequence[str] = (), timeout_s: float = 0.0
    ) -> Any:
        kind = QuestionKind.SPELLING
        return self.put(question_of(kind, prompt, options=tuple(names), timeout_s=timeout_s))

    def number(
        self, prompt: str | Prompt, timeout_s: float = 0.0, *, between: Sequence[int] = ()
    ) -> Any:
        """`between` is the least and the greatest answer."""
        kind = QuestionKind.NUMBER
        return self.put(question_of(kind, prompt, range=tuple(between), timeout_s=timeout_s))

    def slots(
        self,
        prompt: str | Prompt,
        slots: Sequence[SlotMenu],
        timeout_s: float = 0.0,
        *,
        labels: Sequence[Label] = (),
        visit: int = 0,
    ) -> Any:
        question = question_of(QuestionKind.SLOTS, prompt, timeout_s=timeout_s, visit=visit)
        return self.put(replace(question, slots=tuple(slots), labels=tuple(labels)))

    def fill(
        self,
        prompt: str | Prompt,
        slots: Sequence[SlotMenu],
        timeout_s: float = 0.0,
        *,
        labels: Sequence[Label] = (),
        tries: int = 2,
    ) -> tuple[dict[str, str], Any]:
        """Asks for all the slots, and then asks the same visitor only for those that are missing
        and not optional.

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
            needed = [slot for slot in slots if not slot.optional]
            may_go_on = result.outcome in _TURN_ENDED or result.cause == Cause.TIMEOUT
            if not needed or failures >= tries or not may_go_on:
                return filled, result
            labels = [each for each in labels if any(each.option in s.options for s in slots)]
            if len(needed) == 1:
                prompt = needed[0].prompt or prompt
            visit = result.visit


@dataclass(frozen=True)
class Guess:
    """The best reading of a turn, and why it is not understood."""

    text: str = ""
    doubt: Doubt = Doubt.NONE
    alternatives: tuple[Alternative, ...] = ()
    wording: str = ""  # of an option such as "Robert|Bob", the one that was given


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
