import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sign_turntaking.core.events import Action, Holder, QuestionKind
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.core.segments import Progress
from sign_turntaking.parameters import PRESETS, PolicySettings
from sign_turntaking.perception.activity import Activity, Trend
from sign_turntaking.turns.participant import Observation, PolicyInput
from sign_turntaking.turns.policy import Policy

REST, MOVE, HELD, LOWER, UNSEEN = Hands


def inputs(script, p_more=0.0, stall=(0, 0)):
    """A script is a list of (hands, seconds) or (hands, seconds, robot active)."""
    states = [
        (step[0], len(step) > 2 and step[2]) for step in script for _ in range(round(30 * step[1]))
    ]
    activity, made = Activity(0.0), []
    for index, (hands, active) in enumerate(states):
        if not stall[0] <= index / 30 < stall[1]:
            activity = activity.after(index / 30, hands)
            made.append(PolicyInput(activity.t, {0: Observation(activity, p_more)}, active))
    return made


def decide(script, p_more=0.0, **changes):
    policy = Policy(PolicySettings(**changes), "robot")
    return [decision for frame in inputs(script, p_more) for decision in policy.update(frame)]


def times(decisions, action):
    return [decision.t for decision in decisions if decision.action == action]


def test_a_turn_is_claimed_once_and_the_floor_is_freed_if_the_robot_stays_silent():
    decisions = decide([(REST, 1), (MOVE, 1), (REST, 5)])
    assert [d.action.name for d in decisions] == ["LISTEN", "LISTEN", "CLAIM", "LISTEN"]
    claim = decisions[2]
    assert claim.yields
    assert (claim.turn.id, claim.turn.start) == (1, 1.0)
    assert decisions[3].t - claim.t == pytest.approx(3.0, abs=0.04)


def test_the_projection_claims_early_but_only_when_it_expects_no_more():
    script = [(MOVE, 1), (REST, 2)]
    (early,) = times(decide(script, p_more=0.0), Action.CLAIM)
    (doubting,) = times(decide(script, p_more=0.9), Action.CLAIM)
    (timer,) = times(decide(script, p_more=0.0, policy="timer"), Action.CLAIM)
    assert early < 1.3 < doubting == timer


@pytest.mark.parametrize("pause", [(HELD, 1.0), (UNSEEN, 0.5), (REST, 0.1)])
def test_a_pause_between_signs_is_no_end(pause):
    decisions = decide([(MOVE, 1), pause, (MOVE, 1), (REST, 2)], p_more=0.6)
    assert [d.turn.id for d in decisions if d.action == Action.CLAIM] == [1]
    assert times(decisions, Action.CLAIM)[0] > 2 + pause[1]


def test_flickering_points_do_not_keep_a_held_sign_from_being_claimed():
    (claim,) = times(
        decide([(MOVE, 1), *[(HELD, 0.6), (MOVE, 0.034)] * 5], p_more=0.9), Action.CLAIM
    )
    assert claim < 3.5


def test_a_long_turn_is_allowed_a_longer_rest():
    short, long = ([(MOVE, seconds), (REST, 0.45), (MOVE, 1), (REST, 1)] for seconds in (2, 20))
    assert [len(times(decide(script), Action.CLAIM)) for script in (short, long)] == [2, 1]


ONE_SIGN, STORY = (MOVE, 1), (MOVE, 5)


def last_wait_s(script, question=QuestionKind.ANYTHING):
    """From the last movement, which 3 s of rest follow, to its claim."""
    policy = Policy(PolicySettings(), "robot")
    asked = [frame._replace(question=question) for frame in inputs([*script, (REST, 3)])]
    claims = times([d for frame in asked for d in policy.update(frame)], Action.CLAIM)
    return claims[-1] - (asked[-1].t - 3)


def test_a_fluent_signer_is_given_time_unless_the_question_asks_for_one_sign():
    story_and_sign = [STORY, (REST, 4), ONE_SIGN]
    assert last_wait_s([ONE_SIGN]) < 0.21
    assert 0.5 < last_wait_s([STORY]) <= 0.9
    assert last_wait_s(story_and_sign) == pytest.approx(last_wait_s([STORY]))
    assert last_wait_s(story_and_sign, QuestionKind.YES_NO) < 0.21
    assert last_wait_s([STORY, (REST, 70), ONE_SIGN]) < 0.21


def test_someone_who_pauses_long_is_cut_off_once_and_then_outwaited():
    script = [*[ONE_SIGN, (REST, 1.0)] * 5, (REST, 2)]
    first, last = times(decide(script), Action.CLAIM)
    assert first < 2 < 9 < last


@pytest.mark.parametrize("robot_active", [False, True])
def test_signing_on_after_a_claim_stops_the_robot_at_once(robot_active):
    script = [ONE_SIGN, (REST, 0.4), (REST, 0.3, robot_active), (MOVE, 1, robot_active), (REST, 2)]
    (gave_way,) = times(decide(script), Action.GIVE_WAY)
    assert gave_way - 1.7 <= 0.2


def test_a_backchannel_long_after_a_claim_does_not_stop_the_robot():
    script = [ONE_SIGN, (REST, 0.4), (REST, 1.5, True), (MOVE, 0.4, True), (REST, 2, True)]
    assert not times(decide(script), Action.GIVE_WAY)


def test_falling_hands_are_claimed_only_when_the_projection_is_sure():
    script = [(MOVE, 1), (LOWER, 0.3), (REST, 1)]
    assert times(decide(script, p_more=0.02), Action.CLAIM) == [1.0]
    assert times(decide(script, p_more=0.3), Action.CLAIM)[0] > 1.3


