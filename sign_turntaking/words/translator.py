"""One translation model as the settings choose it, with its vocabulary and its taught signs."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from torch import Tensor

from sign_translation.common.errors import InputError
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec
from sign_translation.kinds import load_camera_reader
from sign_translation.meanings import Meaning
from sign_translation.menu import Menu
from sign_translation.reader import Evidence
from sign_translation.reading import Reading
from sign_translation.signs.lexicon import Lexicon
from sign_translation.signs.reader import SignReader
from sign_translation.signs.taught_signs import TaughtSigns, read_sign
from sign_translation.signs.vocabulary import ALL
from sign_turntaking.core.bundled import find_model, spelling_model
from sign_turntaking.core.events import Question
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.parameters import TranslationSettings
from sign_turntaking.words.spelling import Spelling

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
                self.taught_signs = TaughtSignsWatcher(store, self.reader.lexicon)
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

    def check(self, question: Question) -> str:
        """The alphabet of a spelled answer. Raises `InputError` if the question cannot be asked."""
        self._menu(question)
        return self.spelling.check(question) if KINDS[question.kind].is_spelled else ""

    def read(self, turn: Sequence[Evidence], question: Question) -> Reading:
        try:
            menu = self._menu(question)
        except InputError:  # it was asked of a later model, or its taught sign has been removed
            menu = Menu({})
        return self.reader.interpret(turn, menu)

    def _menu(self, question: Question) -> Menu | None:
        teachable = isinstance(self.reader, SignReader)
        return KINDS[question.kind].menu(question, self.reader, teachable=teachable)


class _Encoded(NamedTuple):
    word: str
    prototype: Tensor
    meaning: Meaning | None


class TaughtSignsWatcher:
    """It encodes only the files that have changed."""

    def __init__(self, store: TaughtSigns, lexicon: Lexicon) -> None:
        self._store, self._lexicon = store, lexicon
        self._versions: dict[Path, object] = {}
        self._read: dict[Path, _Encoded | str] = {}  # each file's sign, or its fault
        self.refresh()

    @property
    def faults(self) -> list[str]:
        return [each for each in self._read.values() if isinstance(each, str)]

    def refresh(self) -> None:
        """Know all that the folder holds now."""
        versions = self._store.versions()
        if versions == self._versions:
            return
        for file in versions:
            if versions[file] != self._versions.get(file):
                result = self._read[file] = self._encoded(file)
                if isinstance(result, str):
                    _log.warning("%s", result)
        self._versions = dict(versions)
        self._read = {file: self._read[file] for file in sorted(versions)}
        signs = [each for each in self._read.values() if isinstance(each, _Encoded)]
        stated = {sign.word: sign.meaning for sign in signs if sign.meaning}
        self._lexicon.set_prototypes({sign.word: sign.prototype for sign in signs}, stated)

    def _encoded(self, file: Path) -> _Encoded | str:
        try:
            sign = read_sign(file)
        except InputError as error:
            return str(error)
        prototype = self._lexicon.prototype(sign.examples)
        if not prototype.isfinite().all():  # it would spoil the probability of every other sign
            return f"{file}: not a taught sign: the model cannot encode its keypoints"
        return _Encoded(sign.word, prototype, sign.meaning)
