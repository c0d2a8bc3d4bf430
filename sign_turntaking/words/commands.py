"""Commands: the ways out, such as HELP, that may be signed under any kind of question.

The answer is read as if there were none. The turn is then read once more, for its commands.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sign_translation.homonyms import key
from sign_translation.menu import Menu, Phrase, Slots
from sign_translation.reader import Evidence, Reader
from sign_translation.reading import Doubt, Reading
from sign_turntaking.core.events import Question
from sign_turntaking.core.question_kinds import KINDS, Kind

_COMMAND, _ANSWER = "command", "answer"
_LEAST_CONFIDENCE = 0.8  # more than an option needs, since most turns are answers
_WHOLE_TURN = 0.6  # of the signing's time


@dataclass(frozen=True)
class Commands:
    """Those of one question that can be signed to one reader."""

    reader: Reader
    kind: Kind
    menu: Menu
    answers: frozenset[Phrase]  # the ways to sign the question's own options

    @classmethod
    def of(cls, question: Question, reader: Reader, answers: Collection[Phrase]) -> "Commands":
        """One that has no sign is left out, and so is one that shares a sign with an answer."""
        options = [command.option for command in question.commands]
        every = Menu.of(options, reader.words, teachable=False, optional=options).options
        shared = {option for phrase, option in every.items() if phrase in answers}
        own = {phrase: option for phrase, option in every.items() if option not in shared}
        return cls(reader, KINDS[question.kind], Menu(own, frozenset(answers)), frozenset(answers))

    def read(self, turn: Sequence[Evidence], answer: Reading) -> Reading:
        """The command, if the turn is one. Otherwise `answer`, in doubt if it is both."""
        if not (turn and self.menu.options):
            return answer
        found = self.reader.interpret(turn, self._beside_the_answers())
        command, *options = found.slots
        if not command.option or command.confidence < _LEAST_CONFIDENCE:
            return answer
        if any(option.doubt != Doubt.UNEXPECTED for option in options):
            return answer.doubted(answer.doubt or Doubt.UNEXPECTED)
        if self.kind.has_menu:
            is_command = answer.doubt != Doubt.SPELLING
        else:  # any sign may be a word of the answer, or look like one of its letters
            is_other = answer.understood and key(answer.text) != key(found.wording)
            is_command = self._is_whole_turn(found) and not is_other
        if is_command:
            return replace(found, slots=(), is_command=True)
        return answer.doubted(answer.doubt or Doubt.UNSURE) if self.kind.is_spelled else answer

    def _beside_the_answers(self) -> Slots:
        """The options compete for each sign, so that none passes for the nearest command."""
        menus = {_COMMAND: self.menu}
        if self.answers:
            any_answer = dict.fromkeys(sorted(self.answers), _ANSWER)
            menus[_ANSWER] = Menu(any_answer, frozenset(self.menu.options))
        return Slots(menus)

    def _is_whole_turn(self, found: Reading) -> bool:
        words, spelling = self.menu.words, self.reader.card.spelling
        own = [sign for sign in found.signs if key(spelling(sign.gloss)) in words]
        own_s, all_s = (sum(s.end - s.start for s in signs) for signs in (own, found.signs))
        return own_s >= _WHOLE_TURN * all_s
