"""What the visitor is shown of their latest turn or touch."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from sign_translation.reading import Doubt, options_of
from sign_turntaking.core.events import (
    NO_QUESTION,
    Answer,
    Caption,
    Outcome,
    Output,
    Question,
    Translation,
)
from sign_turntaking.core.question_kinds import KINDS


class Shown(NamedTuple):
    """A `Status`'s caption."""

    caption: Caption = Caption.NONE
    text: str = ""
    doubt: Doubt = Doubt.NONE
    options: tuple[str, ...] = ()


class Captions:
    """A caption ends with its visit, or when the robot goes on. A doubt stays while the same
    question is asked again, since it is the reason."""

    def __init__(self) -> None:
        self._shown, self._visit = Shown(), 0
        self._question = NO_QUESTION  # the latest to open

    def of(self, visit: int) -> Shown:
        return self._shown if 0 < visit == self._visit else Shown()

    def clear(self) -> None:
        self._shown = Shown()

    def doubt(self, doubt: Doubt, visit: int, letters: str = "") -> None:
        self._show(Shown(Caption.DOUBTED, letters, doubt), visit)

    def read(self, said: Translation, question: Question, visit: int) -> None:
        """A doubted guess is never shown as if it had been said, but its letters are."""
        reading = said.reading
        if not said.is_verdict:
            if reading.doubt == Doubt.SPELLING:
                self._show(Shown(Caption.LETTERS, reading.text.upper()), visit)
        elif reading.understood:
            self._show(Shown(Caption.UNDERSTOOD, reading.text), visit)
        elif KINDS[question.kind].is_spelled and all(len(each) == 1 for each in reading.glosses):
            self.doubt(reading.doubt, visit, "".join(reading.glosses))
        else:
            self.doubt(reading.doubt, visit)

    def update(self, events: Iterable[Output]) -> None:
        for event in events:
            if isinstance(event, Answer):
                self._note_answer(event)
            elif isinstance(event, Question) and event.is_open:
                is_asked_again = replace(event, id=self._question.id) == self._question
                if not (is_asked_again and self._shown.caption == Caption.DOUBTED):
                    self.clear()
                self._question = event

    def _note_answer(self, answer: Answer) -> None:
        """Only the answer tells what became of a touch, and how the slots were filled."""
        if answer.translation is None:
            return
        reading = answer.translation.reading
        if answer.outcome == Outcome.COMMAND:
            self.clear()
        elif answer.outcome == Outcome.ANSWERED:
            caption = Caption.TOUCHED if answer.touched else Caption.UNDERSTOOD
            name = reading.wording if KINDS[self._question.kind].is_spelled else ""
            shown = Shown(caption, name or answer.answer, options=options_of(answer.slots))
            self._show(shown, answer.visit)
        elif answer.touched:
            self.doubt(reading.doubt, answer.visit)

    def _show(self, shown: Shown, visit: int) -> None:
        self._shown, self._visit = shown, visit
