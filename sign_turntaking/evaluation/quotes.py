"""What the robot took people to say, against what the reference says that they said."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import islice, permutations, product
from typing import NamedTuple

from sign_translation.homonyms import key
from sign_translation.meanings import Meaning, Meanings
from sign_translation.menu import Menu
from sign_translation.reading import Reading, options_of
from sign_translation.sentences.metrics import word_errors
from sign_turntaking.core.events import Outcome, Question, Translation
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.evaluation.exchanges import Topic, why_it_failed
from sign_turntaking.evaluation.scoring import Fault, Turns
from sign_turntaking.outputs.dialogue_log import Attempt
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.recordings.elan import Span

NOTHING = "(no turn)"
_MAX_WORDINGS = 256  # of one turn, in which the robot may have taken many answers


class JudgedAnswer(NamedTuple):
    """A turn that ended a question."""

    t: float
    signer: str
    attempt: Attempt
    meant: tuple[str, ...]  # the question's options that the reference holds, or else its text
    is_an_option: bool
    taken: tuple[str, ...]  # empty if it was not understood
    doubt: str
    is_right: bool

    @property
    def topic(self) -> Topic:
        return Topic.of(self.attempt.question)

    @property
    def is_wrong(self) -> bool:
        return bool(self.taken) and not self.is_right

    @property
    def fault(self) -> Fault:
        detail = f'"{" ".join(self.taken)}" for "{" ".join(self.meant)}"'
        return Fault(self.t, self.signer, "wrong answer", detail)


class Quote(NamedTuple):
    """A reference turn that has text, with all the final translations of that turn."""

    t: float
    signer: str
    target: str
    hypothesis: str
    understood: bool
    is_right: bool  # word for word, or as the answer to its question

    @property
    def is_misquote(self) -> bool:
        return self.understood and not self.is_right

    @property
    def fault(self) -> Fault:
        return Fault(self.t, self.signer, "misquoted", f'"{self.hypothesis}" for "{self.target}"')


def judged_answers(transcript: Transcript, turns: Turns, meanings: Meanings) -> list[JudgedAnswer]:
    """Those whose turn has text in the reference, and those that were taken from no turn at all."""
    judged = []
    for attempt in transcript.attempts() if turns else ():
        if (final := attempt.final) is None:
            continue
        signer = transcript.names.get(final.signer, "A")
        start, end = final.start - transcript.origin, final.end - transcript.origin
        spans = overlapping(turns.get(signer, ()), start, end)
        if spans and all(_words(span.text) for span in spans):
            text = " ".join(span.text for span in spans)
            judged.append(_judged(attempt, spans[-1].end_s, signer, text, meanings))
        elif not spans and final.reading.understood:
            judged.append(_judged(attempt, end, signer, NOTHING, meanings))
    return judged


def quotes_of(transcript: Transcript, turns: Turns, answers: list[JudgedAnswer]) -> list[Quote]:
    quotes, origin = [], transcript.origin
    wrong = {(each.t, each.signer) for each in answers if each.is_wrong}
    right = {(each.t, each.signer) for each in answers if each.is_right} - wrong
    for signer, spans in turns.items():
        parts: dict[Span, list[Translation]] = {span: [] for span in spans}
        for final in transcript.finals(signer):
            for span in overlapping(spans, final.start - origin, final.end - origin):
                parts[span].append(final)
        for span, finals in parts.items():
            readings = [final.reading for final in finals]
            hypothesis, target = _nearest_wordings(readings, span.text)
            understood = bool(readings) and all(reading.understood for reading in readings)
            is_right = hypothesis == target or (span.end_s, signer) in right
            if target:
                quotes.append(Quote(span.end_s, signer, target, hypothesis, understood, is_right))
    return quotes


def overlapping(spans: Sequence[Span], start_s: float, end_s: float) -> Sequence[Span]:
    """Of spans that are in order."""
    first = bisect_right(spans, start_s, key=lambda span: span.end_s)
    return spans[first : bisect_left(spans, end_s, key=lambda span: span.start_s)]


def is_same_answer(one: str, other: str) -> bool:
    """In any wording, and however the letters of a name are spaced."""
    keys = [{"".join(key(each).split()) for each in text.split("|")} for text in (one, other)]
    return not keys[0].isdisjoint(keys[1])


def _judged(attempt: Attempt, t: float, signer: str, text: str, meanings: Meanings) -> JudgedAnswer:
    answer, question = attempt.answer, attempt.question
    options = _options_in(text, question, meanings)
    meant = options or (text if text == NOTHING else _words(text),)
    is_taken = answer.outcome in (Outcome.ANSWERED, Outcome.COMMAND)
    taken = (options_of(answer.slots) or (answer.answer,)) if is_taken else ()
    is_right = is_taken and all(any(is_same_answer(one, each) for each in meant) for one in taken)
    is_an_option = bool(options) or (KINDS[question.kind].is_spelled and text != NOTHING)
    doubt = "" if is_taken else why_it_failed(attempt)
    return JudgedAnswer(t, signer, attempt, meant, is_an_option, taken, doubt, is_right)


def _options_in(text: str, question: Question, meanings: Meanings) -> tuple[str, ...]:
    """As a reader without faults would find them in those words."""
    kind, words = KINDS[question.kind], key(text.partition("|")[0]).split()
    if kind.takes_head:
        said = {meanings.of(word) for word in words} & {Meaning.YES, Meaning.NO}
        words = [each.value for each in said] or words
    negations = [] if kind.takes_head else list(filter(meanings.negates, words))
    menus = [slot.options for slot in question.slots] or [kind.options(question)]
    menus.append(tuple(command.option for command in question.commands))
    verdicts = (Menu.of_words(options).judge(tuple(words), negations) for options in menus)
    return tuple(option for option, _ in verdicts if option)


def _wordings(reading: Reading) -> list[str]:
    """An option such as "toilet|bathroom" is either word, and slots are filled in any order."""
    orders = permutations(options_of(reading.slots) or [reading.text])
    choices = (each for order in orders for each in product(*(text.split("|") for text in order)))
    return [" ".join(choice) for choice in islice(choices, _MAX_WORDINGS)]


def _nearest_wordings(parts: list[Reading], reference: str) -> tuple[str, str]:
    """The hypothesis and the target."""
    targets = [target for target in map(_words, reference.split("|")) if target]
    if not targets:
        return "", ""
    choices = product(*map(_wordings, parts))
    wordings = [_words(" ".join(choice)) for choice in islice(choices, _MAX_WORDINGS)]
    pairs = product(wordings, targets)
    best, target = min(pairs, key=lambda pair: word_errors(*(key(text).split() for text in pair)))
    return target if key(best) == key(target) else best, target


def _words(text: str) -> str:
    """Without the case and punctuation that signs do not have."""
    return " ".join(re.findall(r"[\w'|-]+", unicodedata.normalize("NFC", text).lower()))
