"""Who is who, and which hand is which, in the keypoints of tools that do not track."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import MAX_BRIDGE_S

_ANCHORS = [kp.NOSE, *kp.SHOULDERS]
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
        people = sorted((p for p in listed if p[_ANCHORS, 3].any()), key=_place_from_left)
        ids = _match(people, known, aspect)
        found = {}
        for index, points in enumerate(people):
            id_ = ids[index] if index in ids else next(new_ids)
            seen = _without_guessed_hands(points, least_hand_confidence)
            last = known.get(id_, _LastSeen(t, kp.no_points()))
            swapped = _hands_are_swapped(seen, last, aspect)
            found[id_] = seen[_OTHER_HAND] if swapped else seen
            known[id_] = _LastSeen(t, found[id_], swapped)
        yield t, dict(sorted(found.items()))


def _place_from_left(points: Points) -> float:
    anchors = points[_ANCHORS]
    return float(anchors[anchors[:, 3] > 0, 0].mean())


def _match(people: list[Points], known: dict[int, _LastSeen], aspect: float) -> dict[int, int]:
    """The ids of known people by their index in `people`. The nearest pairs are joined first."""
    pairs = []
    for index, points in enumerate(people):
        width = _shoulder_width(points, aspect)
        for id_, last in known.items():
            now, before = points[_ANCHORS], last.points[_ANCHORS]
            if (now[:, 3] * before[:, 3]).any():
                pairs.append((float(_distances(now, before, aspect, width).mean()), id_, index))
    ids: dict[int, int] = {}
    for distance, id_, index in sorted(pairs):
        if distance < _SAME_PERSON and index not in ids and id_ not in ids.values():
            ids[index] = id_
    return ids


def _without_guessed_hands(points: Points, least_confidence: float) -> Points:
    points = points.copy()
    for hand in kp.HANDS:
        if points[hand, 3].mean() < least_confidence:
            points[hand] = 0
    return points


def _hands_are_swapped(points: Points, last: _LastSeen, aspect: float) -> bool:
    """A hand belongs to the arm that it is at. In a near tie, the last answer stands."""
    roots = [hand.start for hand in kp.HANDS]
    width = _shoulder_width(points, aspect)

    def misfit(hands: Points) -> float:
        to_wrists = _distances(hands, points[kp.WRISTS], aspect, width)
        to_last_places = _distances(hands, last.points[roots], aspect, width)
        return float((to_wrists + _CONTINUITY * to_last_places).sum())

    gain = misfit(points[roots]) - misfit(points[roots[::-1]])
    return last.swapped if abs(gain) < _NEAR_TIE else gain > 0


def _shoulder_width(points: Points, aspect: float) -> float:
    """Over the picture's height. Someone who turns sideways is not taken to have shrunk away."""
    left, right = points[kp.SHOULDERS]
    if not (left[3] and right[3]):
        return _USUAL_WIDTH
    return max(math.hypot((left[0] - right[0]) * aspect, left[1] - right[1]), _USUAL_WIDTH / 3)


def _distances(these: Points, those: Points, aspect: float, width: float) -> NDArray[np.float32]:
    """Between two lists of points, (points, 4), pair by pair."""
    steps = (these[:, :2] - those[:, :2]) * (aspect, 1)
    both_seen = (these[:, 3] > 0) & (those[:, 3] > 0)
    return np.where(both_seen, np.linalg.norm(steps, axis=-1) / width, _UNKNOWN_DISTANCE)
