"""One signer's hands over time: how long they have paused, whether they have begun, and where the
wrists are heading."""

import math
from collections import deque
from enum import Enum, auto
from typing import NamedTuple

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Hands, Joints
from sign_turntaking.core.resampling import MAX_BRIDGE_S

_ONSET_S = 0.25  # of movement, for hands that rise from rest
_ONSET_FROM_HOLD_S = 0.65  # for hands that were up, whose way down is movement too
_HOLD_TO_HOLD_S = 0.4  # for hands that were up and stay up: more than a twitch
_UNSEEN_ONSET_S = 0.35  # so much later than seen hands, hands that rose and are unseen have begun
_RESUMES_S, _RESUMES_FROM_HOLD_S = 0.15, 0.3  # of movement that is not on the way down
_TWITCH_S = 0.09  # less movement is no beginning at all
_LONG_HOLD_S, _HOLD_DECAY = 1.5, 5.0  # so 0.3 s of movement, the least of any sign, ends a hold
_FALSE_START_S = 0.2  # a rest this long undoes a beginning; a hold or loss, three times as long

_STILL = (Hands.RESTING, Hands.HELD)

# In shoulder widths, within so many seconds:
_NOW_S, _RISE, _FALL = 0.1, 0.07, 0.03
_OF_LATE_S, _STIR = 0.3, 0.15


class Activity(NamedTuple):
    """The hands at one frame, and for how long they have been so."""

    t: float
    hands: Hands = Hands.RESTING
    moving: bool = False  # the hands, or an arm whose hand is lost
    elapsed_s: float = 0.0  # since the frame before
    rested_s: float = 0.0
    unseen_s: float = 0.0  # since anything, even an arm, was seen of the signing
    unseen_end_s: float = 0.0  # since the hands were last seen up
    stirred_s: float = 0.0  # since they were last still
    stillness_s: float = 0.0  # it outlasts a flicker of the points

    @property
    def still_s(self) -> float:
        """How long the hands have been still, whether up or down."""
        return self.stillness_s if self.hands in _STILL else 0.0

    def after(self, t: float, hands: Hands, *, arm_moves: bool = False) -> "Activity":
        """At the next frame. A state is known to last only from the first frame that shows it, and
        the time between two frames that lie far apart counts as unseen."""
        is_gap = t - self.t > MAX_BRIDGE_S
        elapsed_s, gap_s = (0.0, t - self.t) if is_gap else (t - self.t, 0.0)
        moving = hands == Hands.MOVING or arm_moves
        rests_on = self.hands == hands == Hands.RESTING and not is_gap
        rested_s = self.rested_s + elapsed_s if rests_on else 0.0
        stirred_s = 0.0 if hands in _STILL else self.stirred_s + elapsed_s

        stillness_s = 0.0 if is_gap or hands == Hands.UNSEEN else self.stillness_s
        if stirred_s > _TWITCH_S:  # clasped hands' points flicker, which undoes no hold
            stillness_s = max(0.0, min(stillness_s, _LONG_HOLD_S) - _HOLD_DECAY * elapsed_s)
        elif hands in _STILL and self.hands in _STILL:
            stillness_s += elapsed_s

        if hands == Hands.UNSEEN:
            unseen_s, unseen_end_s = self.unseen_s + t - self.t, self.unseen_end_s + t - self.t
        else:
            unseen_s = gap_s
            unseen_end_s = self.unseen_end_s + gap_s if hands == Hands.RESTING else 0.0
        unseen_s = 0.0 if moving else unseen_s
        return Activity(
            t, hands, moving, elapsed_s, rested_s, unseen_s, unseen_end_s, stirred_s, stillness_s
        )


