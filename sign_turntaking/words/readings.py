"""What a stretch of one signer's time says: their signs or letters, together with their head."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sign_translation.reader import Evidence
from sign_translation.reading import Doubt, Reading
from sign_turntaking.core.events import Question, QuestionKind, Turn
from sign_turntaking.perception.coverage import Coverage
from sign_turntaking.words.head_marks import during, head_answer, with_head
from sign_turntaking.words.segments import Segment, Segmenter
from sign_turntaking.words.translator import Translator


@dataclass(frozen=True, eq=False)
class Said:
    """One utterance."""

    start: float
    end: float
    translator: Translator
    evidence: Evidence


def read_signs(
    said: Sequence[Said],
    question: Question,
    translator: Translator,
    segmenter: Segmenter,
    start: float,
    end: float,
) -> Reading:
    """Those utterances, which lie between `start` and `end`."""
    if letters := translator.spelling.unasked(segmenter.hands_between(start, end)):
        return letters
    reading = translator.read([each.evidence for each in said], question)
    gestures = during(segmenter.head.recent, start, end)
    yes_no = question.expected == QuestionKind.YES_NO
    return with_head(reading, gestures, translator.reader, yes_no=yes_no)


def read_turn(
    said: Sequence[Said],
    question: Question,
    translator: Translator,
    segmenter: Segmenter | None,
    start: float,
    turn: Turn,
    t: float,
) -> tuple[Reading, bool]:
    """The reading from `start`, which is that of an earlier turn if this one continues it, to the
    claim at `t`. Also whether all of this turn was seen and read."""
    if segmenter is None:
        return translator.read([each.evidence for each in said], question), False
    coverage = segmenter.coverage
    if question.expected.is_spelled:
        reading = translator.spelling.answer(segmenter.hands_between(start, t), question)
        return reading, segmenter.remembers(start) and coverage.is_whole_spelling(turn.start, t)
    is_whole = coverage.is_whole(turn.start, t)
    gestures = during(segmenter.head.recent, start, t)
    if not said and gestures and question.expected == QuestionKind.YES_NO:
        is_head_turn = any(gesture.start == turn.start for gesture in gestures)
        return head_answer(gestures), is_whole and is_head_turn
    reading = read_signs(said, question, translator, segmenter, start, t)
    has_own_signs = any(each.end >= turn.start for each in said)
    return reading, reading.doubt == Doubt.SPELLING or (is_whole and has_own_signs)


def examined(segment: Segment, translator: Translator) -> Said | None:
    # A reader also sees the hands rise and fall, which the signs' times are to leave out.
    stamps = segment.times.clip(segment.start, segment.end)
    evidence = translator.reader.examine(replace(segment.utterance, stamps=stamps), segment.waves)
    return None if evidence is None else Said(segment.start, segment.end, translator, evidence)


def unseen(reading: Reading, coverage: Coverage | None) -> Reading:
    """The whole is in doubt, and so is each sign with a hole in it."""
    signs = tuple(
        replace(sign, doubt=Doubt.UNSEEN)
        if coverage and coverage.longest_hole_s(sign.start, sign.end) > 0
        else sign
        for sign in reading.signs
    )
    return replace(reading, signs=signs).doubted(Doubt.UNSEEN)
