"""When a pause ends a turn, and whether enough of that turn was seen to claim it."""

from typing import NamedTuple

from sign_turntaking.core.events import QuestionKind
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.parameters import Timing
from sign_turntaking.perception.activity import Activity
from sign_turntaking.perception.wrist_trend import Trend
from sign_turntaking.turns.cue import Cue

_ONE_SIGN_S, _FLUENT_S = 1.8, 2.8  # of movement
_HOLD_EXTRAS = 4  # a storyteller holds a sign for much longer than they rest
_BEYOND_OWN_PAUSE_S = 0.2
_LOW_HOLD_S = 1.0
_LETTER_REST_S = 0.6
_UNASKED_LETTER_SHARE = 0.6  # of a letter's timeout, for a held hand that only looks like one
_SHAKE_WAIT_S = 1.2  # the longest that a claim waits for a shake, which would negate the turn
_FIDGETS_S = 0.8  # the most by which resting hands that do not settle delay a claim
_SHORT_ANSWERS = (QuestionKind.CHOICE, QuestionKind.YES_NO)
_MISSED_END_S = 0.8  # unseen for so long, signs may have been made on the way to rest
_MISSED_SIGN_S, _MISSED_SHARE = 0.6, 0.1  # with more than both unseen, little is left to read


class Expectation(NamedTuple):
    """What the robot knows beside the hands' state."""

    cue: Cue
    question: QuestionKind
    resumed: bool  # this turn goes on with one that was claimed too early
    signs_fluently: bool  # as this person has shown in an earlier turn
    own_pause_s: float  # the usual rest after which they sign on


def turn_end_reason(
    activity: Activity, expected: Expectation, timing: Timing, letter_timeout_s: float
) -> str | None:
    """Why this pause ends the turn, if it does. Moving and unseen hands never do."""
    cue = expected.cue
    if activity.moving or (cue.may_be_shaking and activity.still_s < _SHAKE_WAIT_S):
        return None
    if expected.question.is_spelled:
        return _after_letter(activity, cue, letter_timeout_s)
    goes_on = 1.0 if expected.resumed else fluency(activity)
    own_s = 0.0
    if goes_on or expected.question not in _SHORT_ANSWERS:
        goes_on = max(goes_on, expected.signs_fluently)
        if expected.own_pause_s:
            own_s = min(expected.own_pause_s + _BEYOND_OWN_PAUSE_S, timing.max_own_pause_s)
    extra_s = goes_on * timing.long_turn_extra_s
    is_sure = cue.p_more < timing.lowering_threshold and not extra_s and not own_s
    if activity.hands == Hands.LOWERING and is_sure:
        return "the hands are falling and no more signing is projected"
    hold_s = max(timing.hold_timeout_s + _HOLD_EXTRAS * extra_s, own_s)
    if cue.could_spell and activity.hands == Hands.HELD:
        hold_s = max(hold_s, _UNASKED_LETTER_SHARE * letter_timeout_s)
    if activity.still_s >= hold_s and cue.trend != Trend.RISING:
        return "the hands have stayed still"
    # Hands that stay still low down come to count as resting, but they may be holding a sign.
    began_as_hold = activity.still_s - activity.rested_s >= _LOW_HOLD_S
    if activity.hands == Hands.RESTING and not began_as_hold:
        return _after_rest(activity.rested_s, expected, timing, extra_s, own_s)
    return None


def _after_letter(activity: Activity, cue: Cue, letter_timeout_s: float) -> str | None:
    """People hold a letter while they think of the next, and the projection knows nothing of it."""
    if activity.rested_s >= _LETTER_REST_S and cue.trend != Trend.RISING:
        return "the spelling hand has been lowered"
    return "the last letter has been held" if activity.still_s >= letter_timeout_s else None


def _after_rest(
    rested_s: float, expected: Expectation, timing: Timing, extra_s: float, own_s: float
) -> str | None:
    is_projected = expected.cue.p_more < timing.rest_threshold
    wait_s = (
        min(timing.min_rest_s, timing.rest_timeout_s) if is_projected else timing.rest_timeout_s
    )
    wait_s = max(wait_s + extra_s, own_s)
    # Fluent signers make small signs in their lap.
    if expected.cue.trend == Trend.RISING or (extra_s and expected.cue.trend != Trend.SETTLED):
        wait_s += _FIDGETS_S
    if rested_s < wait_s:
        return None
    if is_projected:
        return "the hands are at rest and no more signing is projected"
    return "the hands have stayed at rest"


def needs_repair(activity: Activity) -> bool:
    """Whether so much of a turn went unseen that the robot should ask for it again."""
    bearable_s = max(_MISSED_SIGN_S, _MISSED_SHARE * (activity.end - activity.start))
    return activity.unseen_end_s >= _MISSED_END_S or activity.unseen_total_s > bearable_s


def fluency(activity: Activity) -> float:
    """From 0 for a turn as short as one sign to 1 for signing that goes on."""
    share = (activity.moved_s - _ONE_SIGN_S) / (_FLUENT_S - _ONE_SIGN_S)
    return min(max(share, 0.0), 1.0)
