"""Who is who, and which hand is which, in the keypoints of tools that do not track."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from statistics import fmean

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Joints, Points
from sign_turntaking.core.resampling import MAX_BRIDGE_S

_ANCHORS = np.array([kp.NOSE, *kp.SHOULDERS])
_ROOTS = [hand.start for hand in kp.HANDS]
_OTHER_HAND = np.r_[kp.BODY, kp.RIGHT_HAND, kp.LEFT_HAND, kp.FACE]
_USUAL_WIDTH = 0.25  # of the shoulders over the picture's height, for people without both
# Distances are in shoulder widths.
_SAME_PERSON = 1.0
_UNKNOWN_DISTANCE = 0.5  # stands in where one of two points is missing
_NEAR_TIE = 0.1
_CONTINUITY = 0.5  # how much a hand's last place counts beside the body's wrist


@dataclass(frozen=True, eq=False)
class _LastSeen:
    t: float
    points: Points
    swapped: bool = False  # whether the file had the hands the wrong way round


def identified(
    frames: Iterable[tuple[float, Points]], aspect: float, least_hand_confidence: float
) -> Iterator[tuple[float, dict[int, Points]]]:
    """Frames of (people, 137, 4) as each person's points by their id.

    Without pictures only the track shows who is who, so after a gap everyone is somebody new.
    """
    known: dict[int, _LastSeen] = {}
    new_ids = count()
    for t, listed in frames:
        known = {id_: last for id_, last in known.items() if t - last.t <= MAX_BRIDGE_S}
        people = sorted(filter(_is_seen, listed), key=_place_from_left)
        ids = _match(people, known, aspect)
        found = {}
        for index, points in enumerate(people):
            id_ = ids[index] if index in ids else next(new_ids)
            seen = _without_guessed_hands(points, least_hand_confidence)
            last = known.get(id_) or _LastSeen(t, kp.no_points())
            swapped = _hands_are_swapped(seen, last, aspect)
            found[id_] = seen[_OTHER_HAND] if swapped else seen
            known[id_] = _LastSeen(t, found[id_], swapped)
        yield t, dict(sorted(found.items()))


def _anchors(points: Points) -> Joints:
    return points.take(_ANCHORS, 0).tolist()


def _is_seen(points: Points) -> bool:
    return any(anchor[3] for anchor in _anchors(points))


def _place_from_left(points: Points) -> float:
    return fmean([anchor[0] for anchor in _anchors(points) if anchor[3] > 0])


def _match(people: list[Points], known: dict[int, _LastSeen], aspect: float) -> dict[int, int]:
    """The ids of known people by their index in `people`. The nearest pairs are joined first."""
    pairs = []
    for index, points in enumerate(people):
        width, now = _shoulder_width(points, aspect), _anchors(points)
        for id_, last in known.items():
            before = _anchors(last.points)
            if any(this[3] and that[3] for this, that in zip(now, before, strict=True)):
                pairs.append((_distance(now, before, aspect, width) / len(now), id_, index))
    ids: dict[int, int] = {}
    for distance, id_, index in sorted(pairs):
        if distance < _SAME_PERSON and index not in ids and id_ not in ids.values():
            ids[index] = id_
    return ids


def _without_guessed_hands(points: Points, least_confidence: float) -> Points:
    points = points.copy()
    for hand in kp.HANDS:
        if fmean(points[hand, 3].tolist()) < least_confidence:
            points[hand] = 0
    return points


def _hands_are_swapped(points: Points, last: _LastSeen, aspect: float) -> bool:
    """A hand belongs to the arm that it is at. In a near tie, the last answer stands."""
    width, wrists = _shoulder_width(points, aspect), points.take(kp.WRISTS, 0).tolist()
    roots, last_roots = (each.take(_ROOTS, 0).tolist() for each in (points, last.points))

    def misfit(hands: Joints) -> float:
        to_wrists = _distance(hands, wrists, aspect, width)
        return to_wrists + _CONTINUITY * _distance(hands, last_roots, aspect, width)

    gain = misfit(roots) - misfit(roots[::-1])
    return last.swapped if abs(gain) < _NEAR_TIE else gain > 0


def _shoulder_width(points: Points, aspect: float) -> float:
    """Over the picture's height. Someone who turns sideways is not taken to have shrunk away."""
    _, left, right = _anchors(points)
    if not (left[3] and right[3]):
        return _USUAL_WIDTH
    return max(math.hypot((left[0] - right[0]) * aspect, left[1] - right[1]), _USUAL_WIDTH / 3)


def _distance(these: Joints, those: Joints, aspect: float, width: float) -> float:
    """Between two lists of points, summed pair by pair."""
    total = 0.0
    for (x, y, _, is_seen), (other_x, other_y, _, other_is_seen) in zip(these, those, strict=True):
        step = math.hypot((x - other_x) * aspect, y - other_y) / width
        total += step if is_seen > 0 and other_is_seen > 0 else _UNKNOWN_DISTANCE
    return total
