"""The spelling model as the settings choose it, and what it makes of a turn."""

from functools import lru_cache

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from sign_translation.kinds import load_speller
from sign_translation.reading import Doubt, Reading
from sign_translation.spelling.letters import DIGITS, LETTERS
from sign_translation.spelling.names import Names
from sign_translation.spelling.speller import Speller, interpret
from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.events import Question, QuestionKind

_ALPHABETS = {QuestionKind.SPELLING: LETTERS, QuestionKind.NUMBER: DIGITS}
_EXPLAINED = 0.55
_LETTER_LIKE = 0.5
_SAME_PLACE = 0.5  # shoulder widths


class Spelling:
    def __init__(self, name: str) -> None:
        self.name = name
        self.speller = load_speller(find_model(name))
        # Only held shapes tell spelling from signs.
        is_fluent = not isinstance(self.speller, Speller)
        self._shapes = Speller.load(find_model("asl_letters")) if is_fluent else self.speller

    def check(self, question: Question) -> None:
        """Raises an `InputError` if the question cannot be asked."""
        alphabet = _ALPHABETS[question.kind]
        if alphabet not in self.speller.alphabets:
            raise InputError(
                f"{self.name}: reads no {'digits' if alphabet == DIGITS else 'letters'}"
            )
        _names(question.options, alphabet)

    def answer(self, utterance: Utterance, question: Question) -> Reading:
        alphabet = _ALPHABETS[question.kind]
        if alphabet not in self.speller.alphabets:  # it was asked of a later model
            return Reading(doubt=Doubt.UNSURE)
        spelled = self.speller.examine(utterance, alphabet)
        return interpret(spelled, _names(question.options, alphabet))

    def so_far(self, utterance: Utterance, question: Question) -> Reading:
        """The letters alone, which answer nothing while more may follow."""
        return self.answer(utterance, Question(question.kind)).doubted(Doubt.SPELLING)

    def unasked(self, utterance: Utterance) -> Reading | None:
        """The letters, if this is spelling: several held shapes of one hand in one place."""
        spelled = self._shapes.examine(utterance, LETTERS)
        slots = spelled.present
        if not spelled.is_deliberate or spelled.explained < _EXPLAINED or spelled.may_be_a_sign:
            return None
        if np.mean([slot.probabilities.max() for slot in slots]) < _LETTER_LIKE:
            return None
        frames = np.searchsorted(utterance.times, [slot.start for slot in slots])
        wrists = utterance.hands[frames, :, 0]  # (slots, 2, 4)
        side = np.where(wrists[..., 3] > 0, wrists[..., 1], np.inf).min(0).argmin()
        if np.ptp(wrists[:, side, :2], axis=0).max() > _SAME_PLACE:
            return None
        return interpret(spelled).doubted(Doubt.SPELLING)


@lru_cache(maxsize=2)
def _names(options: tuple[str, ...], alphabet: str) -> Names | None:
    return Names(options, alphabet) if options else None
