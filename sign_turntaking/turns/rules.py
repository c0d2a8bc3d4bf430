"""The rules that end a turn. Each looks at a pause, and states what it needs, if it applies."""

from typing import NamedTuple

from sign_turntaking.core.keypoints import Hands
from sign_turntaking.core.question_kinds import Kind
from sign_turntaking.core.segments import Progress
from sign_turntaking.parameters import Timing
from sign_turntaking.perception.activity import Activity, Trend
from sign_turntaking.turns.participant import Observation, Participant

PROJECTED_STATES = (Hands.LOWERING, Hands.RESTING)  # in no other does a rule have a `threshold`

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


class Duration(NamedTuple):
    """How long to wait, and why so long if that is more than usual."""

    seconds: float = 0.0
    cause: str = ""

    def plus(self, seconds: float, cause: str) -> "Duration":
        return Duration(self.seconds + seconds, cause) if seconds else self


class Pause(NamedTuple):
    """Hands that do not move, and how patient the robot is to be with this person."""

    activity: Activity
    observation: Observation
    held_s: float  # how long the hands have been still within this turn
    timing: Timing
    letter_timeout_s: float
    extra: Duration  # for signing that goes on
    own: Duration  # to outwait this person's own pauses


class Need(NamedTuple):
    """What one rule needs to end the turn. The decision and its explanation both follow from it."""

    reason: str  # of the decision
    state: str = ""  # of the hands, which has lasted for `lasted_s` and must last for `wait`
    lasted_s: float = 0.0
    wait: Duration = Duration()
    threshold: float | None = None  # below which `p_more` must be

    def is_met(self, p_more: float) -> bool:
        is_projected = self.threshold is None or p_more < self.threshold
        return is_projected and self.lasted_s >= self.wait.seconds


def hands_fall(pause: Pause) -> Need | None:
    if pause.activity.hands != Hands.LOWERING or pause.extra.seconds or pause.own.seconds:
        return None
    reason = "the hands are falling and no more signing is projected"
    return Need(reason, threshold=pause.timing.lowering_threshold)


def hands_stay_still(pause: Pause) -> Need | None:
    if pause.observation.trend == Trend.RISING:
        return None
    usual = Duration(pause.timing.hold_timeout_s)
    wait = max(usual.plus(_HOLD_EXTRAS * pause.extra.seconds, pause.extra.cause), pause.own)
    if pause.observation.could_spell and pause.activity.hands == Hands.HELD:
        letter_s = _UNASKED_LETTER_SHARE * pause.letter_timeout_s
        wait = max(wait, Duration(letter_s, "the hand may be holding a letter"))
    return _stillness(pause, wait, "the hands have stayed still")


def hands_rest_as_projected(pause: Pause) -> Need | None:
    timing = pause.timing
    reason = "the hands are at rest and no more signing is projected"
    return _rest(
        pause, min(timing.min_rest_s, timing.rest_timeout_s), reason, timing.rest_threshold
    )


def hands_stay_at_rest(pause: Pause) -> Need | None:
    return _rest(pause, pause.timing.rest_timeout_s, "the hands have stayed at rest")


def hands_rest_after_the_answer(pause: Pause) -> Need | None:
    if pause.observation.progress != Progress.ANSWERED:
        return None
    wait_s = pause.timing.min_rest_s + _ANSWERED_REST_S
    reason = "the question is answered and the hands are at rest"
    return _rest(pause._replace(extra=Duration()), wait_s, reason)


def answer_is_held(pause: Pause) -> Need | None:
    is_held = pause.activity.hands == Hands.HELD and pause.observation.trend != Trend.RISING
    if pause.observation.progress != Progress.ANSWERED or not is_held:
        return None
    wait = Duration(_ANSWERED_HOLD_SHARE * pause.timing.hold_timeout_s)
    return _stillness(pause, wait, "the question is answered and the hands are held")


def spelling_hand_is_lowered(pause: Pause) -> Need | None:
    if pause.activity.hands != Hands.RESTING or pause.observation.trend == Trend.RISING:
        return None
    wait = Duration(_LETTER_REST_S)
    return Need("the spelling hand has been lowered", "rest", pause.activity.rested_s, wait)


def last_letter_is_held(pause: Pause) -> Need | None:
    wait = Duration(pause.letter_timeout_s, "another letter or digit may follow")
    return _stillness(pause, wait, "the last letter has been held")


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


def obstacle(person: Participant) -> str | None:
    """What must happen before any rule may end the turn."""
    activity = person.activity
    if activity.moving:
        return "the hands to stop moving"
    if activity.hands == Hands.UNSEEN:
        return "the hands to be seen again"
    if person.observation.may_be_shaking and activity.still_s < _SHAKE_WAIT_S:
        return "a head shake to end"
    return None


def needs_of(
    person: Participant, question: Kind, timing: Timing, letter_timeout_s: float
) -> list[Need]:
    """Those of the rules that apply, in their order. Any one that is met ends the turn."""
    if obstacle(person):
        return []
    activity = person.activity
    held_s = min(activity.still_s, activity.t - person.stretch.start)
    patience = _patience(person, question, timing)
    pause = Pause(activity, person.observation, held_s, timing, letter_timeout_s, *patience)
    rules = LETTER_RULES if question.is_spelled else SIGN_RULES
    return [need for rule in rules if (need := rule(pause))]


def needs_repair(person: Participant) -> bool:
    """Whether so much of a turn went unseen that the robot should ask for it again."""
    stretch = person.stretch
    bearable_s = max(_MISSED_SIGN_S, _MISSED_SHARE * (stretch.end - stretch.start))
    return person.activity.unseen_end_s >= _MISSED_END_S or stretch.unseen_s > bearable_s


def _patience(person: Participant, question: Kind, timing: Timing) -> tuple[Duration, Duration]:
    """A pause's `extra` and `own`. One sign that answers a menu gets neither."""
    if person.resumes:
        goes_on, cause = 1.0, "the last claim came too early"
    elif person.observation.progress == Progress.UNANSWERED:
        goes_on, cause = 1.0, "the question is not yet answered"
    else:
        goes_on, cause = person.fluency, "the signing has gone on for long"
    if question.has_menu and not goes_on:
        return Duration(), Duration()
    if goes_on < 1 and person.has_signed_fluently:
        goes_on, cause = 1.0, "they have signed at length before"
    usual_s = person.usual_pause_s
    own_s = min(usual_s + _BEYOND_OWN_PAUSE_S, timing.max_own_pause_s) if usual_s else 0.0
    own = Duration().plus(own_s, "they have paused and signed on before")
    return Duration(goes_on * timing.long_turn_extra_s, cause), own


def _stillness(pause: Pause, wait: Duration, reason: str) -> Need | None:
    is_still = pause.activity.hands in (Hands.HELD, Hands.RESTING)
    return Need(reason, "stillness", pause.held_s, wait) if is_still else None


def _rest(pause: Pause, wait_s: float, reason: str, threshold: float | None = None) -> Need | None:
    activity, trend = pause.activity, pause.observation.trend
    # Hands that stay still low down come to count as resting, but they may be holding a sign.
    if activity.hands != Hands.RESTING or activity.still_s - activity.rested_s >= _LOW_HOLD_S:
        return None
    wait = max(Duration(wait_s).plus(*pause.extra), pause.own)
    # Fluent signers make small signs in their lap.
    if trend == Trend.RISING or (pause.extra.seconds and trend != Trend.SETTLED):
        wait = wait.plus(_FIDGETS_S, "the hands have not settled")
    return Need(reason, "rest", activity.rested_s, wait, threshold)