class Stretch:
    """A stretch of signing, such as an utterance or a turn. It begins by itself after enough
    movement, and lasts until whoever keeps it calls `finish`."""

    def __init__(self, t: float) -> None:
        self.start = t
        self.end = t  # its last movement
        self.signing = False
        self.false_start = False  # this frame undid a beginning, made from rest
        self.moved_s = 0.0
        self.unseen_s = 0.0  # in all
        self._activity = Activity(t)
        self._fell_s = 0.0
        self._only_arms_moved = True
        self._kept_up_s = 0.0  # of `moved_s`, in which the hands did not sink
        self._onset_s, self._resumes_s = _ONSET_S, _RESUMES_S

    @property
    def stirring(self) -> bool:
        """They have moved since `start`, though perhaps not yet enough to be signing."""
        return self.moved_s > 0

    @property
    def seems_to_resume(self) -> bool:
        """Less than `signing` asks, which is enough for someone who has only just stopped."""
        return self._activity.moving and self._kept_up_s >= self._resumes_s

    def update(self, activity: Activity, *, sinking: bool = False, in_view: bool = True) -> None:
        self._activity = activity
        self._only_arms_moved &= activity.hands != Hands.MOVING
        if not (in_view or self.signing) and self._only_arms_moved:
            self.finish()  # somebody who passes in front drags the body's wrists along
        if activity.hands == Hands.UNSEEN:
            self.unseen_s += activity.elapsed_s
        if activity.moving:
            if not self.stirring:
                self.start, self.unseen_s = activity.t, 0.0
            self.moved_s += max(activity.elapsed_s, 1e-6)
            self._kept_up_s += 0.0 if sinking else activity.elapsed_s
            self.end = activity.t
        elif activity.hands == Hands.LOWERING:
            self._fell_s += activity.elapsed_s
        self.false_start = False
        self.signing = self.signing or self._has_begun()
        if not self.signing and self._has_given_up():
            from_rest = self._onset_s == _ONSET_S
            self.false_start = from_rest and self.moved_s + self._fell_s >= _TWITCH_S
            self.finish()

    def begin_held(self, start: float) -> None:
        """Hands that have been up and still since then are signing, as the question shows."""
        self.start = self.end = start
        self.signing, self.moved_s, self.unseen_s = True, 1e-6, 0.0

    def finish(self) -> None:
        """What they signed so far is over; further movement begins anew."""
        hands = self._activity.hands
        if hands in (Hands.HELD, Hands.LOWERING) or (hands == Hands.UNSEEN and self.signing):
            self._onset_s = _ONSET_FROM_HOLD_S
        elif hands != Hands.UNSEEN:
            self._onset_s = _ONSET_S
        self._resumes_s = _RESUMES_FROM_HOLD_S if hands == Hands.HELD else _RESUMES_S
        self.signing, self._only_arms_moved = False, True
        self.moved_s = self._fell_s = self._kept_up_s = 0.0

    def _has_begun(self) -> bool:
        t, hands = self._activity.t, self._activity.hands
        if hands == Hands.MOVING and self.moved_s >= self._onset_s:
            return True
        if hands == Hands.HELD and self.moved_s >= _HOLD_TO_HOLD_S:
            return True
        partly_unseen = min(self.moved_s, self.unseen_s) >= _TWITCH_S
        still_up = hands not in (Hands.RESTING, Hands.LOWERING)
        return partly_unseen and still_up and t - self.start >= self._onset_s + _UNSEEN_ONSET_S

    def _has_given_up(self) -> bool:
        activity = self._activity
        paused_s = max(activity.still_s, activity.unseen_s)
        return activity.rested_s >= _FALSE_START_S or paused_s >= 3 * _FALSE_START_S


class Trend(Enum):
    SETTLED = auto()
    STIRRING = auto()
    SINKING = auto()
    RISING = auto()


class WristTrend:
    """Rising and sinking are of the higher wrist. A wrist that is only guessed does not count."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, Joints]] = deque()

    def update(self, t: float, body: Joints) -> Trend:
        """`body` is in body units."""
        now = [body[index] for index in kp.WRISTS]
        self._recent.append((t, now))
        while len(self._recent) > 2 and t - self._recent[1][0] >= _OF_LATE_S:
            self._recent.popleft()
        _, just_now = min(self._recent, key=lambda each: abs(t - each[0] - _NOW_S))
        higher = int(now[1][1] < now[0][1])
        _, drop = _steps(just_now, now)[higher]
        if drop < -_RISE:
            return Trend.RISING
        if drop > _FALL:
            return Trend.SINKING
        travel = max(math.hypot(*step) for step in _steps(self._recent[0][1], now))
        return Trend.STIRRING if travel > _STIR else Trend.SETTLED


def _steps(before: Joints, after: Joints) -> list[tuple[float, float]]:
    return [
        (new[0] - old[0], new[1] - old[1]) if min(old[3], new[3]) >= kp.SEEN else (0.0, 0.0)
        for old, new in zip(before, after, strict=True)
    ]
