"""Each letter and digit as a consensus of the hands that a speller was trained on."""

from collections import defaultdict

import numpy as np

from sign_translation.spelling.card import SpellingCard
from sign_translation.spelling.drawn import Movement
from sign_turntaking.signing.figure import REST
from sign_turntaking.signing.form import Form, at_frames, placed, smoothed
from sign_turntaking.signing.hands import (
    BONE_LENGTHS,
    Array,
    bones_of,
    from_bones,
    length,
    other_hand,
    turned,
)
from training.lexicon.proportions import stretch_of
from training.spelling.config import HandSource, SpellingConfig
from training.spelling.hands import read_hands

_PLACE = np.array([-0.62, -0.14, 0], np.float32)  # of the palm: before the shoulder, below the chin
_MOST_HANDS = 300  # of one symbol from one source
_FINGER_WIDTH = 0.04
_SAME_FORM = 0.06  # shoulder widths between the points of two hands, on average
# The places that a drawing hand passes: x, y, and its turn about y and about z. The signer writes
# for their own eyes, so the viewer sees a mirror image.
_PATHS = {
    "hook": [(0, 0, 0, 0), (0, 0.16, 0.3, 0.5), (0.1, 0.26, 1.5, 0.9), (0.24, 0.14, 2.7, 0.4)],
    "zigzag": [(0.1, -0.14, 0, 0), (-0.2, -0.14, 0, 0), (0.1, 0.14, 0, 0), (-0.2, 0.14, 0, 0)],
}
_STROKE_FRAMES, _PAUSE_FRAMES = 8, 4


def letter_forms(config: SpellingConfig, card: SpellingCard) -> dict[str, Form]:
    typical = defaultdict(list)
    for source in config.train:
        for symbol, hand in _typical_hands(source).items():
            typical[symbol].append(hand)
    shapes = {symbol: _consensus(np.stack(hands)) for symbol, hands in typical.items()}
    shapes = {symbol: _with_clear_thumb(symbol, hand) for symbol, hand in shapes.items()}
    forms = {}
    for symbol in "".join(card.alphabets):
        if movement := card.drawn.get(symbol):
            shape = _drawing_shape(shapes, symbol, movement)
            if shape is not None:
                forms[symbol] = _form(_drawing(shape, movement))
        elif symbol in shapes:
            forms[symbol] = _form(shapes[symbol][None])
    return forms


def _typical_hands(source: HandSource) -> dict[str, Array]:
    """For each symbol, the mean of the half of the source's hands that are most alike."""
    read = read_hands(source)
    hands, symbols = read.points.numpy(), np.array(read.symbols)
    hands = _standard(hands * stretch_of(hands))
    typical = {}
    for symbol in sorted(set(read.symbols)):
        own = hands[symbols == symbol]
        own = own[:: -(-len(own) // _MOST_HANDS)]
        both_ways = np.concatenate([own, other_hand(own)])
        distances = _distances(own, both_ways)
        medoid = np.sort(distances)[:, : len(own) // 2 + 1].sum(1).argmin()
        nearest = distances[medoid].argsort()[: len(own) // 2 + 1]
        typical[symbol] = _as_right_hand(both_ways[nearest].mean(0))
    return typical


def _consensus(hands: Array) -> Array:
    """The mean of the sources (N, 21, 3) that agree with the medoid."""
    distances = _distances(hands, hands)
    medoid = distances.sum(1).argmin()
    agreeing = hands[distances[medoid] <= _SAME_FORM]
    hand = agreeing.mean(0)
    hand[:, 2] *= len(agreeing) / max(agreeing[..., 2].any(1).sum(), 1)  # some have no depth
    return _standard(hand)


def _with_clear_thumb(symbol: str, hand: Array) -> Array:
    """Only the thumb tells the fists apart, and trackers sink it into the fingers.

    In S it lies before them, and in a T with a curled index finger it shows behind that finger.
    """
    hand = hand.copy()
    if symbol == "s":
        hand[3:5, 2] = hand[5:, 2].min() - _FINGER_WIDTH
    if symbol == "t" and hand[8, 1] > hand[6, 1] + _FINGER_WIDTH:
        gap = hand[[6, 10]].mean(0) - (0, _FINGER_WIDTH, _FINGER_WIDTH)
        hand[3:5] += (gap - hand[4]) * [[0.6], [1]]
    return hand


def _distances(first: Array, second: Array) -> Array:
    """(first, second), in the picture."""
    return length(first[:, None, :, :2] - second[..., :2]).mean((2, 3))


def _standard(hands: Array) -> Array:
    """In the figure's size, about the middle of the palm."""
    size = length(bones_of(hands)).sum((-3, -2, -1))[..., None, None] / BONE_LENGTHS.sum()
    return (hands - hands[..., [0, 5, 9, 13, 17], :].mean(-2, keepdims=True)) / size


def _as_right_hand(hand: Array) -> Array:
    """Sources are mirrored or not. A right hand's thumb, and fingers that point sideways, are
    toward the signer's middle, which is on the picture's right."""
    inward = hand[5, 0] - hand[17, 0] + hand[[4, 8], 0].mean() - hand[0, 0]
    return hand if inward > 0 else other_hand(hand)


def _drawing_shape(shapes: dict[str, Array], symbol: str, movement: Movement) -> Array | None:
    """Still pictures of J and Z show any moment of their movement, so other letters serve.

    J has the shape of I, and Z that of X with the straight index finger of L.
    """
    if not set("ilx") <= shapes.keys():
        return shapes.get(symbol)
    if movement == "hook":
        return shapes["i"]
    bones = bones_of(shapes["x"])
    bones[1, 1:] = bones_of(shapes["l"])[1, 1:]
    return from_bones(shapes["x"][:1], bones)


def _drawing(shape: Array, movement: Movement) -> Array:
    path = np.array(_PATHS[movement], np.float32)
    frames = np.arange(-_PAUSE_FRAMES, _STROKE_FRAMES * (len(path) - 1) + _PAUSE_FRAMES + 1)
    path = smoothed(at_frames(path, (frames / _STROKE_FRAMES).clip(0, len(path) - 1)))
    hands = turned(turned(shape, path[:, 2:3] * [0, 1, 0]), path[:, 3:] * [0, 0, 1])
    return hands + np.pad(path[:, None, :2], ((0, 0), (0, 0), (0, 1)))


def _form(hands: Array) -> Form:
    form = np.repeat(REST[None], len(hands), 0)
    form[:, 1] = placed(hands + _PLACE, 1)
    return form
