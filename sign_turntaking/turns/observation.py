"""What the policy is told of the people in one frame."""

from collections.abc import Mapping
from typing import NamedTuple

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Gesture, QuestionKind
from sign_turntaking.core.keypoints import Points
from sign_turntaking.perception.activity import Activity
from sign_turntaking.perception.depths import IDLE_DEPTH, LETTER_DEPTH
from sign_turntaking.perception.track import Track
from sign_turntaking.perception.wrist_trend import Trend

_BESIDE = 0.25  # shoulder widths from the middle; a hand at the face or chest is making a sign
_KNUCKLES = [5, 9, 13, 17]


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

    @classmethod
    def of(cls, track: Track, p_more: float, *, may_begin: bool) -> "Observation":
        signer = track.signer
        return cls(
            track.activity,
            1.0 if track.coverage.lost_a_sign else p_more,  # the model takes a hole for silence
            in_view=signer is not None,
            may_begin=may_begin and signer is not None,
            trend=track.trend,
            could_spell=signer is not None and _could_spell(signer.body),
            may_be_shaking=track.head.may_be_shaking,
            head=track.head.recent[-1] if track.head.recent else None,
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
        hand, other_wrist = body[part], body[other.start]
        is_alone = not other_wrist[3] or other_wrist[1] > IDLE_DEPTH
        is_up = hand[0, 3] and hand[0, 1] < LETTER_DEPTH
        if is_alone and is_up and abs(hand[_KNUCKLES, 0].mean()) > _BESIDE:
            return True
    return False
