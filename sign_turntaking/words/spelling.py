"""The spelling model as the settings choose it, and what it makes of a turn."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from sign_translation.kinds import load_speller
from sign_translation.reading import Doubt, Reading
from sign_translation.spelling.names import Names
from sign_translation.spelling.speller import Speller, interpret, is_two_handed
from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.events import Question, QuestionKind
from sign_turntaking.core.question_kinds import KINDS, is_in_range

_EXPLAINED = 0.55
_LETTER_LIKE = 0.5
_SAME_PLACE = 0.5  # shoulder widths


class Spelling:
    def __init__(self, name: str) -> None:
        self.name = name
        self.speller = load_speller(find_model(name))
        # Only held shapes of letters tell spelling from signs.
        if isinstance(self.speller, Speller) and self.speller.alphabets.letters:
            self._shapes = self.speller
        else:
            self._shapes = Speller.load(find_model("asl_letters"))

    def check(self, question: Question) -> str:
        """The answer's alphabet. Raises an `InputError` if the question cannot be asked."""
        letters, digits = self.speller.alphabets
        is_number = KINDS[question.kind].in_digits
        alphabet = digits if is_number else letters
        if not alphabet:
            raise InputError(f"{self.name}: reads no {'digits' if is_number else 'letters'}")
        _names(question.options, alphabet, self.speller.look_alikes)
        return alphabet

    def answer(self, utterance: Utterance, question: Question) -> Reading:
        try:
            alphabet = self.check(question)
        except InputError:  # it was asked of another model
            return Reading(doubt=Doubt.UNSURE)
        spelled = self.speller.examine(utterance, alphabet)
        names = _names(question.options, alphabet, self.speller.look_alikes)
        return _within_range(interpret(spelled, names), question)

    def so_far(self, utterance: Utterance, question: Question) -> Reading:
        """The letters alone, which answer nothing while more may follow."""
        return self.answer(utterance, Question(question.kind)).doubted(Doubt.SPELLING)

    def explains(self, utterance: Utterance, question: Question, *, is_over: bool) -> bool:
        """Whether this may be a part of the answer, though it looks like a sign. WRONG is a Y at
        the chin, where some people spell, so only the turn's end tells it from a first letter."""
        letters, digits = self._shapes.alphabets
        alphabet = digits if KINDS[question.kind].in_digits and digits else letters
        spelled = self._shapes.examine(utterance, alphabet)
        if not spelled.present or spelled.explained < _EXPLAINED or spelled.is_two_handed:
            return False
        is_a_row = len(spelled.present) > 1 and not spelled.may_be_a_sign
        return is_a_row or spelled.is_deliberate or not is_over

    def unasked(self, utterance: Utterance) -> Reading | None:
        """The letters, if this is spelling: several held shapes of one hand in one place."""
        if is_two_handed(utterance):
            return None
        spelled = self._shapes.examine(utterance, self._shapes.alphabets.letters)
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
        if self.speller.alphabets.letters not in ("", spelled.alphabet):
            return self.so_far(utterance, Question(QuestionKind.SPELLING))
        return interpret(spelled).doubted(Doubt.SPELLING)


def _within_range(reading: Reading, question: Question) -> Reading:
    """A number outside the range is neither the answer, nor a guess to be offered."""
    others = tuple(each for each in reading.alternatives if is_in_range(question, each.text))
    reading = replace(reading, alternatives=others)
    is_offered = reading.text and reading.doubt in (Doubt.NONE, Doubt.UNSURE)
    is_outside = is_offered and not is_in_range(question, reading.text)
    return reading.doubted(Doubt.UNEXPECTED) if is_outside else reading


@lru_cache(maxsize=2)
def _names(options: tuple[str, ...], alphabet: str, look_alikes: tuple[str, ...]) -> Names | None:
    return Names(options, alphabet, look_alikes) if options else None
