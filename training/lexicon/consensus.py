"""One form from the takes of several signers: a barycentre under dynamic time warping."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from sign_turntaking.signing.figure import REST
from sign_turntaking.signing.form import Form, at_frames, placed, resampled, smoothed
from sign_turntaking.signing.hands import BONE_LENGTHS, Array, bones_of, from_bones, length, unit
from training.lexicon.takes import Take

SAME_VARIANT = 1.7  # the distance between two takes

_BODY_VOTES = 2.5
_MIRROR_COST = 0.3  # or the hands of a nearly symmetric sign would change roles by chance
_ANCHOR_SHARE = 0.7  # of the way to an anchor's place, which is one person's too
_STEP_COSTS = np.array([0.25, 0, 0.15, 0.4])  # of going on by none to three frames
_SKIP_COST = 0.2  # of each frame that is left out at either end
_LEAST_FRAMES, _MOST_FRAMES = 16, 48
_QUICK_FRAMES, _MOST_GAIN = 3, 1.8
_LOST = 0.05  # the weight of a hand that was filled in
_OUTLIER = 0.35  # a hand whose bones point this far from the others' counts half


class Match(NamedTuple):
    take: Take
    distance: float
    frames: Array  # the take's, for each of the reference's


def matches(reference: Take, takes: Sequence[Take]) -> list[Match]:
    """The best of each signer, the nearest first. It may be a mirror image."""
    best: dict[str, Match] = {}
    found = _aligned(reference, [*takes, *(take.mirrored for take in takes)])
    for match in sorted(found, key=lambda m: m.distance + _MIRROR_COST * (m.take not in takes)):
        best.setdefault(match.take.signer, match)
    return sorted(best.values(), key=lambda match: match.distance)


def as_most_sign_it(take: Take, takes: Sequence[Take]) -> Take:
    """It or its mirror image. The arms of a take with a body show which hand is which."""
    votes = sum(
        (_BODY_VOTES if each.take.has_body else 1) * (1 if each.take in takes else -1)
        for each in matches(take, takes)
        if each.distance < SAME_VARIANT
    )
    return take if votes >= 0 else take.mirrored


def _aligned(reference: Take, takes: Sequence[Take]) -> list[Match]:
    if not takes:
        return []
    own = reference.features
    others = np.stack([take.features for take in takes])
    squares = (own**2).sum(-1)[:, None] + (others**2).sum(-1)[:, None]
    squares -= 2 * own @ others.swapaxes(1, 2)
    distances, paths = _warped(np.sqrt(np.maximum(squares, 0)))
    # A path has a step for each compared frame, and `Match.frames` one for each real frame.
    shares = resampled(smoothed(paths.T.astype(np.float32)), len(reference.hands)).T / (
        len(own) - 1
    )
    return [
        Match(take, float(distance), share * (len(take.hands) - 1))
        for take, distance, share in zip(takes, distances, shares, strict=True)
    ]


def _warped(costs: Array) -> tuple[Array, NDArray[np.intp]]:
    """The mean cost (N,) and the columns (N, rows) of the cheapest path through each table."""
    count, rows, columns = costs.shape
    skipped = _SKIP_COST * np.arange(columns)
    earlier = np.arange(columns)[:, None] - np.arange(len(_STEP_COSTS))
    step_costs = np.where(earlier < 0, np.inf, _STEP_COSTS)
    totals, steps = costs[:, 0] + skipped, []
    for row in range(1, rows):
        ways = totals[:, earlier] + step_costs
        steps.append(ways.argmin(-1))
        totals = ways.min(-1) + costs[:, row]
    totals = totals + skipped[::-1]
    path = [totals.argmin(-1)]
    for step in reversed(steps):
        path.append(path[-1] - step[np.arange(count), path[-1]])
    return totals.min(-1) / rows, np.stack(path[::-1], 1)


def barycentre(medoid: Take, takes: Sequence[Take], anchors: Sequence[Take]) -> Form:
    """In the medoid's rhythm. An anchor that shows the same variant gives the place on the body."""
    mean = medoid
    for _ in range(2):
        mean = _mean(mean, matches(mean, takes))
    frames = np.median([len(take.hands) for take in takes]).clip(_LEAST_FRAMES, _MOST_FRAMES)
    hands = _as_lively_as(takes, smoothed(mean.hands)) + _ANCHOR_SHARE * _shift(mean, anchors)
    hands = resampled(hands, int(frames))
    hands = _with_standard_bones(hands.mean(2), bones_of(hands))
    form = np.repeat(REST[None], len(hands), 0)
    for side in np.flatnonzero(mean.found.any(0)):
        form[:, side] = placed(hands[:, side], side)
    return form


def _mean(reference: Take, found: Sequence[Match]) -> Take:
    hands = np.stack([at_frames(each.take.hands, each.frames) for each in found])
    seen = np.stack([each.take.found[each.frames.round().astype(int)] for each in found])
    takes_part = np.array([each.take.found.any(0) for each in found])  # (N, 2)
    weights = np.maximum(seen, _LOST) * takes_part[:, None] + 1e-6  # (N, T, 2)
    directions = unit(bones_of(hands))
    middles = _weighted(hands.mean(3), weights)
    # A tracker's mistake, or one signer's other hand shape, would bend every finger a little.
    strays = length(directions - np.median(directions, 0)).mean((-3, -2, -1))
    bones = _weighted(directions, weights / (1 + (strays / _OUTLIER) ** 4))
    in_form = np.broadcast_to(takes_part.mean(0) >= 0.5, seen.shape[1:])
    return replace(reference, hands=_with_standard_bones(middles, bones), found=in_form)


def _weighted(values: Array, weights: Array) -> Array:
    weights = weights.reshape(weights.shape + (1,) * (values.ndim - weights.ndim))
    return ((values * weights).sum(0) / weights.sum(0)).astype(np.float32)


def _with_standard_bones(middles: Array, bones: Array) -> Array:
    hands = from_bones(np.zeros_like(middles[..., None, :]), unit(bones) * BONE_LENGTHS[..., None])
    return hands - hands.mean(-2, keepdims=True) + middles[..., None, :]


def _as_lively_as(takes: Sequence[Take], hands: Array) -> Array:
    """Shakes and taps partly cancel in a mean, so they are enlarged to the signers' own size."""

    def size(movement: Array) -> float:
        return float(length(_quick_part(movement)[:, 1, :, :2]).mean())

    gain = np.median([size(smoothed(take.hands)) for take in takes]) / max(size(hands), 1e-6)
    return hands + np.float32(np.clip(gain, 1, _MOST_GAIN) - 1) * _quick_part(hands)


def _quick_part(hands: Array) -> Array:
    return hands - gaussian_filter1d(hands, _QUICK_FRAMES, axis=0, mode="nearest")


def _shift(mean: Take, anchors: Sequence[Take]) -> Array:
    sides = mean.found.any(0)
    shifts = [
        (at_frames(each.take.hands, each.frames) - mean.hands)[:, sides].mean((0, 1, 2))
        for each in _aligned(mean, anchors)
        if each.distance < SAME_VARIANT and each.take.is_two_handed == mean.is_two_handed
    ]
    return np.mean(shifts, 0) if shifts else np.zeros(3, np.float32)
