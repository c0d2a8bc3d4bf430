"""Each kind of question, and all that is particular to it."""

from collections import Counter
from decimal import Decimal
from difflib import get_close_matches
from typing import TYPE_CHECKING, Protocol

from sign_translation.common.errors import InputError
from sign_translation.homonyms import key
from sign_translation.menu import MAX_OPTION_LENGTH, Menu, Slots, wordings
from sign_translation.spelling.names import typed_answer, wording_spelled_as
from sign_turntaking.core.events import Question, QuestionKind
from sign_turntaking.core.icons import icons

if TYPE_CHECKING:  # the turn node does without the readers' modules
    from sign_translation.reader import Reader

MAX_NUMBER = 10**15 - 1  # of a range; a browser's numbers are exact up to here
MAX_COMMANDS, MAX_STEPS = 4, 8  # that a screen has room for


class Kind(Protocol):
    has_menu: bool = False  # its answers are known signs, which are sought in the turn
    takes_head: bool = False  # a nod or a shake answers it
    is_spelled: bool = False  # its answer is letters or digits, and its options are private
    in_digits: bool = False
    parts: tuple[str, ...] = ()  # which of "options", "slots" and "range" it may have

    def cards(self, question: Question) -> tuple[str, ...]:
        """The answers that a screen offers."""
        return ()

    def options(self, question: Question) -> tuple[str, ...]:
        """The cards, and the answers that may be signed though they have none."""
        return self.cards(question)

    def menu(self, question: Question, reader: "Reader", *, teachable: bool) -> Menu | Slots | None:
        """The signs that answer it. Raises `InputError` if it cannot be asked of that reader."""
        return None

    def touched(self, question: Question, text: str) -> str | None:
        """The answer that a card or a typed text gives. No near miss is mended."""
        return text if text in self.cards(question) else None

    def wording(self, question: Question, text: str) -> str:
        """Of the option that is `touched`, the wording that was typed, or a card's first.
        It is empty if the text gives no option."""
        return wordings(text)[0] if text in self.cards(question) else ""


class Anything(Kind):
    def touched(self, question: Question, text: str) -> str | None:
        return text


class Choice(Kind):
    has_menu = True
    parts = ("options",)

    def cards(self, question: Question) -> tuple[str, ...]:
        return question.options

    def menu(self, question: Question, reader: "Reader", *, teachable: bool) -> Menu | None:
        labelled = {label.option for label in question.labels}
        return Menu.of(question.options, reader.words, teachable=teachable, optional=labelled)


class Choices(Kind):
    """A choice for each of its slots."""

    has_menu = True
    parts = ("slots",)

    def cards(self, question: Question) -> tuple[str, ...]:
        asked = (slot for slot in question.slots if not slot.optional)
        return tuple(option for slot in asked for option in slot.options)

    def options(self, question: Question) -> tuple[str, ...]:
        return tuple(option for slot in question.slots for option in slot.options)

    def menu(self, question: Question, reader: "Reader", *, teachable: bool) -> Slots:
        options = {slot.name: slot.options for slot in question.slots}
        labelled = {label.option for label in question.labels}
        return Slots.of(options, reader.words, teachable=teachable, optional=labelled)


class YesNo(Kind):
    has_menu = takes_head = True

    def cards(self, question: Question) -> tuple[str, ...]:
        return ("yes", "no")

    def menu(self, question: Question, reader: "Reader", *, teachable: bool) -> Menu | None:
        return Menu.yes_no(reader.words, reader.meanings)


class Spelling(Kind):
    is_spelled = True
    parts: tuple[str, ...] = ("options",)

    def touched(self, question: Question, text: str) -> str | None:
        return typed_answer(text, question.options, question.alphabet)

    def wording(self, question: Question, text: str) -> str:
        option = self.touched(question, text) if question.options else None
        return wording_spelled_as(option, text, question.alphabet) if option else ""


