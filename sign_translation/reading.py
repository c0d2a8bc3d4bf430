"""What was made of an utterance, or of several in a row."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

MAX_ALTERNATIVES = 4


class Doubt(IntEnum):
    """Why a reading is not understood. msg/Translation.msg says what a robot can do about each."""

    NONE = 0
    UNSURE = 1
    UNKNOWN_SIGN = 2
    UNEXPECTED = 3
    TOO_LONG = 4
    UNSEEN = 5
    NEGATED = 6
    SPELLING = 7


@dataclass(frozen=True)
class Sign:
    """One sign of a reading. `start` and `end` are the times of its first and last frame."""

    gloss: str
    start: float
    end: float
    confidence: float
    doubt: Doubt = Doubt.NONE

    def __post_init__(self) -> None:
        _distrust_if_not_finite(self)


@dataclass(frozen=True)
class Alternative:
    text: str
    confidence: float


@dataclass(frozen=True)
class Slot:
    """What a turn says to one of a question's menus. `option` is empty if it has a `doubt`."""

    name: str
    option: str
    confidence: float
    doubt: Doubt


@dataclass(frozen=True)
class Reading:
    """`text` is the best guess even when it is not `understood`, and empty if nothing was seen.

    It is `understood` exactly when it has no `doubt`. A guess is no command, and has no `wording`.
    `signs` are the `glosses` with their times. A bag of format version 1 has only the glosses.
    """

    glosses: tuple[str, ...] = ()
    text: str = ""
    confidence: float = 0.0
    understood: bool = False
    alternatives: tuple[Alternative, ...] = ()
    signs: tuple[Sign, ...] = ()
    doubt: Doubt = Doubt.NONE
    slots: tuple[Slot, ...] = ()  # only under a question that has them
    is_command: bool = False  # `text` is the option of one of the question's commands
    wording: str = ""  # of an option such as "Robert|Bob", the wording that was given

    def __post_init__(self) -> None:
        _distrust_if_not_finite(self)
        others = tuple(other for other in self.alternatives if math.isfinite(other.confidence))
        object.__setattr__(self, "alternatives", others)
        if not self.understood and not self.doubt:
            object.__setattr__(self, "doubt", Doubt.UNSURE if self.text else Doubt.UNSEEN)
        object.__setattr__(self, "understood", not self.doubt)
        if self.doubt:
            object.__setattr__(self, "is_command", False)
            object.__setattr__(self, "wording", "")

    def doubted(self, doubt: Doubt) -> "Reading":
        """A doubt about the whole empties every slot."""
        slots = self.slots
        if doubt:
            slots = tuple(replace(slot, option="", doubt=slot.doubt or doubt) for slot in slots)
        return replace(self, understood=not doubt, doubt=doubt, slots=slots)


def fill_slots(readings: Mapping[str, Reading]) -> Reading:
    """One reading, from those of the same turn under each slot's menu.

    It is understood if it fills any slot and negates none. Its text is then the options, in the
    slots' order.
    """
    slots = tuple(
        Slot(name, each.text if each.understood else "", each.confidence, each.doubt)
        for name, each in readings.items()
    )
    answers = [each for each in readings.values() if each.understood]
    negated = [each for each in readings.values() if each.doubt == Doubt.NEGATED]
    if negated or not answers:
        nearest = [each for each in readings.values() if each.doubt != Doubt.UNEXPECTED]
        reading = (negated or nearest or list(readings.values()))[0]
        return replace(reading, slots=slots).doubted(reading.doubt)
    text = " ".join(each.text for each in answers)
    confidence = math.prod(each.confidence for each in answers)
    whole = replace(answers[0], text=text, confidence=confidence, alternatives=(), slots=slots)
    return replace(whole, wording=" ".join(each.wording for each in answers))


def options_of(slots: Sequence[Slot]) -> tuple[str, ...]:
    return tuple(slot.option for slot in slots if slot.option)


def _distrust_if_not_finite(guess: Sign | Reading) -> None:
    """NaN is below no threshold, so it would pass for sure. JSON cannot hold it either."""
    if not math.isfinite(guess.confidence):
        object.__setattr__(guess, "confidence", 0.0)
        object.__setattr__(guess, "doubt", guess.doubt or Doubt.UNSURE)


def concatenate(parts: Sequence[Reading], threshold: float) -> Reading:
    """The parts in order. The whole is as sure as all of them together, and its alternatives
    vary the part that is least sure."""
    parts = [part for part in parts if part.text]
    if not parts:
        return Reading()
    weakest = min(range(len(parts)), key=lambda index: parts[index].confidence)
    texts = [part.text for part in parts]
    others = math.prod(part.confidence for index, part in enumerate(parts) if index != weakest)
    confidence = others * parts[weakest].confidence
    return Reading(
        glosses=tuple(gloss for part in parts for gloss in part.glosses),
        text=" ".join(texts),
        confidence=confidence,
        understood=confidence >= threshold and all(part.understood for part in parts),
        alternatives=tuple(
            Alternative(
                " ".join([*texts[:weakest], other.text, *texts[weakest + 1 :]]),
                others * other.confidence,
            )
            for other in parts[weakest].alternatives
        ),
        signs=tuple(sign for part in parts for sign in part.signs),
    )
