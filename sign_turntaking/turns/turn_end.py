"""When a pause ends a turn, and whether enough of that turn was seen to claim it."""

from sign_turntaking.core.keypoints import Hands
from sign_turntaking.parameters import Timing
from sign_turntaking.perception.activity import Activity

_SHORT_TURN_S, _LONG_TURN_S = 3.0, 15.0
_MISSED_END_S = 0.8  # unseen for so long, signs may have been made on the way to rest
_MISSED_SIGN_S, _MISSED_SHARE = 0.6, 0.1  # with more than both unseen, little is left to read


def turn_end_reason(activity: Activity, p_more: float, timing: Timing) -> str | None:
    """Why this pause ends the turn, if it does. Moving and unseen hands never do."""
    if activity.moving:
        return None
    extra_s = timing.long_turn_extra_s * _longness(activity)
    if activity.hands == Hands.LOWERING and p_more < timing.lowering_threshold and not extra_s:
        return "the hands are falling and no more signing is projected"
    if activity.hands == Hands.RESTING:
        if activity.rested_s >= timing.min_rest_s + extra_s and p_more < timing.rest_threshold:
            return "the hands are at rest and no more signing is projected"
        if activity.rested_s >= timing.rest_timeout_s + extra_s:
            return "the hands have stayed at rest"
    if activity.still_s >= timing.hold_timeout_s:
        return "the hands have stayed still"
    return None


def needs_repair(activity: Activity) -> bool:
    """Whether so much of a turn went unseen that the robot should ask for it again."""
    bearable_s = max(_MISSED_SIGN_S, _MISSED_SHARE * (activity.end - activity.start))
    return activity.unseen_end_s >= _MISSED_END_S or activity.unseen_total_s > bearable_s


def _longness(activity: Activity) -> float:
    """From 0 to 1. Someone who is telling a story lets their hands fall briefly and goes on."""
    length_s = activity.end - activity.start
    share = (length_s - _SHORT_TURN_S) / (_LONG_TURN_S - _SHORT_TURN_S)
    return min(max(share, 0.0), 1.0)
