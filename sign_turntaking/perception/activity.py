"""One signer's hand states over time: whether they have begun, and how long they have paused."""

from sign_turntaking.core.keypoints import Hands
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


class Activity:
    """Time between two frames that lie far apart counts as unseen."""

    def __init__(self, t: float) -> None:
        self.hands = Hands.RESTING
        self.moving = False  # the hands, or an arm whose hand is lost
        self.start = t  # of the present stretch of signing
        self.end = t  # its last movement
        self.signing = False  # from enough movement until `finish`
        self.false_start = False  # this frame undid a beginning, made from rest
        self.moved_s = 0.0  # since `start`
        self.rested_s = 0.0
        self.unseen_s = 0.0  # since anything, even an arm, was seen of the signing
        self.unseen_end_s = 0.0  # since the hands were last seen up
        self.unseen_total_s = 0.0  # of the frames since `start`
        self._t = t
        self._still_s = self._fell_s = self._stirred_s = 0.0
        self._onset_s = _ONSET_S
        self._kept_up_s = 0.0  # of `moved_s`, in which the hands did not sink
        self._resumes_s = _RESUMES_S

    @property
    def stirring(self) -> bool:
        """They have moved since `start`, though perhaps not yet enough to be signing."""
        return self.moved_s > 0

    @property
    def still_s(self) -> float:
        """How long the hands have been still, whether up or down."""
        return self._still_s if self.hands in _STILL else 0.0

    @property
    def seems_to_resume(self) -> bool:
        """Less than `signing` asks, which is enough for someone who has only just stopped."""
        return self.moving and self._kept_up_s >= self._resumes_s

    def update(
        self, t: float, hands: Hands, *, arm_moves: bool = False, sinking: bool = False
    ) -> None:
        elapsed, self._t = t - self._t, t
        gap_s = 0.0
        if elapsed > MAX_BRIDGE_S:
            gap_s, elapsed = elapsed, 0.0
            self.rested_s = self._still_s = 0.0
        self.moving = hands == Hands.MOVING or arm_moves
        self._time_loss(hands, elapsed, gap_s)
        self._time_pause(hands, elapsed)
        self.hands = hands
        if self.moving:
            if not self.stirring:
                self.start, self.unseen_total_s = t, 0.0
            self.moved_s += max(elapsed, 1e-6)
            self._kept_up_s += 0.0 if sinking else elapsed
            self.end = t
        elif hands == Hands.LOWERING:
            self._fell_s += elapsed
        self.false_start = False
        self.signing = self.signing or self._has_begun()
        if not self.signing and self._has_given_up():
            from_rest = self._onset_s == _ONSET_S
            self.false_start = from_rest and self.moved_s + self._fell_s >= _TWITCH_S
            self.finish()

    def begin_held(self, start: float) -> None:
        """Hands that have been up and still since then are signing, as the question shows."""
        self.start = self.end = start
        self.signing, self.moved_s, self.unseen_total_s = True, 1e-6, 0.0
        self._still_s = self._t - start

    def finish(self) -> None:
        """What they signed so far is over; further movement begins anew."""
        lost_while_up = self.hands == Hands.UNSEEN and self.signing
        if self.hands in (Hands.HELD, Hands.LOWERING) or lost_while_up:
            self._onset_s = _ONSET_FROM_HOLD_S
        elif self.hands != Hands.UNSEEN:
            self._onset_s = _ONSET_S
        self._resumes_s = _RESUMES_FROM_HOLD_S if self.hands == Hands.HELD else _RESUMES_S
        self.signing = False
        self.moved_s = self._fell_s = self._kept_up_s = 0.0

    def _time_loss(self, hands: Hands, elapsed: float, gap_s: float) -> None:
        if hands == Hands.UNSEEN:
            self.unseen_s += elapsed + gap_s
            self.unseen_end_s += elapsed + gap_s
            self.unseen_total_s += elapsed
        else:
            self.unseen_s = gap_s
            self.unseen_end_s = self.unseen_end_s + gap_s if hands == Hands.RESTING else 0.0
        if self.moving:
            self.unseen_s = 0.0

    def _time_pause(self, hands: Hands, elapsed: float) -> None:
        """A state is known to last only from the first frame that shows it."""
        rests_on = self.hands == Hands.RESTING and hands == Hands.RESTING
        self.rested_s = self.rested_s + elapsed if rests_on else 0.0
        self._stirred_s = 0.0 if hands in _STILL else self._stirred_s + elapsed
        if hands == Hands.UNSEEN:
            self._still_s = 0.0
        elif self._stirred_s > _TWITCH_S:  # clasped hands' points flicker, which undoes no hold
            self._still_s = max(0.0, min(self._still_s, _LONG_HOLD_S) - _HOLD_DECAY * elapsed)
        elif hands in _STILL and self.hands in _STILL:
            self._still_s += elapsed

    def _has_begun(self) -> bool:
        if self.hands == Hands.MOVING and self.moved_s >= self._onset_s:
            return True
        if self.hands == Hands.HELD and self.moved_s >= _HOLD_TO_HOLD_S:
            return True
        partly_unseen = min(self.moved_s, self.unseen_total_s) >= _TWITCH_S
        still_up = self.hands not in (Hands.RESTING, Hands.LOWERING)
        return (
            partly_unseen and still_up and self._t - self.start >= self._onset_s + _UNSEEN_ONSET_S
        )

    def _has_given_up(self) -> bool:
        paused_s = max(self.still_s, self.unseen_s)
        return self.rested_s >= _FALSE_START_S or paused_s >= 3 * _FALSE_START_S