class Number(Spelling):
    in_digits = True
    parts = ("options", "range")

    def touched(self, question: Question, text: str) -> str | None:
        number = super().touched(question, text)
        return number if number and is_in_range(question, number) else None


KINDS: dict[QuestionKind, Kind] = {
    QuestionKind.ANYTHING: Anything(),
    QuestionKind.CHOICE: Choice(),
    QuestionKind.YES_NO: YesNo(),
    QuestionKind.NUMBER: Number(),
    QuestionKind.SPELLING: Spelling(),
    QuestionKind.SLOTS: Choices(),
}


def is_in_range(question: Question, digits: str) -> bool:
    if not question.range:
        return True
    least, greatest = question.range
    return digits.isdecimal() and least <= Decimal(digits) <= greatest  # `int` limits the length


def check_parts(question: Question) -> None:
    """Raises `InputError` for a question that no model could be asked."""
    kind = KINDS[question.kind]
    for part in ("options", "slots", "range"):
        if getattr(question, part) and part not in kind.parts:
            raise InputError(f"a question of the kind {question.kind.name} takes no {part}")
    if question.range:
        _check_range(question)
    if question.slots and all(slot.optional for slot in question.slots):
        raise InputError("a question needs a slot that is not optional")
    _check_once("slot", [slot.name for slot in question.slots])
    _check_once("label of", [label.option for label in question.labels])
    _check_counts(question)
    _check_lengths(question)
    _check_commands(question)
    options = set(kind.options(question))
    for label in question.labels:
        if label.option not in options:
            unknown = f"{label.option!r:.60}"
            raise InputError(f"there is a label for {unknown}, but no such option or card")
        _check_icon(f"option {label.option!r:.60}", label.icon)
    for step in question.steps:
        _check_icon(f"step {step.text!r:.60}", step.icon)
    _check_icon("the question", question.icon)


def _check_counts(question: Question) -> None:
    for part, most in (("commands", MAX_COMMANDS), ("steps", MAX_STEPS)):
        if (count := len(getattr(question, part))) > most:
            raise InputError(f"a question has at most {most} {part}, not {count}")


def _check_lengths(question: Question) -> None:
    labels = (*question.labels, *question.commands)
    parts = {
        "a label, and a slot's name or prompt,": [
            *(text for slot in question.slots for text in (slot.name, slot.prompt)),
            *(text for label in labels for text in (label.text, label.icon, label.picture)),
        ],
        "a command": [command.option for command in question.commands],
        "a step": [text for step in question.steps for text in (step.text, step.icon)],
        "an icon's name": [question.icon],
    }
    for what, texts in parts.items():
        for text in texts:
            if len(text) > MAX_OPTION_LENGTH:
                raise InputError(f"{text!r:.60}: {what} has at most {MAX_OPTION_LENGTH} characters")


def _check_commands(question: Question) -> None:
    every: list[str] = []
    for command in question.commands:
        own = {key(wording) for wording in wordings(command.option)}
        if "" in own:
            raise InputError(f"the command {command.option!r:.60} is empty, or has an empty part")
        _check_icon(f"command {command.option!r:.60}", command.icon)
        every += sorted(own)
    _check_once("command", every)


def _check_icon(owner: str, icon: str) -> None:
    if icon and icon not in icons():
        close = get_close_matches(icon.lower(), icons(), n=3)
        hint = f"did you mean {' or '.join(map(repr, close))}?" if close else "see lucide.dev/icons"
        raise InputError(f"{owner}: there is no icon {icon!r}; {hint}")


def _check_range(question: Question) -> None:
    if question.options:
        raise InputError("a number has either options or a range")
    if len(question.range) != 2 or not 0 <= question.range[0] <= question.range[1] <= MAX_NUMBER:
        raise InputError(
            f"the range is {list(question.range)!r:.60}; it must be the least and the greatest "
            f"answer, from 0 to {MAX_NUMBER:,}"
        )


def _check_once(what: str, names: list[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"the {what} {name!r:.60} is given twice")
