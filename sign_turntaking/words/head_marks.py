"""What a nod or a head shake does to the words that it comes with, and what it says alone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sign_translation.reader import Reader
from sign_translation.reading import Doubt, Reading, Sign
from sign_turntaking.core.events import Gesture, GestureKind

_ANSWERS = {GestureKind.NOD: "yes", GestureKind.SHAKE: "no"}


def _during(gestures: Iterable[Gesture], start: float, end: float) -> list[Gesture]:
    return [each for each in gestures if each.start < end and start < each.end]


def head_answer(gestures: Sequence[Gesture]) -> Reading:
    """To a yes-or-no question, of a turn without signs. Only gestures at the robot are sure."""
    signs = tuple(
        Sign(each.gesture.name, each.start, each.end, each.confidence) for each in gestures
    )
    agree = len({each.gesture for each in gestures}) == 1
    glosses, text = tuple(sign.gloss for sign in signs), _ANSWERS[gestures[-1].gesture]
    confidence = max(each.confidence for each in gestures) if agree else 0.5
    is_sure = agree and any(each.looking for each in gestures)
    return Reading(glosses, text, confidence, is_sure, signs=signs)


def with_head(
    reading: Reading, gestures: Sequence[Gesture], reader: Reader, *, yes_no: bool
) -> Reading:
    """`gestures` are those of the reading's time. A shake may also follow the sign it negates."""
    kinds = {each.gesture for each in gestures}
    if yes_no and reading.understood and reading.text == "no" and kinds == {GestureKind.NOD}:
        return reading.doubted(Doubt.UNSURE)
    if GestureKind.SHAKE not in kinds or not reading.text:
        return reading
    if yes_no and reading.text in _ANSWERS.values():
        is_shaken_anyway = reading.text == "no"
    else:
        sure = [sign.gloss for sign in reading.signs if not sign.doubt]
        words = [reading.text, *map(reader.card.spelling, sure)]
        is_shaken_anyway = any(map(reader.meanings.comes_with_a_shake, words))
    if is_shaken_anyway:
        return reading
    shakes = [each for each in gestures if each.gesture == GestureKind.SHAKE]
    signs = tuple(
        replace(sign, doubt=sign.doubt or Doubt.NEGATED)
        if _during(shakes, sign.start, sign.end)
        else sign
        for sign in reading.signs
    )
    return replace(reading, signs=signs).doubted(Doubt.NEGATED)
