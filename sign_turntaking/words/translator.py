"""One translation model as the settings choose it, with its vocabulary and its taught signs."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec
from sign_translation.kinds import load_camera_reader
from sign_translation.menu import Menu, Slots
from sign_translation.reader import Evidence
from sign_translation.reading import Reading
from sign_translation.signs.reader import SignReader
from sign_translation.signs.taught_signs import TaughtSigns
from sign_translation.signs.vocabulary import ALL
from sign_turntaking.core.bundled import find_model, spelling_model
from sign_turntaking.core.events import Question
from sign_turntaking.core.question_kinds import KINDS, check_parts
from sign_turntaking.core.segments import Interval, Purpose, Segment
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.words.commands import Commands
from sign_turntaking.words.spelling import Spelling
from sign_turntaking.words.watcher import TaughtSignsWatcher

_NO_NEGATION = (
    "%s knows no sign that negates, so only a head shake keeps a negated option from being the "
    "answer; `sign-turntaking teach WORD ... --means no`, or `meanings` in training, adds one"
)

_log = logging.getLogger(__name__)


class Translator:
    def __init__(self, settings: TranslationSettings) -> None:
        self.name = settings.translation_model
        self.reader = load_camera_reader(find_model(self.name), device=settings.device)
        self.taught_signs: TaughtSignsWatcher | None = None
        if isinstance(self.reader, SignReader):
            if store := TaughtSigns.named(settings.taught_signs):
                waits = settings.waits_for_taught_signs
                self.taught_signs = TaughtSignsWatcher(store, self.reader, waits=waits)
                self.taught_signs.require([settings.vocabulary])
            self.reader.lexicon.choose(settings.vocabulary)
        elif settings.vocabulary.strip().casefold() != ALL:
            raise InputError(f"{self.name}: learned from sentences, so vocabulary must be {ALL}")
        self.spelling = Spelling(spelling_model(settings.spelling_model, self.reader.card.language))
        known = [*self.reader.words, *self.reader.card.vocabulary]
        if not any(map(self.reader.meanings.negates, known)):
            _log.warning(_NO_NEGATION, self.name)

    @property
    def crops(self) -> PictureSpec | None:
        spec = self.reader.card.features
        return spec if isinstance(spec, PictureSpec) else None

    @property
    def reads_lips(self) -> bool:
        spec = self.reader.card.features
        return isinstance(spec, KeypointSpec) and spec.mouth

    def refresh(self) -> None:
        if self.taught_signs:
            self.taught_signs.refresh()

    def check(self, question: Question) -> Question:
        """With its `alphabet` and `touch_only`. Raises `InputError` if it cannot be asked."""
        kind = KINDS[question.kind]
        check_parts(question)
        menu = self._menu(question)
        signed = set(menu.options.values()) if menu else set()
        labelled = (label.option for label in question.labels)
        touch_only = tuple(each for each in labelled if not (each in signed or kind.takes_head))
        if question.commands:
            # One that is also an option's card is signed as that.
            signed |= {
                *self._commands(question, menu).menu.options.values(),
                *kind.options(question),
            }
            touch_only += tuple(
                each.option for each in question.commands if each.option not in signed
            )
        alphabet = self.spelling.check(question) if kind.is_spelled else ""
        return replace(question, alphabet=alphabet, touch_only=touch_only)

    def read(self, turn: Sequence[Evidence], question: Question) -> Reading:
        try:
            menu = self._menu(question)
        except InputError:  # it was asked of a later model, or its taught sign has been removed
            menu = Menu({})
        return self.reader.interpret(turn, menu)

    def with_commands(self, answer: Reading, turn: Sequence[Evidence], segment: Segment) -> Reading:
        question, keypoints = segment.question, segment.keypoints
        try:
            commands = self._commands(question, self._menu(question))
        except InputError:  # as in `read`
            return answer

        def is_spelled(time: Interval) -> bool:
            frames = np.flatnonzero((time.start <= keypoints.times) & (keypoints.times < time.end))
            is_over = segment.purpose == Purpose.TURN
            return self.spelling.explains(keypoints.at(frames), question, is_over=is_over)

        return commands.read(turn, answer, is_spelled)

    def _commands(self, question: Question, menu: Menu | Slots | None) -> Commands:
        if self.taught_signs:
            self.taught_signs.require(command.option for command in question.commands)
        return Commands.of(question, self.reader, menu.options if menu else ())

    def _menu(self, question: Question) -> Menu | Slots | None:
        if self.taught_signs:
            self.taught_signs.require(KINDS[question.kind].options(question))
        teachable = isinstance(self.reader, SignReader)
        return KINDS[question.kind].menu(question, self.reader, teachable=teachable)
