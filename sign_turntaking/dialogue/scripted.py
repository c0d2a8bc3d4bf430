"""A scripted visitor to test a dialogue with."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sign_translation.common.errors import InputError
from sign_translation.homonyms import key
from sign_translation.menu import Menu
from sign_translation.reading import Doubt, Reading, Slot, fill_slots, options_of
from sign_turntaking.conversation.asking import check_timeout
from sign_turntaking.core.events import Cause, Outcome, Question, Said, SayOutcome
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.dialogue.protocol import Dialogue, Guess, Result
from sign_turntaking.parameters import PipelineSettings

Reply = str | Guess | Doubt | Outcome | Cause


class ScriptedVisitor(Dialogue):
    """It gives the `replies` in order, and then leaves. It refuses what a robot with those
    `settings` would, which uses no reply up.

    A reply is what they sign, spell or touch, which may be a command, a `Doubt` or a `Guess` for a
    turn that is not understood, `Outcome.PERSON_LEFT`, or the `Cause` of no answer.
    """

    def __init__(self, replies: Iterable[Reply], settings: PipelineSettings | None = None) -> None:
        from sign_turntaking.signing.repertoire import Repertoire  # an `Asker` needs neither
        from sign_turntaking.words.stage import ReadingStage

        self.asked: list[Question] = []
        self.shown: list[str] = []
        self.said: list[str] = []
        self._replies, self._visit = iter(replies), 1
        settings = settings or PipelineSettings()
        self._reader, self._repertoire = ReadingStage(settings), Repertoire(settings)

    def show(self, text: str = "", clip: str = "", icon: str = "") -> None:
        self.shown.append(text)

    def say(self, signs: str, text: str = "", icon: str = "") -> Said:
        try:
            performance = self._repertoire.perform(signs.split())
        except InputError as error:
            return Said(SayOutcome.REFUSED, message=str(error))
        if text or icon:
            self.show(text)
        self.said.append(signs)
        return Said(SayOutcome.FINISHED, len(performance.parts), performance.spelled)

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
                return self._result_of_text(question, reply)
        raise InputError(f"{reply!r} is no reply; give a text, a doubt or PERSON_LEFT")

    def _result_of_text(self, question: Question, text: str) -> Result:
        """An option goes before a command of the same wording, and a command before free text."""
        reading = self._read(question, text)
        command = self._choose([each.option for each in question.commands], text)
        is_option = reading.understood and (question.options or KINDS[question.kind].has_menu)
        if command.understood and not is_option:
            return Result(Outcome.COMMAND, command.text, translation=Guess(command.text))
        guess = Guess(reading.text, reading.doubt, wording=reading.wording)
        return _result_of(guess, reading.slots)

    def _read(self, question: Question, text: str) -> Reading:
        if question.slots:
            return fill_slots({s.name: self._choose(s.options, text) for s in question.slots})
        kind = KINDS[question.kind]
        if answer := kind.touched(question, text):
            return Reading((), answer, 1.0, True, wording=kind.wording(question, text))
        return self._choose(kind.cards(question), text)

    def _choose(self, options: Sequence[str], text: str) -> Reading:
        """Any wording of an option stands for it, also among other words."""
        words = tuple(key(text).split())
        negations = list(filter(self._reader.translator.reader.meanings.negates, words))
        option, doubt = Menu.of_words(options).judge(words, negations)
        return Reading(text=option or text, confidence=1.0).doubted(doubt)


def _result_of(guess: Guess, slots: tuple[Slot, ...] = ()) -> Result:
    if guess.doubt:
        doubt = guess.doubt.name.lower()
        return Result(Outcome.NOT_UNDERSTOOD, message=doubt, translation=guess, slots=slots)
    return Result(Outcome.ANSWERED, guess.text, translation=guess, slots=slots)
