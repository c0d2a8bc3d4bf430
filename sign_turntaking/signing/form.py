"""A sign's form: its hands (T, 2, 21, 3) at 30 Hz, without the rise before it and the fall after.

The signer is right-handed, and both hands are in every frame. One that takes no part is at rest.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import MIN_FRAMES, REST_DEPTH, HandArray, Utterance, raised
from sign_turntaking.perception.depths import FOLDED_DEPTH, IDLE_DEPTH
from sign_turntaking.signing.figure import REST, SIGNING_Z
from sign_turntaking.signing.hands import PALM_LENGTH, Array, length, palm_length

Form = Array

_TAKES_PART = 0.35  # of the frames, in which the weak hand is up
_TRAVEL = 0.04  # a frame, upward or downward, of a hand that rises or falls
_LOW = 0.35  # below the sign's usual height
_REST_FRAMES = 20  # a shorter time with no raised hand is the tracker's loss
_STILL = 0.05  # no point of a held hand moves farther
_HOLD_FRAMES = 5  # that are kept of a hold at either end
_SAME_HAND = 0.08  # between the points of two hands, on average


def form_of_utterance(utterance: Utterance) -> Form:
    """Of one sign as it was tracked, with any rests, lost hands and jitter."""
    is_whole = (utterance.hands[..., 3:] > 0).all(2, keepdims=True)
    hands, found = stroke_of(_longest_stretch(Utterance(utterance.hands * is_whole)))
    form = np.repeat(REST[None], len(hands), 0)
    for side in np.flatnonzero(found.any(0)):
        form[:, side] = placed(_in_standard_size(smoothed(hands[:, side])), side)
    return form


def stroke_of(utterance: Utterance) -> tuple[Array, NDArray[np.bool_]]:
    """The hands (T, 2, 21, 3) of the sign itself, and where each was found (T, 2).

    A lost hand is filled in. A weak hand that takes no part is found nowhere.
    """
    signing, _ = raised(Utterance(without_doubles(utterance.hands)), REST_DEPTH)
    if (signing.hands[:, 1, 0, 3] > 0).sum() < MIN_FRAMES:
        raise InputError("it shows no raised hand")
    tracked = signing.hands
    found = tracked[:, :, 0, 3] > 0
    hands = np.stack([_filled(tracked[:, side, :, :3], found[:, side]) for side in (0, 1)], 1)
    stroke = _without_rise_and_fall(smoothed(hands[:, 1, :, 1].mean(-1)), found[:, 1])
    hands = np.median(_with_neighbours(hands), 0)  # a tracker jumps for single frames
    hands, found = hands[stroke], found[stroke]
    moving = _without_long_holds(hands)
    hands, found = hands[moving], found[moving]
    strong_depth, weak_depth = np.median(hands[:, ::-1, :, 1].mean(-1), 0)
    only_waits = weak_depth > max(IDLE_DEPTH, strong_depth + 2 * _LOW)
    if found[:, 0].mean() < _TAKES_PART or only_waits:
        found[:, 0] = False
    return hands, found


def without_doubles(hands: HandArray) -> HandArray:
    """A tracker may find one hand twice. The side on which it is found more often keeps it."""
    found = hands[:, :, 0, 3] > 0
    apart = length(hands[:, 0, :, :2] - hands[:, 1, :, :2]).mean((1, 2))
    single = hands.copy()
    single[found.all(1) & (apart < _SAME_HAND), found.sum(0).argmin()] = 0
    return single


def placed(hand: Array, side: int) -> Array:
    """Trackers measure a hand's depth only from its wrist, so this puts it before the body."""
    depth = hand[..., 2] - hand[..., 2].mean(-1, keepdims=True) + SIGNING_Z[side]
    return np.concatenate([hand[..., :2], depth[..., None]], -1)


def resampled(frames: Array, count: int) -> Array:
    """The same movement in `count` frames."""
    return at_frames(frames, np.linspace(0, len(frames) - 1, count))


def at_frames(frames: Array, places: NDArray[np.floating[Any]]) -> Array:
    """`places` may lie between two frames."""
    before = places.astype(int)
    after = np.minimum(before + 1, len(frames) - 1)
    share = (places - before).astype(np.float32).reshape(-1, *[1] * (frames.ndim - 1))
    return frames[before] + share * (frames[after] - frames[before])


def smoothed(frames: Array) -> Array:
    """Only a little, since a sign may shake five times a second."""
    before, now, after = _with_neighbours(frames)
    return (before + 2 * now + after) / 4


def _with_neighbours(frames: Array) -> Array:
    return frames[(np.arange(len(frames)) + np.arange(-1, 2)[:, None]).clip(0, len(frames) - 1)]


def _longest_stretch(utterance: Utterance) -> Utterance:
    """Between two rests. Any other is a second take, or a hand that reached for the camera."""
    _, frames = raised(utterance, REST_DEPTH)
    stretches = np.split(frames, np.flatnonzero(np.diff(frames) > _REST_FRAMES) + 1)
    longest = max(stretches, key=len)
    return utterance.at(np.arange(longest[0], longest[-1] + 1) if len(longest) else longest)


def _filled(hand: Array, found: NDArray[np.bool_]) -> Array:
    seen = np.flatnonzero(found)
    if not len(seen):
        return hand
    return at_frames(hand[seen], np.interp(np.arange(len(hand)), seen, np.arange(len(seen))))


def _without_rise_and_fall(depths: Array, found: NDArray[np.bool_]) -> slice:
    """`depths` tells how far the dominant hand is below the shoulders."""
    first, last = np.flatnonzero(found)[[0, -1]]
    seen = depths[first : last + 1]
    start, end = first + _rise_frames(seen), last + 1 - _rise_frames(seen[::-1])
    return slice(start, end) if end - start >= MIN_FRAMES else slice(first, last + 1)


def _rise_frames(depths: Array) -> int:
    """A hand lies low, and then rises until it first slows down."""
    lies_low = depths > max(float(np.percentile(depths, 40)) + _LOW, FOLDED_DEPTH)
    is_rising = np.diff(depths, append=depths[-1]) < -_TRAVEL
    return int(np.argmin(lies_low | is_rising))


def _without_long_holds(hands: Array) -> slice:
    def held_frames(frames: Array) -> int:
        has_moved = length(frames - frames[0])[..., 0].max((1, 2)) > _STILL
        return int(has_moved.argmax()) if has_moved.any() else len(frames) // 2

    start, end = (max(held_frames(each) - _HOLD_FRAMES, 0) for each in (hands, hands[::-1]))
    return slice(start, max(len(hands) - end, start + 2 * _HOLD_FRAMES))


def _in_standard_size(hand: Array) -> Array:
    """A hand without depth is foreshortened in most frames, so its longest palms count."""
    has_depth = hand[..., 2].any()
    size = np.percentile(palm_length(hand), 50 if has_depth else 90)
    scale = np.float32(np.clip(PALM_LENGTH / max(float(size), 1e-3), 0.5, 2))
    middle = hand.mean(-2, keepdims=True)
    return middle + (hand - middle) * scale
