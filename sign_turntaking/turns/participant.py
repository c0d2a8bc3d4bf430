"""What the policy remembers of one person from frame to frame."""

import math
from typing import NamedTuple

from sign_turntaking.core.events import RESUMES_WITHIN_S, QuestionKind
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.perception.activity import Activity
from sign_turntaking.perception.wrist_trend import Trend
from sign_turntaking.turns.pauses import OwnPauses
from sign_turntaking.turns.turn_end import Expectation, fluency


class Cue(NamedTuple):
    """What is known of one signer in one frame."""

    hands: Hands
    p_more: float
    arm_moves: bool = False  # although its hand is lost
    may_begin: bool = True  # false for a bystander, whose signing counts once they are the partner
    trend: Trend = Trend.SETTLED


class Participant:
    def __init__(self, t: float) -> None:
        self.activity = Activity(t)
        self._pauses = OwnPauses()
        self._claimed_at = -math.inf
        self._rested_s = 0.0  # at the most, since they last moved
        self._began_from_rest_s = 0.0

    @property
    def resumes(self) -> bool:
        """Whether their present stretch of signing shows the last claim to have come too early."""
        return 0 < self.activity.start - self._claimed_at <= RESUMES_WITHIN_S

    def update(self, t: float, cue: Cue) -> None:
        activity = self.activity
        activity.update(t, cue.hands, arm_moves=cue.arm_moves, sinking=cue.trend == Trend.SINKING)
        if not activity.moving:
            self._rested_s = max(self._rested_s, activity.rested_s)
            return
        if activity.start == t:
            self._began_from_rest_s = self._rested_s
        elif activity.signing:
            self._pauses.note_rest(t, self._rested_s)
        self._rested_s = 0.0

    def note_claim(self, t: float) -> None:
        if fluency(self.activity) == 1:
            self._pauses.note_fluent_turn(t)
        self._claimed_at = t

    def resume(self, t: float) -> None:
        """The rest that was taken for the end of their turn was a pause."""
        self.activity.signing = True
        self._pauses.note_rest(t, self._began_from_rest_s)

    def expectation(self, t: float, cue: Cue, question: QuestionKind) -> Expectation:
        habits = (self._pauses.signs_fluently(t), self._pauses.usual_s(t))
        return Expectation(cue.p_more, cue.trend, question, self.resumes, *habits)
