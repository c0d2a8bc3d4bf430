"""Clips of single signs, each brought onto the standard body."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from sign_turntaking.signing.figure import MOUTH
from sign_turntaking.signing.form import smoothed, stroke_of
from sign_turntaking.signing.hands import (
    PALM_LENGTH,
    Array,
    bones_of,
    other_hand,
    palm_length,
    unit,
)
from training.lexicon.proportions import stretch_of
from training.translation.data.clip import Footage
from training.translation.examples import Example

_SHAPE, _PLACE, _PATH, _SPEED, _WEAK_HAND = 0.3, 1.0, 2.0, 14.0, 0.5  # weights in a comparison
_ONE_HAND_MORE = 0.7
_FEW_SIGNS = 2  # a signer with so many gets half of the shift that they suggest


@dataclass(frozen=True, eq=False)
class Take:
    gloss: str
    signer: str
    recorded: Utterance
    has_body: bool  # which was tracked too, so that the hands' place on it is known
    hands: Array  # (T, 2, 21, 3)
    found: NDArray[np.bool_]  # (T, 2)

    @property
    def is_two_handed(self) -> bool:
        return bool(self.found[:, 0].any())

    @property
    def place(self) -> Array:
        """Where the dominant hand mostly is."""
        return np.median(self.hands[:, 1].mean(1), 0) * np.array([1, 1, 0], np.float32)

    def mirrored(self) -> "Take":
        return replace(self, hands=other_hand(self.hands[:, ::-1]), found=self.found[:, ::-1])

    @cached_property
    def features(self) -> Array:
        """(T, size): each hand's shape, place and movement, to compare frames by."""
        hands = smoothed(self.hands)
        middles = hands[..., :2].mean(2)
        columns = [
            _SHAPE * unit(bones_of(hands)).reshape(len(hands), 2, -1),
            _PLACE * middles,
            _PATH * (middles - middles.mean(0)),
            _SPEED * np.gradient(middles, axis=0),
        ]
        weak, strong = np.concatenate(columns, -1).swapaxes(0, 1)
        weak = np.pad(_WEAK_HAND * weak, ((0, 0), (0, 1)), constant_values=_ONE_HAND_MORE)
        return np.concatenate([weak * self.is_two_handed, strong], -1)


def takes_of(examples: Iterable[Example]) -> list[Take]:
    """Hands without a body are sized by their palms, and then shifted to where the same signs are
    in the clips that have one. A signer's clips are taken to be framed alike."""
    sittings = defaultdict(list)
    for example in examples:
        clip, has_body = example.clip, isinstance(example.clip.source, Footage)
        if clip.is_one_sign and not (clip.foreign or clip.invented):
            with suppress(InputError):  # it shows no raised hand
                take = Take(
                    clip.glosses[0],
                    clip.signer,
                    example.recorded,
                    has_body,
                    *stroke_of(example.recorded),
                )
                sittings[clip.signer, has_body].append(take)
    in_proportion = [_in_proportion(takes) for takes in sittings.values()]
    places = {t.gloss: t.place for takes in in_proportion for t in takes if t.has_body}
    return [take for takes in in_proportion for take in _in_place(takes, places)]


def _in_proportion(takes: Sequence[Take]) -> list[Take]:
    hands = np.concatenate([take.hands[take.found] for take in takes])
    stretch = stretch_of(hands)
    if takes[0].has_body:
        stretch[0] = 1
    else:
        stretch *= PALM_LENGTH / np.median(palm_length(hands * stretch))
    return [replace(take, hands=take.hands * stretch + _to_mouth(take)) for take in takes]


def _to_mouth(take: Take) -> Array:
    """The shift that puts the signer's mouth where the figure's is. A mirror may have moved it."""
    lips = take.recorded.lips
    if lips is None or not lips[..., 3].any():
        return np.zeros(3, np.float32)
    x, y = np.median(lips[lips[..., 3] > 0][:, :2], 0)
    hands = take.recorded.hands
    heights = np.where(hands[:, :, 0, 3] > 0, hands[:, :, 0, 1], np.inf).min(0)
    is_left_handed = heights[0] < heights[1] and not take.is_two_handed
    return np.array([x if is_left_handed else -x, MOUTH[1] - y, 0], np.float32)


def _in_place(takes: Sequence[Take], places: dict[str, Array]) -> Sequence[Take]:
    shifts = [places[take.gloss] - take.place for take in takes if take.gloss in places]
    if takes[0].has_body or not shifts:
        return takes
    shift = np.median(shifts, 0) * np.float32(len(shifts) / (len(shifts) + _FEW_SIGNS))
    return [replace(take, hands=take.hands + shift) for take in takes]
