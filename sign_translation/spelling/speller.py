"""Reading fingerspelling and digits from one raised hand."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from sign_translation.common.cards import read_card
from sign_translation.common.damage import load_arrays
from sign_translation.inputs.utterance import MIN_FRAMES, Utterance, raised
from sign_translation.network.arrays import Array, softmax
from sign_translation.reading import MAX_ALTERNATIVES, Alternative, Doubt, Reading, Sign
from sign_translation.spelling.card import Alphabets, SpellingCard
from sign_translation.spelling.holds import Hold, find_holds
from sign_translation.spelling.letters import DIGITS, Probabilities, Slot, Spelled
from sign_translation.spelling.names import Names
from sign_translation.spelling.network import ShapeNetwork, hand_size
from sign_translation.spelling.numbers import passes_over_a_shape

_RAISED_DEPTH = 0.95  # shoulder widths below the shoulders
_CEILING = 0.94  # a network that was trained to be cautious is as good as sure with this
_LEAST_EXPLAINED = 0.4  # with less of the time in holds, the spelling is too fluent for it
_SURE_LETTERS, _SURE_NAME = 0.75, 0.8
_SECOND_HAND_SHARE = 0.3  # of the frames
_FACE, _FACE_RADIUS = np.array([0, -0.62]), 0.25  # in shoulder widths
_DELIBERATE_FRAMES = 9
_LEAST_ALTERNATIVE = 0.01


class Speller:
    def __init__(self, card: SpellingCard, network: ShapeNetwork) -> None:
        self.card, self.network = card, network
        self.alphabets, self.look_alikes = Alphabets.of_card(card), card.look_alikes

    @classmethod
    def load(cls, folder: Path) -> "Speller":
        """The network is so small that it always runs on the CPU."""
        card = read_card(folder, SpellingCard)
        return cls(card, load_arrays(folder, partial(ShapeNetwork, card)))

    def examine(self, utterance: Utterance, alphabet: str) -> Spelled:
        """`utterance` is as it was filmed, rests and holds included."""
        utterance, _ = raised(utterance, _RAISED_DEPTH)
        frames = np.flatnonzero(utterance.hands[:, 1, 0, 3] > 0)  # the spelling hand is second
        if len(frames) < MIN_FRAMES:
            return Spelled(alphabet, [], 0.0)
        hand = utterance.hands[frames, 1, :, :2]  # (T, 21, 2)
        probabilities = softmax(self.network(hand)[:, self.card.columns(alphabet)]).astype(float)
        path = hand / np.sort(hand_size(hand))[(len(hand) - 1) // 2]  # by the median size
        holds = find_holds(path, probabilities, alphabet, self.card.drawn)
        times = utterance.times[frames]
        slots = [
            Slot(
                times[hold.start],
                times[hold.end - 1],
                _calibrated(hold.probabilities),
                hold.presence,
            )
            for hold in holds
        ]
        held = [hold for hold in holds if hold.is_present]
        span = held[-1].end - held[0].start if held else len(frames)
        # A rise and a fall lie outside the span, but so does whatever was too quick to be held.
        explained = sum(hold.frames for hold in held) / max(span, len(frames) - 30)
        has_two = _has_second_hand(utterance)
        may_be_a_sign = has_two or _is_at_the_face(hand, held) or _is_flicked(held)
        if alphabet == DIGITS:
            may_be_a_sign = may_be_a_sign or passes_over_a_shape(holds, path, probabilities)
        return Spelled(alphabet, slots, explained, bool(may_be_a_sign), has_two)


def is_two_handed(utterance: Utterance) -> bool:
    """What `examine` would say of that, at a fraction of its cost."""
    return _has_second_hand(raised(utterance, _RAISED_DEPTH)[0])


def _has_second_hand(raised_hands: Utterance) -> bool:
    found = raised_hands.hands[:, 0, 0, 3] > 0
    return bool(found.any() and found.mean() >= _SECOND_HAND_SHARE)


def _is_at_the_face(hand: Array, holds: list[Hold]) -> bool:
    """MOTHER is a 5 at the chin, while people spell beside their face."""
    shapes = (hand[hold.start : hold.end].mean(0) for hold in holds)  # each (21, 2)
    at_face = [bool(np.linalg.norm(shape - _FACE, axis=1).min() < _FACE_RADIUS) for shape in shapes]
    return 2 * sum(at_face) > len(holds)


def _is_flicked(holds: list[Hold]) -> bool:
    """One shape that is never kept for long. TWELVE is a 2 that is flicked out twice."""
    is_one_shape = len({hold.symbol for hold in holds}) == 1
    return is_one_shape and max(hold.frames for hold in holds) < _DELIBERATE_FRAMES


def _calibrated(probabilities: Probabilities) -> Probabilities:
    """Of the symbols alone, so they lack the probability of any other shape."""
    return np.minimum(probabilities[:-1] / _CEILING, 1.0)


def interpret(spelled: Spelled, names: Names | None = None) -> Reading:
    """With `names`, the text is one of those if it is `understood`."""
    reading = _as_read(spelled)
    if not reading.text:
        return Reading(doubt=Doubt.UNSURE)
    if names:
        reading = _among(names, spelled, reading)
    if spelled.explained < _LEAST_EXPLAINED:
        return reading.doubted(Doubt.TOO_LONG)
    return reading


def _as_read(spelled: Spelled) -> Reading:
    text, present = spelled.text, spelled.present
    signs = []
    for symbol, slot in zip(text, present, strict=True):
        confidence = float(slot.confidence)
        doubt = Doubt.NONE if confidence >= _SURE_LETTERS else Doubt.UNSURE
        signs.append(Sign(symbol.upper(), float(slot.start), float(slot.end), confidence, doubt))
    confidence = float(math.prod(slot.confidence for slot in spelled.slots))
    others = [
        Alternative(
            text[:place] + symbol + text[place + 1 :],
            confidence * float(other / slot.probabilities.max()),
        )
        for place, slot in enumerate(present)
        for symbol, other in zip(spelled.alphabet, slot.probabilities, strict=True)
        if symbol != text[place]
    ]
    is_sure = confidence >= _SURE_LETTERS and not spelled.may_be_a_sign
    glosses = tuple(sign.gloss for sign in signs)
    return Reading(glosses, text, confidence, is_sure, _likeliest(others), tuple(signs))


def _among(names: Names, spelled: Spelled, as_read: Reading) -> Reading:
    probabilities = names.probabilities(spelled)
    best, *others = (
        Alternative(names.options[i], float(probabilities[i])) for i in np.argsort(-probabilities)
    )
    if probabilities.sum() < 0.5:
        return replace(as_read, alternatives=_likeliest([best, *others])).doubted(Doubt.UNEXPECTED)
    named = replace(
        as_read, text=best.text, confidence=best.confidence, alternatives=_likeliest(others)
    )
    if spelled.alphabet == DIGITS:  # any digits make a number, so a list mends none
        is_plain = names.spelled_as(as_read.text) == best.text and not spelled.may_be_a_sign
    else:  # people also spell before their face, or with something in the other hand
        is_plain = spelled.is_deliberate or not spelled.may_be_a_sign
    if is_plain and best.confidence >= _SURE_NAME:
        wording = names.likeliest_wording(best.text, spelled)
        return replace(named.doubted(Doubt.NONE), wording=wording)
    return named.doubted(Doubt.UNSURE)


def _likeliest(alternatives: list[Alternative]) -> tuple[Alternative, ...]:
    likely = (each for each in alternatives if each.confidence >= _LEAST_ALTERNATIVE)
    return tuple(sorted(likely, key=lambda each: -each.confidence)[:MAX_ALTERNATIVES])
