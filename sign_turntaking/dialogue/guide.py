"""Leading a visitor through errands, with a way back and a way to a person at every question."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt, Slot
from sign_turntaking.core.events import Label, Outcome, Question, QuestionKind, Step
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.dialogue.protocol import Dialogue, Guess, Prompt, Result, question_of

_TRIES = 2


class Phrases(NamedTuple):
    """All that a `Guide` says of its own. Give others for another language."""

    back: Label = Label("wrong|back", "Back", "undo-2")
    start_again: Label = Label("start|start again", "Start again", "house")
    person: Label = Label("help", "Call a person", "bell")
    start_again_question: Prompt = Prompt("Start again?", "start again", "house")
    person_question: Prompt = Prompt("Call a person?", "you want help", "bell")
    person_called: Prompt = Prompt("A person is coming.\nPlease wait here.", "wait", "hourglass")
    is_right: Prompt = Prompt("Is that right?", "yes no")


class PersonNeededError(Exception):
    """It ends an errand. Its text is the reason, for whoever is called."""


class _VisitorLeftError(Exception):
    pass


class _WentBackError(Exception):
    """The errand is to run again, on the answers that still stand."""


class _Given(NamedTuple):
    result: Any
    is_passed_over: bool  # on the way back, as a confirmation is


Errand = Callable[["Guide", Prompt], Prompt]


class Guide(Dialogue):
    """A `Dialogue` whose questions always come back answered.

    It asks again after a doubt or a timeout, and offers "back", "start again" and "call a person".
    To go back, it runs the errand again with the answers that still stand. So an errand must ask
    the same for the same answers, and act only after its last question.
    """

    def __init__(
        self, dialogue: Dialogue, phrases: Phrases | None = None, *, timeout_s: float = 60.0
    ) -> None:
        self.phrases = phrases or Phrases()
        self._dialogue, self._timeout_s = dialogue, timeout_s
        self._given: list[_Given] = []
        self._position = 0  # of the errand's next question among them
        self._steps: tuple[Step, ...] = ()
        self._visit, self._has_served = 0, False

    def serve(self, errand: Errand, opening: Prompt, call_person: Callable[[str], object]) -> None:
        """One visit. `errand(guide, opening)` asks its first question with `opening`, and gives
        its result as a prompt, which opens the next errand. `call_person` gets the reason."""
        self._visit, self._has_served = 0, False
        latest = opening
        with suppress(_VisitorLeftError):
            while True:
                try:
                    latest = self._run(errand, latest, opening)
                except PersonNeededError as reason:
                    call_person(str(reason))
                    latest = self.phrases.person_called
                self._has_served = True

    def plan(self, *steps: Step) -> None:
        """The errand's steps, for the screen."""
        self._steps = steps

    def advance(self) -> None:
        """The present step is done."""
        done = sum(step.done for step in self._steps) + 1
        self._steps = tuple(replace(step, done=n < done) for n, step in enumerate(self._steps))

    def confirm(self, prompt: str | Prompt) -> None:
        """It returns on a yes. A no leads back to the last question."""
        if self._answer(question_of(QuestionKind.YES_NO, prompt), confirms=True).answer != "yes":
            self._go_back()

    def read_back(self, text: str, signs: str = "") -> None:
        """As `confirm`, of an answer."""
        self.confirm(self._is_it(text, signs))

    def put(self, question: Question) -> Any:
        return self._answer(question, confirms=False)

    def show(self, text: str = "", clip: str = "", icon: str = "") -> None:
        if not self._is_repeating:
            self._dialogue.show(text, clip, icon)

    def say(self, signs: str, text: str = "", icon: str = "") -> Any:
        if not self._is_repeating:
            self._given.append(_Given(self._dialogue.say(signs, text, icon), is_passed_over=True))
        return self._next_given()

    @property
    def _is_repeating(self) -> bool:
        return self._position < len(self._given)

    def _run(self, errand: Errand, opening: Prompt, plain_opening: Prompt) -> Prompt:
        """On the way back, the last errand's result would pass for this one's."""
        self._given = []
        while True:
            self._position, self._steps = 0, ()
            with suppress(_WentBackError):
                return errand(self, opening)
            opening = plain_opening

    def _next_given(self) -> Any:
        self._position += 1
        return self._given[self._position - 1].result

    def _answer(self, question: Question, *, confirms: bool) -> Any:
        phrases = self.phrases
        while not self._is_repeating:
            ways_back = (phrases.back, phrases.start_again) if self._has_answers else ()
            result = self._ask(replace(question, commands=(*ways_back, phrases.person)))
            if result.outcome == Outcome.ANSWERED:
                self._given.append(_Given(result, confirms))
            else:
                self._obey(result.answer)
        return self._next_given()

    @property
    def _has_answers(self) -> bool:
        return not all(each.is_passed_over for each in self._given)

    def _go_back(self) -> None:
        """To the last question that was no confirmation."""
        while self._given and self._given.pop().is_passed_over:
            pass
        raise _WentBackError

    def _obey(self, command: str) -> None:
        """It returns if the visitor has taken the command back."""
        phrases = self.phrases
        if command == phrases.back.option:
            self._go_back()
        elif command == phrases.start_again.option:
            if self._agrees(phrases.start_again_question):
                self._given = []
                raise _WentBackError
        elif self._agrees(phrases.person_question):
            raise PersonNeededError("the visitor asked for a person")

    def _agrees(self, prompt: Prompt) -> bool:
        """A question of the guide's own. To call a person once more is to say yes to that."""
        question = question_of(QuestionKind.YES_NO, prompt, commands=(self.phrases.person,))
        while (result := self._ask(question)).outcome == Outcome.COMMAND:
            if prompt == self.phrases.person_question:
                return True
            self._obey(result.answer)
        return bool(result.answer == "yes")

    def _ask(self, question: Question) -> Any:
        """Until it is answered, or a command is given."""
        timeout_s = question.timeout_s or self._timeout_s
        question = replace(question, timeout_s=timeout_s, steps=self._steps)
        failures = 0
        while True:
            result = self._dialogue.put(replace(question, visit=self._visit))
            self._visit = self._visit or result.visit
            if result.outcome in (Outcome.ANSWERED, Outcome.COMMAND):
                return result
            if result.outcome == Outcome.REFUSED:
                # If not even the first can be asked, calling a person would go on for ever.
                error = PersonNeededError if self._has_answers else InputError
                raise error(f"a question was refused: {result.message}")
            if result.outcome == Outcome.PERSON_LEFT or not self._visit:
                raise _VisitorLeftError
            if result.outcome == Outcome.NO_ANSWER:  # that is no failure of theirs
                continue
            if offered := self._offer(question, result.translation):
                return offered
            failures += 1
            if failures >= _TRIES and not self._only_waits(question):
                raise PersonNeededError(f"the answer to {question.prompt!r} was not understood")

    def _only_waits(self, question: Question) -> bool:
        """Somebody who has been served may wave goodbye or chat, which needs no person."""
        is_calling = question.prompt == self.phrases.person_question.text
        return self._has_served and not (self._has_answers or is_calling)

    def _offer(self, question: Question, guess: Any) -> Result | None:
        """An option that was nearly understood, if the visitor confirms it. A guess at a name is
        never offered, because it may be somebody else's."""
        kind, option = KINDS[question.kind], guess.text
        if guess.doubt != Doubt.UNSURE or kind.takes_head or option not in kind.cards(question):
            return None
        word = option.partition("|")[0]
        label = next((each.text for each in question.labels if each.option == option), "")
        if not self._agrees(self._is_it(label or word, "-".join(option.split()))):
            return None
        slots = (
            Slot(s.name, option, 1.0, Doubt.NONE) for s in question.slots if option in s.options
        )
        filled = question.filled_with(slots)
        return Result(
            Outcome.ANSWERED, option, translation=Guess(option), slots=filled, visit=self._visit
        )

    def _is_it(self, text: str, signs: str) -> Prompt:
        is_right = self.phrases.is_right
        return Prompt(f"{text}\n{is_right.text}", f"{signs} {is_right.signs}", is_right.icon)
