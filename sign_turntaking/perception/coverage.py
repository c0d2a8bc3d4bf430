"""Whether a stretch of one signer's time was wholly seen. Nothing else decides this.

Coverage counts the frames that show all the hands at work, and takes the time between two of them
for a hole when a sign could have been lost in it. So the cause does not matter: a lost hand or
person, a camera that stops, or frames that this node missed.
"""

import math
from collections import deque
from typing import NamedTuple

from sign_turntaking.core.keypoints import WRISTS, Hands, Signer
from sign_turntaking.core.segments import Interval
from sign_turntaking.perception.arms import OUT_OF_VIEW, Arms, HandView
from sign_turntaking.perception.depths import FOLDED_DEPTH

_HOLE_S = 0.31  # while the hands are up: the shortest of signs
_ONE_HAND_WEIGHT = 0.5  # of the time in which one of two raised hands is missing
_HOLE_AT_REST_S = 0.5  # in less, no hand can rise, sign and come down again
_SINKING_S, _TREMBLE = 0.11, 0.05  # between two frames, and in shoulder widths
_MARGIN_S = 2.0  # a turn that starts so soon after a hole may have begun within it
_BRIEF_MARGIN_S = 0.8  # where there is no sign that anything was lost


class _Hole(NamedTuple):
    start: float
    end: float
    margin_s: float = _MARGIN_S
    is_loss: bool = True  # false if it was seen, but gave no words


class Coverage:
    """It begins at the first sight of a signer. All the time before that is a hole."""

    def __init__(self, t: float, *, from_the_start: bool, interrupted: bool = False) -> None:
        """`from_the_start` of the stream, rather than on arrival. `interrupted` says that
        somebody's turn has just been lost from view, who may now be back under a new id."""
        self._arms = Arms()
        self._t = self._seen_at = self._first_seen_at = t
        self._at_rest = True  # at `_seen_at` and, as far as is known, since
        self._one_hand_s = 0.0  # since `_seen_at`, as is the next
        self._unread_s = 0.0  # in frames that show signing, but not its hands
        self._depth = math.inf  # of the higher wrist
        self._only_sank = False  # the arms, in every frame since `_seen_at`
        self._unreadable_at = self._blind_at = -math.inf
        self._holes: deque[_Hole] = deque(maxlen=64)
        margin_s = 0.0 if from_the_start else _BRIEF_MARGIN_S
        self._holes.append(_Hole(-math.inf, t, _MARGIN_S if interrupted else margin_s))

    @property
    def hands_unreadable(self) -> bool:
        """Frames came of late, but for the length of a sign they did not show signing hands."""
        return self._t - self._unreadable_at < _MARGIN_S

    @property
    def lost_a_sign(self) -> bool:
        """Of late, for whatever cause, no hand at work was seen for the length of a sign."""
        return self._t - self._blind_at < _MARGIN_S

    def observe(self, t: float, signer: Signer | None, *, is_signing: bool = False) -> HandView:
        """Take in a frame, in which the signer may be out of view."""
        seen = OUT_OF_VIEW
        if signer:
            self._arms.update(t, signer)
            seen = self._arms.observation(signer.hands)
        if t == self._first_seen_at and any(arm.high for arm in self._arms.sides):
            self._holes.append(_Hole(-math.inf, t, _BRIEF_MARGIN_S))
        elapsed, self._t = t - self._t, t
        if t - self._seen_at - self._one_hand_s > _HOLE_AT_REST_S:
            self._blind_at = t
        resting = seen.hands == Hands.RESTING and not seen.hand_missing
        if signer:
            self._at_rest = self._at_rest and resting
        depth = min(signer.body_joints[index][1] for index in WRISTS) if signer else -math.inf
        before, self._depth = self._depth, depth
        self._only_sank &= elapsed < _SINKING_S and self._depth > before - _TREMBLE
        if seen.hands == Hands.UNSEEN or seen.hand_missing:
            if any(arm.found and arm.at_work for arm in self._arms.sides) and signer:
                self._one_hand_s += min(elapsed, _HOLE_S)
            # Hands that lie clasped, in pockets or below the picture are lost too, and may be.
            if seen.arm_moves or (is_signing and self._depth < FOLDED_DEPTH):
                self._note_unread(min(elapsed, _HOLE_S), seen)
        else:
            self._at_rest |= resting and self._only_sank  # falling hands blur, and make no sign
            self._holes += self._hole_until(t)
            self._seen_at, self._at_rest, self._one_hand_s = t, resting, 0.0
            self._only_sank, self._unread_s = self._depth > before, 0.0
        return seen

    def miss(self, start: float, end: float) -> None:
        """Count this time as a hole although it was seen: its signing gave no words."""
        self._holes.append(_Hole(start, end, is_loss=False))

    def note_stillness(self, start: float, end: float) -> None:
        """No picture was new between those times. If the hands are up at once, it had frozen."""
        if end - start > _HOLE_AT_REST_S and any(arm.high for arm in self._arms.sides):
            self._holes.append(_Hole(start, end))

    def close_turn(self, start: float, t: float) -> None:
        """After a whole turn that was claimed at `t`, the next one starts afresh. After any other
        the claim may have come early, and what follows at once is the rest of this turn."""
        whole = self.is_whole(start, t)
        self._holes = deque((hole for hole in self._holes if hole.end > t), self._holes.maxlen)
        if not whole:
            self._holes.append(_Hole(t, t, _BRIEF_MARGIN_S))

    def is_whole(self, start: float, end: float, *, is_spelled: bool = False) -> bool:
        """Whether all was seen from just before `start` until `end`.

        A spelling hand may be up when it is first seen, and its letters are too brief for signs.
        So only the holes count for it in which the hands were lost from view.
        """
        holes = [*self._holes, *self._hole_until(end)]
        if is_spelled:
            holes = [hole for hole in holes if hole.is_loss and math.isfinite(hole.start)]
        return not any(hole.start < end and start < hole.end + hole.margin_s for hole in holes)

    def holes(self, start: float, end: float) -> tuple[Interval, ...]:
        """Between those times alone."""
        holes = [*self._holes, *self._hole_until(end)]
        parts = (Interval(max(hole.start, start), min(hole.end, end)) for hole in holes)
        return tuple(part for part in parts if part.start < part.end)

    def longest_hole_s(self, start: float, end: float) -> float:
        return max((hole.end - hole.start for hole in self.holes(start, end)), default=0.0)

    def _note_unread(self, seconds: float, seen: HandView) -> None:
        self._unread_s += seconds
        if seen.hands == Hands.UNSEEN and self._unread_s > _HOLE_AT_REST_S:
            self._unreadable_at = self._t

    def _hole_until(self, t: float) -> list[_Hole]:
        """The hole that has opened since the last full view, if it is one by now."""
        longest_s = _HOLE_AT_REST_S if self._at_rest else _HOLE_S
        return [_Hole(self._seen_at, t)] if self._lost_s(t) > longest_s else []

    def _lost_s(self, t: float) -> float:
        return t - self._seen_at - (1 - _ONE_HAND_WEIGHT) * self._one_hand_s