def test_a_held_sign_is_claimed_and_lowering_it_later_is_no_new_turn():
    script = [
        (MOVE, 1),
        (HELD, 2),
        (HELD, 1, True),
        (MOVE, 0.5, True),
        (LOWER, 0.2, True),
        (REST, 2, True),
    ]
    decisions = decide(script, p_more=0.9)
    assert [d.action.name for d in decisions] == ["LISTEN", "LISTEN", "CLAIM", "CONTINUE"]


def test_lowering_a_held_sign_just_after_its_claim_is_no_resumption():
    policy = Policy(PolicySettings(), "robot")
    script = [(MOVE, 1), (HELD, 1.8), (MOVE, 0.5, True), (LOWER, 0.2, True), (REST, 1, True)]
    actions = []
    for frame in inputs(script, p_more=0.9):
        seen = frame.signers[0]._replace(trend=Trend.SINKING if frame.t > 2.7 else Trend.SETTLED)
        actions += [d.action.name for d in policy.update(frame._replace(signers={0: seen}))]
    assert actions == ["LISTEN", "LISTEN", "CLAIM", "CONTINUE"]


def test_sustained_signing_stops_the_robot_and_a_backchannel_does_not():
    assert not times(decide([(REST, 1, True), (MOVE, 0.4, True), (REST, 2, True)]), Action.GIVE_WAY)
    decisions = decide([(REST, 1, True), (MOVE, 0.8, True), (MOVE, 1), (REST, 1)])
    assert [d.action.name for d in decisions] == ["CONTINUE", "GIVE_WAY", "LISTEN", "CLAIM"]
    assert decisions[1].t <= 1.7


def test_two_backchannels_do_not_add_up():
    script = [(MOVE, 0.35, True), (REST, 0.3, True)] * 4
    assert [d.action.name for d in decide(script)] == ["CONTINUE"]


@pytest.mark.parametrize("lost_s", [1, 2])
def test_a_turn_whose_end_was_not_seen_gets_repair_and_no_claim(lost_s):
    decisions = decide([(MOVE, 1), (UNSEEN, lost_s), (REST, 2)])
    assert times(decisions, Action.REPAIR)
    assert not times(decisions, Action.CLAIM)


def test_a_stalled_camera_is_not_a_rest():
    policy = Policy(PolicySettings(), "robot")
    stalled = inputs([(MOVE, 1), (REST, 6)], stall=(1, 4))
    actions = [decision.action for frame in stalled for decision in policy.update(frame)]
    assert Action.REPAIR in actions
    assert Action.CLAIM not in actions


def test_observed_signers_yield_to_each_other_and_the_robot_claims_nothing():
    policy = Policy(PolicySettings(), "observer")
    first, second = inputs([(MOVE, 1), (REST, 3)]), inputs([(REST, 0.9), (MOVE, 1.1), (REST, 2)])
    decisions, floors = [], []
    for a, b in zip(first, second, strict=True):
        decisions += policy.update(PolicyInput(a.t, {4: a.signers[0], 7: b.signers[0]}))
        floors.append(policy.floor)
    assert [(d.turn.signer, d.next_signer) for d in decisions if d.completes_turn] == [
        (4, 7),
        (7, 4),
    ]
    assert {decision.action for decision in decisions} == {Action.LISTEN}
    assert [floors[i] for i in (20, 55, -1)] == [
        (Holder.PERSON, 4),
        (Holder.PERSON, 7),
        (Holder.NOBODY, None),
    ]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(st.sampled_from(Hands), st.floats(0.03, 2), st.booleans()), max_size=15),
    st.floats(0, 1),
    st.sampled_from(list(PRESETS)),
)
def test_no_claim_while_moving_or_unseen_and_at_most_one_a_turn(script, p_more, preset):
    policy, claimed = Policy(PolicySettings(preset=preset), "robot"), []
    for frame in inputs(script, p_more):
        for decision in policy.update(frame):
            if decision.action == Action.CLAIM:
                assert frame.signers[0].activity.hands not in (MOVE, UNSEEN)
                claimed.append(decision.turn.id)
    assert len(claimed) == len(set(claimed))


def wait_s(signing, pause, progress, **changes):
    """Under a menu, with the reading's progress throughout."""
    policy, claims = Policy(PolicySettings(**changes), "robot"), []
    for frame in inputs([signing, (pause, 6)]):
        signers = {0: frame.signers[0]._replace(progress=progress)}
        decisions = policy.update(frame._replace(signers=signers, question=QuestionKind.CHOICE))
        claims += times(decisions, Action.CLAIM)
    return claims[0] - signing[1]


@pytest.mark.parametrize(
    ("signing", "pause", "answered_s", "unknown_s", "unanswered_s"),
    [
        (STORY, REST, 0.33, 0.85, 0.85),
        (STORY, HELD, 1.12, 4.4, 4.4),
        (ONE_SIGN, REST, 0.15, 0.15, 0.85),
        (ONE_SIGN, HELD, 1.12, 1.6, 4.4),
    ],
)
def test_an_answer_shortens_the_wait_and_its_lack_lengthens_it(
    signing, pause, answered_s, unknown_s, unanswered_s
):
    waits_s = [wait_s(signing, pause, progress) for progress in Progress]
    assert waits_s == pytest.approx([unknown_s, unanswered_s, answered_s], abs=0.05)


def test_the_timer_ignores_the_reading():
    assert len({wait_s(STORY, REST, progress, policy="timer") for progress in Progress}) == 1
