"""Clips of single signs, each brought onto the standard body."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import REST_DEPTH, HandArray, Utterance, raised
from sign_turntaking.signing.figure import MOUTH
from sign_turntaking.signing.form import resampled, smoothed, stroke_of, without_doubles
from sign_turntaking.signing.hands import (
    PALM_LENGTH,
    Array,
    bones_of,
    curl,
    other_hand,
    palm_length,
    unit,
)
from training.lexicon.proportions import stretch_of
from training.translation.data.clip import Footage
from training.translation.data.hand_order import left_then_right
from training.translation.examples import Example

_SHAPE, _PLACE, _PATH, _SPEED = 0.3, 1.0, 2.0, 14.0  # weights in a comparison
_EACH_OF_TWO = 0.75  # the weight of a hand that is not alone
_FRAMES = 32  # in which takes are compared
_CURL_WEIGHT, _MOST_EVIDENCE, _POINTING_WEIGHT = 4.0, 0.5, 3.0
_FEW_SIGNS = 2  # a signer with so many gets half of the shift that they suggest


@dataclass(frozen=True, eq=False)
class Take:
    gloss: str
    signer: str
    split: str
    has_body: bool  # which was tracked too, so that the hands' place on it is known
    whole: HandArray  # as it was filmed, with the rise and the fall
    flip: Array  # the factors that turn the filmed x, y and z into those below
    hands: Array  # (T, 2, 21, 3) of the sign itself
    found: NDArray[np.bool_]  # (T, 2)

    @property
    def is_two_handed(self) -> bool:
        return bool(self.found[:, 0].any())

    @property
    def place(self) -> Array:
        """Where the dominant hand mostly is."""
        return np.median(self.hands[:, 1].mean(1), 0) * np.array([1, 1, 0], np.float32)

    @cached_property
    def mirrored(self) -> "Take":
        """As made with the other hand, which trackers and rules of thumb often mistake."""
        sides = [1, 0] if self.is_two_handed else [0, 1]
        hands, found = other_hand(self.hands[:, sides]), self.found[:, sides]
        return replace(self, flip=other_hand(self.flip), hands=hands, found=found)

    def moved(self, stretch: Array | float, shift: Array | float) -> "Take":
        whole = self.whole.copy()
        whole[..., :3] = (whole[..., :3] * stretch + shift) * (whole[..., 3:] > 0)
        return replace(self, whole=whole, hands=self.hands * stretch + shift * self.flip)

    @cached_property
    def features(self) -> Array:
        """(_FRAMES, size): each hand's shape, place and movement, to compare frames by."""
        hands = smoothed(self.hands)
        middles = hands[..., :2].mean(2)
        tips = hands[:, :, 4::4, :2] - middles[:, :, None]
        columns = [
            _SHAPE * unit(bones_of(hands)).reshape(len(hands), 2, -1),
            _PLACE * middles,
            _PATH * (middles - middles.mean(0)),
            _SPEED * np.gradient(middles, axis=0),
            _SPEED / 2 * np.gradient(tips, axis=0).reshape(len(hands), 2, -1),
        ]
        weights = np.array([_EACH_OF_TWO] * 2 if self.is_two_handed else [0, 1], np.float32)
        both = np.concatenate(columns, -1) * weights[:, None]
        return resampled(both.reshape(len(hands), -1), _FRAMES)


def takes_of(examples: Iterable[Example]) -> list[Take]:
    """Hands without a body are sized by their palms, and then shifted to where the same signs are
    in the clips that have one. A signer's clips are taken to be framed alike."""
    sittings = defaultdict(list)
    for example in examples:
        if example.clip.is_one_sign and not (example.clip.foreign or example.clip.invented):
            with suppress(InputError):  # it shows no raised hand
                take = _take(example)
                sittings[take.signer, take.has_body].append(take)
    in_proportion = [_in_proportion(_with_one_dominant_hand(each)) for each in sittings.values()]
    places = {
        t.gloss: t.place
        for takes in in_proportion
        for t in takes
        if t.has_body and t.split == "train"
    }
    return [take for takes in in_proportion for take in _in_place(takes, places)]


def _take(example: Example) -> Take:
    clip, has_body = example.clip, isinstance(example.clip.source, Footage)
    hands = _from_mouth(example.recorded) if has_body else _by_handedness(example.recorded.hands)
    whole = Utterance(hands)
    signing, frames = raised(whole, REST_DEPTH)
    first, filmed = signing.hands[:1, :, 0, 0], hands[frames[:1], :, 0, 0]  # the wrists' x
    is_as_filmed = (first != 0) & (first == filmed)
    flip = np.array([1 if is_as_filmed.any() else -1, 1, 1], np.float32)
    return Take(clip.glosses[0], clip.signer, clip.split, has_body, hands, flip, *stroke_of(whole))


def _from_mouth(utterance: Utterance) -> HandArray:
    """Shifted, so that the signer's mouth would be where the figure's is."""
    hands, lips = without_doubles(utterance.hands), utterance.lips
    if lips is not None and lips[..., 3].any():
        shift = MOUTH[:2] - np.median(lips[lips[..., 3] > 0][:, :2], 0)
        hands[..., :2] += shift * (hands[..., 3:] > 0)
    return hands


def _by_handedness(hands: HandArray) -> HandArray:
    """With no arms to tell, hands that cross are often swapped. A right hand's fingers curl
    one way, and mostly point to the signer's left."""
    hands = without_doubles(hands)
    curled = (_CURL_WEIGHT * curl(hands[..., :3])).clip(-_MOST_EVIDENCE, _MOST_EVIDENCE)
    rightness = curled + _POINTING_WEIGHT * (hands[:, :, 9, 0] - hands[:, :, 0, 0])
    return left_then_right(hands[..., :3], hands[:, :, 0, 3] > 0, rightness)


def _with_one_dominant_hand(takes: Sequence[Take]) -> list[Take]:
    """The signs that somebody makes with one hand show which of two is their dominant one."""
    is_left_handed = sum(take.flip[0] for take in takes if not take.is_two_handed) < 0
    return [
        take.mirrored if take.is_two_handed and (take.flip[0] < 0) != is_left_handed else take
        for take in takes
    ]


def _in_proportion(takes: Sequence[Take]) -> list[Take]:
    hands = np.concatenate([take.hands[take.found] for take in takes])
    stretch = stretch_of(hands)
    if takes[0].has_body:
        stretch[0] = 1
    else:
        stretch *= PALM_LENGTH / np.median(palm_length(hands * stretch))
    return [take.moved(stretch, 0) for take in takes]


def _in_place(takes: Sequence[Take], places: dict[str, Array]) -> Sequence[Take]:
    shifts = [(places[t.gloss] - t.place) * t.flip for t in takes if t.gloss in places]
    if takes[0].has_body or not shifts:
        return takes
    shift = np.median(shifts, 0) * np.float32(len(shifts) / (len(shifts) + _FEW_SIGNS))
    return [take.moved(1, shift) for take in takes]
