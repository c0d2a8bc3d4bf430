"""Each kind of question, and all that is particular to it."""

from typing import TYPE_CHECKING, Protocol

from sign_translation.common.errors import InputError
from sign_translation.menu import Menu
from sign_translation.spelling.names import typed_answer
from sign_turntaking.core.events import Question, QuestionKind

if TYPE_CHECKING:  # a reader loads torch, which the turn node does without
    from sign_translation.reader import Reader


class Kind(Protocol):
    is_brief: bool = False  # one sign answers it, so a short turn needs no patience
    takes_head: bool = False  # a nod or a shake answers it
    is_spelled: bool = False  # its answer is letters or digits, and its options are private
    in_digits: bool = False

    def cards(self, question: Question) -> tuple[str, ...]:
        """The answers that a screen offers."""
        return ()

    def menu(self, question: Question, reader: "Reader", *, teachable: bool) -> Menu | None:
        """The signs that answer it. Raises `InputError` if it cannot be asked of that reader."""
        if question.options:
            raise InputError("a question of this kind takes no options")
        return None

    def touched(self, question: Question, text: str) -> str | None:
        """The answer that a card or a typed text gives. No near miss is mended."""
        return text if text in self.cards(question) else None


class Anything(Kind):
    def touched(self, question: Question, text: str) -> str | None:
        return text


class Choice(Kind):
    is_brief = True

    def cards(self, question: Question) -> tuple[str, ...]:
        return question.options

    def menu(self, question: Question, reader: "Reader", *, teachable: bool) -> Menu | None:
        return Menu.of(question.options, reader.words, teachable=teachable)


class YesNo(Kind):
    is_brief = takes_head = True

    def cards(self, question: Question) -> tuple[str, ...]:
        return ("yes", "no")

    def menu(self, question: Question, reader: "Reader", *, teachable: bool) -> Menu | None:
        Kind.menu(self, question, reader, teachable=teachable)
        return Menu.yes_no(reader.words, reader.meanings)


class Spelling(Kind):
    is_spelled = True

    def menu(self, question: Question, reader: "Reader", *, teachable: bool) -> Menu | None:
        return None

    def touched(self, question: Question, text: str) -> str | None:
        return typed_answer(text, question.options, question.alphabet)


class Number(Spelling):
    in_digits = True


KINDS: dict[QuestionKind, Kind] = {
    QuestionKind.ANYTHING: Anything(),
    QuestionKind.CHOICE: Choice(),
    QuestionKind.YES_NO: YesNo(),
    QuestionKind.NUMBER: Number(),
    QuestionKind.SPELLING: Spelling(),
}
