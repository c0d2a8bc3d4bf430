"""Commands: the ways out, such as HELP, that may be signed under any kind of question.

The answer is read as if there were none. The turn is then read once more, for its commands.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from sign_translation.homonyms import key
from sign_translation.menu import Menu, Phrase, Slots
from sign_translation.reader import Evidence, Reader
from sign_translation.reading import Doubt, Reading, Sign
from sign_turntaking.core.events import Question
from sign_turntaking.core.question_kinds import KINDS, Kind
from sign_turntaking.core.segments import Interval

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

    def read(
        self, turn: Sequence[Evidence], answer: Reading, is_spelled: Callable[[Interval], bool]
    ) -> Reading:
        """The command, if the turn is one. Otherwise `answer`, in doubt if it is both.

        `is_spelled` says whether that time may hold letters or digits of the answer.
        """
        if not (turn and self.menu.options):
            return answer
        found = self.reader.interpret(turn, self._beside_the_answers())
        command, *options = found.slots
        if not command.option or command.confidence < _LEAST_CONFIDENCE:
            return answer
        as_command = replace(found, slots=(), is_command=True)
        as_both = answer.doubted(answer.doubt or Doubt.UNEXPECTED)
        if self.kind.has_menu:
            has_option = any(option.doubt != Doubt.UNEXPECTED for option in options)
            return as_both if has_option or answer.doubt == Doubt.SPELLING else as_command
        own = [sign for sign in found.signs if self._is_of_a_command(sign)]
        is_whole_turn = _seconds(own) >= _WHOLE_TURN * _seconds(found.signs)
        if not self.kind.is_spelled:  # a command's sign may be a word of a free answer
            says_more = answer.understood and key(answer.text) != key(found.wording)
            return as_command if is_whole_turn and not says_more else answer
        if is_spelled(_with_its_hold(own, found.signs)):
            return answer
        return as_command if is_whole_turn and not answer.understood else as_both

    def _beside_the_answers(self) -> Slots:
        """The options compete for each sign, so that none passes for the nearest command."""
        menus = {_COMMAND: self.menu}
        if self.answers:
            any_answer = dict.fromkeys(sorted(self.answers), _ANSWER)
            menus[_ANSWER] = Menu(any_answer, frozenset(self.menu.options))
        return Slots(menus)

    def _is_of_a_command(self, sign: Sign) -> bool:
        return key(self.reader.card.spelling(sign.gloss)) in self.menu.words


def _seconds(signs: Sequence[Sign]) -> float:
    return sum(sign.end - sign.start for sign in signs)


def _with_its_hold(own: Sequence[Sign], signs: Sequence[Sign]) -> Interval:
    """A sign ends with its last movement, so this lasts until the next. A model may give none."""
    if not own:
        return Interval(-math.inf, math.inf)
    later = (sign.start for sign in signs if sign.start > own[-1].start)
    return Interval(own[0].start, min(later, default=math.inf))
