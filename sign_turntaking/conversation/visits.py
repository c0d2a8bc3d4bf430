"""Who the visitor is. A visit lasts from one person's arrival to their departure.

A signer's id is the evidence that somebody is still the same person: the pose stage gives a new one
whenever it is in doubt.
"""

import math
from collections.abc import Set
from dataclasses import dataclass
from itertools import count

from sign_turntaking.core.keypoints import Frame
from sign_turntaking.perception.attention import Attention
from sign_turntaking.perception.partner import could_converse, is_behind, near_enough

_ARRIVAL_S = 0.5
_DEPARTURE_S = 2.0  # for less, they have only turned away or been hidden
_TOUCH_KEEPS_S = 60.0  # the visit of somebody who uses the screen while the camera misses them
_BENDING_S = (
    6.0  # from being seen or touching to the next touch, of somebody who bends to the screen
)


@dataclass
class Clock:
    """The conversation's time. It runs with the frames' stamps, and by ticks while none come."""

    t: float = 0.0  # the latest stamp
    now: float = 0.0  # it never goes back
    has_frames: bool = False
    _latest_frame_at: float = 0.0

    def advance_to(self, t: float) -> None:
        elapsed_s = t - self.t if self.has_frames else 0.0
        self.now = self._latest_frame_at = max(self.now, self._latest_frame_at + elapsed_s)
        self.t, self.has_frames = t, True


@dataclass
class _Visit:
    id: int
    signer: int | None  # None for somebody who has only touched the screen
    seen_at: float  # an image's stamp
    touched_unseen_at: float = -math.inf  # by the clock, as are the next two
    kept_until: float = -math.inf
    known_at: float = -math.inf  # when they were last seen, or touched with no long gap since
    bystanders: Set[int] = frozenset()  # who was near when the visitor was last seen, or touched
    has_taken_part: bool = False  # by a turn or a touch


class Visits:
    def __init__(self, clock: Clock, first_id: int) -> None:
        self._clock, self._ids = clock, count(first_id)
        self._visit: _Visit | None = None
        self.is_here = False  # the visitor, in the latest frame
        self._chosen: int | None = None  # by the pose stage
        self._chosen_at = -math.inf
        self._near: Set[int] = frozenset()  # everyone but the visitor, in the latest frame

    @property
    def id(self) -> int:
        return self._visit.id if self._visit else 0

    @property
    def visitor(self) -> int | None:
        return self._visit.signer if self._visit else None

    @property
    def left_s(self) -> float:
        """Until the end of a visit that only touches keep."""
        if self._visit is None or self._clock.t - self._visit.seen_at < _DEPARTURE_S:
            return math.inf
        return self._visit.kept_until - self._clock.now

    def update(self, frame: Frame, attention: Attention, *, is_engaged: bool) -> int | None:
        """Says who may take a turn. A visitor who `is_engaged` in a dialogue keeps that right
        whoever else signs, until they have left or a newcomer stands in their place.

        `attention` is the visitor's. One who has only stood there, and has turned away, gives way
        to a bystander whom the pose stage prefers."""
        chosen = frame.partner.id if frame.partner else None
        if chosen != self._chosen:
            self._chosen, self._chosen_at = chosen, frame.t
        self.expire()
        self.is_here = self._is_in(frame)
        self._near = {each.id for each in frame.signers if near_enough(each)} - {self.visitor}
        visit = self._visit if self.visitor is not None else None
        if visit and self.is_here:
            visit.seen_at, visit.bystanders = frame.t, self._near
            visit.touched_unseen_at, visit.known_at = -math.inf, self._clock.now
        is_idle = visit and attention.has_turned_away and not visit.has_taken_part
        is_new = not (visit and chosen in visit.bystanders) or (is_idle and not is_engaged)
        has_arrived = is_new and frame.t - self._chosen_at >= _ARRIVAL_S
        keeps_place = is_engaged and visit and (self.is_here or not has_arrived)
        if keeps_place and not frame.partner_is_set:
            return self.visitor
        if chosen is not None and (has_arrived or frame.partner_is_set):
            self._admit(chosen)
        return chosen

    def note_turn(self, signer: int) -> None:
        self._admit(signer).has_taken_part = True

    def _admit(self, signer: int) -> _Visit:
        """This is the visitor. Only one who has just touched the screen unseen was so before."""
        if self._visit and self._was_just_touched_unseen():
            self._visit.signer, self._visit.seen_at = signer, self._clock.t
            self._visit.touched_unseen_at = -math.inf
        elif self._visit is None or signer != self.visitor:
            self._visit = _Visit(next(self._ids), signer, self._clock.t)
        self.is_here = True
        return self._visit

    def touch(self, *, is_typing: bool) -> None:
        """Whoever stands in the visitor's place has made it, or else somebody who is not seen."""
        now = self._clock.now
        if not self.is_here and self._chosen is not None:
            self._admit(self._chosen)
        elif not self.is_here and self._another_may_have_touched():
            self._visit = None
        visit = self._visit = self._visit or _Visit(next(self._ids), None, -math.inf)
        visit.bystanders, visit.has_taken_part = self._near, True
        visit.kept_until = now + (_TOUCH_KEEPS_S if is_typing or not self.is_here else _BENDING_S)
        goes_on = visit.signer is None or now - visit.known_at <= _BENDING_S
        if goes_on and not self.is_here:
            visit.touched_unseen_at = visit.known_at = now

    def expire(self) -> None:
        visit, now = self._visit, self._clock.now
        if visit and self._clock.t - visit.seen_at >= _DEPARTURE_S and now >= visit.kept_until:
            self._visit = None

    def end(self) -> None:
        """The camera has stopped or started again, so nothing shows who is still there."""
        self._visit = self._chosen = None
        self.is_here, self._near = False, frozenset()

    def _was_just_touched_unseen(self) -> bool:
        visit, recently_s = self._visit, _DEPARTURE_S + _ARRIVAL_S
        return visit is not None and self._clock.now - visit.touched_unseen_at <= recently_s

    def _another_may_have_touched(self) -> bool:
        """A visitor whom only touches show may be one of those who were near at the last."""
        if self._visit is None or self.visitor is not None:
            return bool(self._near)
        return bool(self._near - self._visit.bystanders) and not self._was_just_touched_unseen()

    def _is_in(self, frame: Frame) -> bool:
        visitor = frame.signer(self.visitor)
        if visitor is None or visitor.is_partner:
            return visitor is not None
        nearer = [frame.partner] if frame.partner else []
        return could_converse(visitor) and not is_behind(visitor, nearer)
