"""One signer's hand states over time: whether they have begun, and how long they have paused."""

from sign_turntaking.keypoints import Hands
from sign_turntaking.resampling import MAX_BRIDGE_S

_ONSET_S = 0.25  # of movement, for hands that rise from rest
_ONSET_FROM_HOLD_S = 0.65  # for hands that were up, whose way down is movement too
_HOLD_TO_HOLD_S = 0.4  # for hands that were up and stay up: more than a twitch
_LONG_HOLD_S, _HOLD_DECAY = 1.5, 5.0  # so 0.3 s of movement, the least of any sign, ends a hold
_MISSED_END_S = 0.8  # unseen for so long, signs may have been made on the way to rest
_FALSE_START_S = 0.2  # a rest this long undoes a beginning; a hold or loss, three times as long


class Activity:
    """Time between two frames that lie far apart counts as unseen."""

    def __init__(self, t: float) -> None:
        self.hands = Hands.RESTING
        self.start = t  # of the present stretch of signing
        self.end = t  # its last movement
        self.signing = False  # from enough movement until `finish`
        self.rested_s = self._still_s = self.unseen_s = 0.0
        self.ended_unseen = False  # in this frame the hands turned up at rest, after a long loss
        self._t = t
        self._moved_s = 0.0
        self._onset_s = _ONSET_S

    @property
    def stirring(self) -> bool:
        """They have moved since `start`, though perhaps not yet enough to be signing."""
        return self._moved_s > 0

    @property
    def still_s(self) -> float:
        """How long the hands have been still, whether up or down."""
        return self._still_s if self.hands in (Hands.RESTING, Hands.HELD) else 0.0

    def update(self, t: float, hands: Hands) -> None:
        elapsed, self._t = t - self._t, t
        lost_s = self.unseen_s + elapsed * (elapsed > MAX_BRIDGE_S)
        self.ended_unseen = hands == Hands.RESTING != self.hands and lost_s >= _MISSED_END_S
        if elapsed > MAX_BRIDGE_S:
            self.unseen_s += elapsed
            self.rested_s = self._still_s = elapsed = 0.0
        else:
            self.unseen_s = self.unseen_s + elapsed if hands == Hands.UNSEEN else 0.0
        # A state is known to last only from the first frame that shows it.
        was_still = self.hands in (Hands.RESTING, Hands.HELD)
        is_still = hands in (Hands.RESTING, Hands.HELD)
        if is_still:
            self._still_s += elapsed * was_still
        elif hands == Hands.UNSEEN:
            self._still_s = 0.0
        else:  # the points of clasped hands flicker, which must not undo a whole hold
            self._still_s = max(0.0, min(self._still_s, _LONG_HOLD_S) - _HOLD_DECAY * elapsed)
        self.rested_s = self.rested_s + elapsed if self.hands == hands == Hands.RESTING else 0.0
        if hands == Hands.MOVING:
            if not self.stirring:
                self.start = t
            self._moved_s += max(elapsed, 1e-6)
            self.end = t
            self.signing = self.signing or self._moved_s >= self._onset_s
        elif hands == Hands.HELD and self._moved_s >= _HOLD_TO_HOLD_S:
            self.signing = True
        elif not self.signing and (
            self.rested_s >= _FALSE_START_S
            or max(self._still_s * is_still, self.unseen_s) >= 3 * _FALSE_START_S
        ):
            self.hands = hands
            self.finish()
        self.hands = hands

    def finish(self) -> None:
        """What they signed so far is over; further movement begins anew."""
        self.signing = False
        self._moved_s = 0.0
        self._onset_s = (
            _ONSET_FROM_HOLD_S if self.hands in (Hands.HELD, Hands.LOWERING) else _ONSET_S
        )
