"""What a nod or a head shake does to the words that it comes with, and what it says alone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sign_translation.reader import Reader
from sign_translation.reading import Doubt, Reading, Sign
from sign_turntaking.core.events import GestureKind
from sign_turntaking.perception.head import HeadGesture

_ANSWERS = {GestureKind.NOD: "yes", GestureKind.SHAKE: "no"}


def during(gestures: Iterable[HeadGesture], start: float, end: float) -> list[HeadGesture]:
    return [each for each in gestures if each.start < end and start < each.end]


def head_answer(gestures: Sequence[HeadGesture]) -> Reading:
    """To a yes-or-no question, of a turn without signs."""
    signs = tuple(Sign(each.kind.name, each.start, each.end, each.confidence) for each in gestures)
    agree = len({each.kind for each in gestures}) == 1
    glosses, text = tuple(sign.gloss for sign in signs), _ANSWERS[gestures[-1].kind]
    confidence = max(each.confidence for each in gestures) if agree else 0.5
    return Reading(glosses, text, confidence, agree, signs=signs)


def with_head(
    reading: Reading, gestures: Sequence[HeadGesture], reader: Reader, *, yes_no: bool
) -> Reading:
    """`gestures` are those of the reading's time. A shake may also follow the sign it negates."""
    kinds = {gesture.kind for gesture in gestures}
    if yes_no and reading.understood and reading.text == "no" and kinds == {GestureKind.NOD}:
        return reading.doubted(Doubt.UNSURE)
    if GestureKind.SHAKE not in kinds or not reading.text:
        return reading
    if yes_no and reading.text in _ANSWERS.values():
        is_shaken_anyway = reading.text == "no"
    else:
        words = [reading.text, *map(reader.card.spelling, reading.glosses)]
        is_shaken_anyway = any(map(reader.meanings.comes_with_a_shake, words))
    if is_shaken_anyway:
        return reading
    shakes = [gesture for gesture in gestures if gesture.kind == GestureKind.SHAKE]
    signs = tuple(
        replace(sign, doubt=sign.doubt or Doubt.NEGATED)
        if during(shakes, sign.start, sign.end)
        else sign
        for sign in reading.signs
    )
    return replace(reading, signs=signs).doubted(Doubt.NEGATED)
