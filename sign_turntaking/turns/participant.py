"""What the policy is told of a person in each frame, and what it remembers of them."""

import math
from collections import deque
from collections.abc import Mapping
from statistics import median_low
from typing import NamedTuple

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import RESUMES_WITHIN_S, Gesture, GestureKind, QuestionKind
from sign_turntaking.core.keypoints import Hands, Points
from sign_turntaking.core.question_kinds import Kind
from sign_turntaking.core.segments import Progress
from sign_turntaking.perception.activity import Activity, Stretch, Trend
from sign_turntaking.perception.depths import IDLE_DEPTH, LETTER_DEPTH
from sign_turntaking.perception.head import OVER_S
from sign_turntaking.perception.track import Track

NOT_PROJECTED = 1.0  # the `p_more` that is below no threshold

_BESIDE = 0.25  # shoulder widths from the middle; a hand at the face or chest is making a sign
_KNUCKLES = [5, 9, 13, 17]

_ONE_SIGN_S, _FLUENT_S = 1.8, 2.8  # of movement
_LEAST_PAUSE_S = 0.15
_REMEMBERED_PAUSES, _REMEMBERED_S = 5, 60.0
_ALREADY_UP_S = 0.3  # a hand that is held so long under a question for letters has begun
_HEAD_LEAD_S = 0.1  # a head's answer may begin so long before the robot listens for it
_HEAD_INSISTS_S = 1.2  # or else it must go on for so long
_LONGEST_HEAD_ANSWER_S = 2.5


class Observation(NamedTuple):
    """Of one signer."""

    activity: Activity
    p_more: float
    in_view: bool = True
    may_begin: bool = True  # false for a bystander, whose signing counts once they are the partner
    trend: Trend = Trend.SETTLED
    could_spell: bool = False
    may_be_shaking: bool = False
    head: Gesture | None = None  # their latest nod or shake
    progress: Progress = Progress.UNKNOWN

    @classmethod
    def of(
        cls, track: Track, p_more: float, progress: Progress, *, may_begin: bool
    ) -> "Observation":
        signer = track.signer
        return cls(
            track.activity,
            # The model takes a hole for silence.
            NOT_PROJECTED if track.coverage.lost_a_sign else p_more,
            in_view=signer is not None,
            may_begin=may_begin and signer is not None,
            trend=track.trend,
            could_spell=signer is not None and _could_spell(signer.body),
            may_be_shaking=track.head.may_be_shaking,
            head=track.head.recent[-1] if track.head.recent else None,
            progress=progress,
        )


class PolicyInput(NamedTuple):
    """All that the policy learns from one frame, so other settings can decide on it again."""

    t: float
    signers: Mapping[int, Observation]
    robot_active: bool = False
    question: QuestionKind = QuestionKind.ANYTHING


def _could_spell(body: Points) -> bool:
    """Whether one hand alone is up beside the body, from points in body units."""
    for part, other in zip(kp.HANDS, reversed(kp.HANDS), strict=True):
        wrist, other_wrist = body[part.start].tolist(), body[other.start].tolist()
        is_alone = not other_wrist[3] or other_wrist[1] > IDLE_DEPTH
        is_up = wrist[3] and wrist[1] < LETTER_DEPTH
        if is_alone and is_up and abs(kp.middle(body[part].tolist(), _KNUCKLES)[0]) > _BESIDE:
            return True
    return False


