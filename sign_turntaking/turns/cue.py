"""What the policy is told of one signer in one frame."""

from typing import NamedTuple

from sign_turntaking.core.keypoints import Hands
from sign_turntaking.perception.head import HeadGesture
from sign_turntaking.perception.wrist_trend import Trend


class Cue(NamedTuple):
    hands: Hands
    p_more: float
    arm_moves: bool = False  # although its hand is lost
    may_begin: bool = True  # false for a bystander, whose signing counts once they are the partner
    trend: Trend = Trend.SETTLED
    could_spell: bool = False
    may_be_shaking: bool = False
    head: HeadGesture | None = None  # their latest nod or shake
