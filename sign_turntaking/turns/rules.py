"""The rules that end a turn. Each looks at a pause, and gives its reason if the turn is over."""

from typing import NamedTuple

from sign_turntaking.core.keypoints import Hands
from sign_turntaking.core.question_kinds import Kind
from sign_turntaking.core.segments import Progress
from sign_turntaking.parameters import Timing
from sign_turntaking.perception.activity import Activity, Trend
from sign_turntaking.turns.participant import Observation, Participant

_HOLD_EXTRAS = 4  # a storyteller holds a sign for much longer than they rest
_BEYOND_OWN_PAUSE_S = 0.2
_ANSWERED_REST_S = 0.18  # beyond `min_rest_s`, since the hands may only dip within a phrase
_ANSWERED_HOLD_SHARE = 0.7  # of `hold_timeout_s`
_LOW_HOLD_S = 1.0
_LETTER_REST_S = 0.6
_UNASKED_LETTER_SHARE = 0.6  # of a letter's timeout, for a held hand that only looks like one
_SHAKE_WAIT_S = 1.2  # the longest that a claim waits for a shake, which would negate the turn
_FIDGETS_S = 0.8  # the most by which resting hands that do not settle delay a claim
_MISSED_END_S = 0.8  # unseen for so long, signs may have been made on the way to rest
_MISSED_SIGN_S, _MISSED_SHARE = 0.6, 0.1  # with more than both unseen, little is left to read


class Pause(NamedTuple):
    """Hands that do not move, and how patient the robot is to be with this person."""

    activity: Activity
    observation: Observation
    held_s: float  # how long the hands have been still within this turn
    timing: Timing
    letter_timeout_s: float
    extra_s: float  # for signing that goes on
    own_s: float  # to outwait this person's own pauses


def hands_fall(pause: Pause) -> str | None:
    is_sure = pause.observation.p_more < pause.timing.lowering_threshold
    if pause.activity.hands == Hands.LOWERING and is_sure and not (pause.extra_s or pause.own_s):
        return "the hands are falling and no more signing is projected"
    return None


def hands_stay_still(pause: Pause) -> str | None:
    wait_s = max(pause.timing.hold_timeout_s + _HOLD_EXTRAS * pause.extra_s, pause.own_s)
    if pause.observation.could_spell and pause.activity.hands == Hands.HELD:
        wait_s = max(wait_s, _UNASKED_LETTER_SHARE * pause.letter_timeout_s)
    if pause.held_s >= wait_s and pause.observation.trend != Trend.RISING:
        return "the hands have stayed still"
    return None


def hands_rest_as_projected(pause: Pause) -> str | None:
    timing = pause.timing
    is_projected = pause.observation.p_more < timing.rest_threshold
    if is_projected and _has_rested(pause, min(timing.min_rest_s, timing.rest_timeout_s)):
        return "the hands are at rest and no more signing is projected"
    return None


def hands_stay_at_rest(pause: Pause) -> str | None:
    if _has_rested(pause, pause.timing.rest_timeout_s):
        return "the hands have stayed at rest"
    return None


def hands_rest_after_the_answer(pause: Pause) -> str | None:
    wait_s = pause.timing.min_rest_s + _ANSWERED_REST_S
    is_answered = pause.observation.progress == Progress.ANSWERED
    if is_answered and _has_rested(pause._replace(extra_s=0.0), wait_s):
        return "the question is answered and the hands are at rest"
    return None


def answer_is_held(pause: Pause) -> str | None:
    wait_s = _ANSWERED_HOLD_SHARE * pause.timing.hold_timeout_s
    is_answered = pause.observation.progress == Progress.ANSWERED
    is_held = pause.activity.hands == Hands.HELD and pause.observation.trend != Trend.RISING
    if is_answered and is_held and pause.held_s >= wait_s:
        return "the question is answered and the hands are held"
    return None


def spelling_hand_is_lowered(pause: Pause) -> str | None:
    if pause.activity.rested_s >= _LETTER_REST_S and pause.observation.trend != Trend.RISING:
        return "the spelling hand has been lowered"
    return None


def last_letter_is_held(pause: Pause) -> str | None:
    return "the last letter has been held" if pause.held_s >= pause.letter_timeout_s else None


SIGN_RULES = (
    hands_fall,
    hands_stay_still,
    hands_rest_as_projected,
    hands_stay_at_rest,
    hands_rest_after_the_answer,
    answer_is_held,
)
# People hold a letter while they think of the next, and the projection knows nothing of it.
# Only a command answers such a question before the turn is over.
LETTER_RULES = (
    spelling_hand_is_lowered,
    last_letter_is_held,
    hands_rest_after_the_answer,
    answer_is_held,
)


def turn_end_reason(
    person: Participant, question: Kind, timing: Timing, letter_timeout_s: float
) -> str | None:
    """That of the first rule that gives one. Moving and unseen hands never end a turn."""
    activity, observation = person.activity, person.observation
    if activity.moving or (observation.may_be_shaking and activity.still_s < _SHAKE_WAIT_S):
        return None
    held_s = min(activity.still_s, activity.t - person.stretch.start)
    patience = _patience(person, question, timing)
    pause = Pause(activity, observation, held_s, timing, letter_timeout_s, *patience)
    rules = LETTER_RULES if question.is_spelled else SIGN_RULES
    return next(filter(None, (rule(pause) for rule in rules)), None)


def needs_repair(person: Participant) -> bool:
    """Whether so much of a turn went unseen that the robot should ask for it again."""
    stretch = person.stretch
    bearable_s = max(_MISSED_SIGN_S, _MISSED_SHARE * (stretch.end - stretch.start))
    return person.activity.unseen_end_s >= _MISSED_END_S or stretch.unseen_s > bearable_s


def _patience(person: Participant, question: Kind, timing: Timing) -> tuple[float, float]:
    """A pause's `extra_s` and `own_s`. One sign that answers a menu gets neither."""
    has_more_to_say = person.resumes or person.observation.progress == Progress.UNANSWERED
    goes_on = 1.0 if has_more_to_say else person.fluency
    if question.has_menu and not goes_on:
        return 0.0, 0.0
    extra_s = max(goes_on, person.has_signed_fluently) * timing.long_turn_extra_s
    usual_s = person.usual_pause_s
    return extra_s, min(usual_s + _BEYOND_OWN_PAUSE_S, timing.max_own_pause_s) if usual_s else 0.0


def _has_rested(pause: Pause, wait_s: float) -> bool:
    activity, trend = pause.activity, pause.observation.trend
    # Hands that stay still low down come to count as resting, but they may be holding a sign.
    if activity.hands != Hands.RESTING or activity.still_s - activity.rested_s >= _LOW_HOLD_S:
        return False
    wait_s = max(wait_s + pause.extra_s, pause.own_s)
    # Fluent signers make small signs in their lap.
    if trend == Trend.RISING or (pause.extra_s and trend != Trend.SETTLED):
        wait_s += _FIDGETS_S
    return activity.rested_s >= wait_s
