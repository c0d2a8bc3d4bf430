"""What an answer that was touched or typed on a screen says to a question."""

from sign_translation.reading import Doubt, Reading
from sign_translation.spelling.letters import DIGITS, LETTERS
from sign_translation.spelling.names import typed_answer
from sign_turntaking.core.events import Question, QuestionKind


def touched(question: Question, text: str, letters: str = LETTERS) -> Reading:
    """It is taken as it stands: no near miss is mended, as a misread letter would be.

    `letters` is the speller's alphabet.
    """
    answer = _answer(question, text, letters)
    return Reading(text=answer or text, confidence=1.0).doubted(
        Doubt.NONE if answer else Doubt.UNEXPECTED
    )


def _answer(question: Question, text: str, letters: str) -> str | None:
    if question.kind == QuestionKind.ANYTHING:
        return text
    if not question.kind.is_spelled:
        return text if text in (question.options or ("yes", "no")) else None
    alphabet = DIGITS if question.kind == QuestionKind.NUMBER else letters
    return typed_answer(text, question.options, alphabet)
