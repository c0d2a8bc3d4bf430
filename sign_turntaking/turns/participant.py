"""What the policy remembers of one person from frame to frame."""

import math

from sign_turntaking.core.events import RESUMES_WITHIN_S, QuestionKind
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.perception.activity import Activity
from sign_turntaking.perception.head import HeadGesture
from sign_turntaking.perception.wrist_trend import Trend
from sign_turntaking.turns.cue import Cue
from sign_turntaking.turns.pauses import OwnPauses
from sign_turntaking.turns.turn_end import Expectation, fluency

_ALREADY_UP_S = 0.3  # a hand that is held so long under a question for letters has begun
_HEAD_LEAD_S = 0.1  # a head's answer may begin so long before the robot listens for it
_HEAD_INSISTS_S = 1.2  # or else it must go on for so long
_LONGEST_HEAD_ANSWER_S = 2.5


class Participant:
    def __init__(self, t: float) -> None:
        self.activity = Activity(t)
        self._pauses = OwnPauses()
        self._claimed_at = -math.inf
        self._rested_s = 0.0  # at the most, since they last moved
        self._began_from_rest_s = 0.0
        self._head_counts_from = t
        self._head_answered_at = -math.inf  # the start of the gesture that was
        self._asked_to_spell_at: float | None = None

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

    def hear(self, t: float, cue: Cue, question: QuestionKind, *, robot_active: bool) -> None:
        """Note since when a nod would be an answer, and begin a spelling whose hand is up."""
        activity = self.activity
        if question != QuestionKind.YES_NO or robot_active or activity.stirring:
            self._head_counts_from = t
        if not question.is_spelled or robot_active:
            self._asked_to_spell_at = None
        elif self._asked_to_spell_at is None:
            self._asked_to_spell_at = t
        elif cue.could_spell and not activity.signing and activity.still_s >= _ALREADY_UP_S:
            is_unanswered = self._claimed_at < self._asked_to_spell_at
            if is_unanswered and cue.hands == Hands.HELD:
                activity.begin_held(max(self._asked_to_spell_at, t - activity.still_s))

    def head_answer(self, t: float, cue: Cue) -> HeadGesture | None:
        """A nod or a shake that is a turn of its own, once."""
        head, since = cue.head, self._head_counts_from
        if head is None or head.start == self._head_answered_at or cue.hands == Hands.UNSEEN:
            return None
        is_new = head.start >= since - _HEAD_LEAD_S or head.end - since >= _HEAD_INSISTS_S
        is_whole = head.is_over(t) or head.end - max(head.start, since) >= _LONGEST_HEAD_ANSWER_S
        if not (is_new and is_whole) or since == t or cue.may_be_shaking:
            return None
        self._head_answered_at = head.start
        return head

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
        return Expectation(cue, question, self.resumes, *habits)