class Participant:
    def __init__(self, observation: Observation) -> None:
        t = observation.activity.t
        self.observation = observation
        self.stretch = Stretch(t)  # their turn, or what may become one
        self._pauses: deque[tuple[float, float]] = deque(maxlen=_REMEMBERED_PAUSES)  # when, length
        self._claimed_at = self._fluent_at = -math.inf
        self._rested_s = 0.0  # at the most, since they last moved
        self._began_from_rest_s = 0.0
        self._nod_counts_from = self._shake_counts_from = t
        self._head_answered_at = -math.inf  # the start of the gesture that was
        self._asked_to_spell_at: float | None = None

    @property
    def activity(self) -> Activity:
        return self.observation.activity

    @property
    def hands_are_up(self) -> bool:
        return self.activity.moving or self.activity.hands == Hands.HELD

    @property
    def resumes(self) -> bool:
        """Whether their present stretch of signing shows the last claim to have come too early."""
        return 0 < self.stretch.start - self._claimed_at <= RESUMES_WITHIN_S

    @property
    def fluency(self) -> float:
        """From 0 for a turn as short as one sign to 1 for signing that goes on."""
        share = (self.stretch.moved_s - _ONE_SIGN_S) / (_FLUENT_S - _ONE_SIGN_S)
        return min(max(share, 0.0), 1.0)

    @property
    def has_signed_fluently(self) -> bool:
        return self.activity.t - self._fluent_at < _REMEMBERED_S

    @property
    def usual_pause_s(self) -> float:
        """The rest after which they have signed on of late."""
        recent = [length for at, length in self._pauses if self.activity.t - at < _REMEMBERED_S]
        return median_low(recent or [0.0])

    def update(self, observation: Observation, question: Kind, *, robot_active: bool) -> None:
        self.observation, activity = observation, observation.activity
        is_sinking = observation.trend == Trend.SINKING
        self.stretch.update(activity, sinking=is_sinking, in_view=observation.in_view)
        self._time_pause(activity)
        if not question.takes_head or self.stretch.stirring:
            self._nod_counts_from = self._shake_counts_from = activity.t
        elif robot_active:  # people nod along, but they do not shake their heads along
            self._nod_counts_from = activity.t
        if not question.is_spelled or robot_active:
            self._asked_to_spell_at = None
        elif self._asked_to_spell_at is None:
            self._asked_to_spell_at = activity.t
        elif self._claimed_at < self._asked_to_spell_at and self._holds_a_letter():
            self.stretch.begin_held(max(self._asked_to_spell_at, activity.t - activity.still_s))

    def head_answer(self) -> Gesture | None:
        """A nod or a shake that is a turn of its own, once."""
        t, head = self.activity.t, self.observation.head
        if not head or head.start == self._head_answered_at or self.activity.hands == Hands.UNSEEN:
            return None
        if not head.looking:  # it is meant for somebody else
            return None
        is_nod = head.gesture == GestureKind.NOD
        since = self._nod_counts_from if is_nod else self._shake_counts_from
        is_new = head.start >= since - _HEAD_LEAD_S or head.end - since >= _HEAD_INSISTS_S
        is_over = t - head.end >= OVER_S
        goes_on = head.end - max(head.start, since) >= _LONGEST_HEAD_ANSWER_S
        if not is_new or not (is_over or goes_on) or since == t or self.observation.may_be_shaking:
            return None
        self._head_answered_at = head.start
        return head

    def note_claim(self) -> None:
        self._claimed_at = self.activity.t
        if self.fluency == 1:
            self._fluent_at = self.activity.t

    def resume(self) -> None:
        """The rest that was taken for the end of their turn was a pause."""
        self.stretch.signing = True
        self._note_pause(self._began_from_rest_s)

    def _holds_a_letter(self) -> bool:
        is_held = self.activity.hands == Hands.HELD and self.activity.still_s >= _ALREADY_UP_S
        return is_held and self.observation.could_spell and not self.stretch.signing

    def _time_pause(self, activity: Activity) -> None:
        if not activity.moving:
            self._rested_s = max(self._rested_s, activity.rested_s)
            return
        if self.stretch.start == activity.t:
            self._began_from_rest_s = self._rested_s
        elif self.stretch.signing:
            self._note_pause(self._rested_s)
        self._rested_s = 0.0

    def _note_pause(self, rested_s: float) -> None:
        if rested_s >= _LEAST_PAUSE_S:
            self._pauses.append((self.activity.t, rested_s))
