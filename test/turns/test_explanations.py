import re
from itertools import product

import pytest

from sign_turntaking.core.events import Action, QuestionKind
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.core.segments import Progress
from sign_turntaking.evaluation.trials import replay
from sign_turntaking.parameters import PRESETS, PipelineSettings, PolicySettings
from sign_turntaking.perception.activity import Activity, Trend
from sign_turntaking.turns.participant import Observation, PolicyInput
from sign_turntaking.turns.policy import Policy
from test.support import puppet
from test.support.puppet import lowering, resting, signing

REST, MOVE, HELD, LOWER, UNSEEN = Hands
FRAME_S = 0.05
ONE_SIGN, STORY = [(MOVE, 1)], [(MOVE, 3)]
PAUSED = [(MOVE, 0.5), (REST, 1.1), (MOVE, 0.5)]


class Scene:
    def __init__(self, script, question=QuestionKind.ANYTHING, robot_active=False, **settings):
        self.policy = Policy(PolicySettings(**settings), "robot")
        self.policy.on_waits = lambda t, waits: setattr(self, "awaited", waits.get(0))
        self.activity, self.question, self.robot_active = Activity(0.0), question, robot_active
        for hands, seconds in script:
            for _ in range(round(seconds / FRAME_S)):
                self.step(hands)

    def step(self, hands, p_more=0.9, **seen):
        self.activity = self.activity.after(self.activity.t + FRAME_S, hands)
        signers = {0: Observation(self.activity, p_more, **seen)}
        given = PolicyInput(self.activity.t, signers, self.robot_active, self.question)
        return [decision.action for decision in self.policy.update(given)]


@pytest.mark.parametrize(
    ("script", "hands", "seen", "text"),
    [
        (ONE_SIGN, MOVE, {}, "the hands to stop moving"),
        (ONE_SIGN, UNSEEN, {}, "the hands to be seen again"),
        (ONE_SIGN, REST, {"may_be_shaking": True}, "a head shake to end"),
        (ONE_SIGN, HELD, {}, "1.6 s of stillness"),
        (ONE_SIGN, HELD, {"trend": Trend.RISING}, "the hands to stop rising"),
        (ONE_SIGN, LOWER, {}, "the projection to fall below 0.1, or the hands to come to rest"),
        (ONE_SIGN, REST, {}, "0.15 s of rest with the projection below 0.3, or 0.7 s of rest"),
        (ONE_SIGN, REST, {"p_more": 1.0}, "0.7 s of rest"),
        ([*ONE_SIGN, (REST, 0.3)], REST, {}, "the projection to fall below 0.3, or 0.7 s of rest"),
        (STORY, HELD, {}, "4.4 s of stillness, since the signing has gone on for long"),
        (PAUSED, HELD, {}, "4.4 s of stillness, since the last claim came too early"),
    ],
)
def test_the_wait_is_named(script, hands, seen, text):
    scene = Scene(script)
    scene.step(hands, **seen)
    assert scene.awaited.text == text


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("script", [ONE_SIGN, STORY, PAUSED])
@pytest.mark.parametrize(
    ("question", "progress"),
    [
        (QuestionKind.ANYTHING, Progress.UNKNOWN),
        (QuestionKind.SPELLING, Progress.UNKNOWN),
        (QuestionKind.CHOICE, Progress.UNANSWERED),
        (QuestionKind.CHOICE, Progress.ANSWERED),
    ],
)
def test_the_claim_comes_when_what_was_stated_is_met_and_no_sooner(
    preset, script, question, progress
):
    for hands, trend, p_more in product((REST, HELD), (Trend.SETTLED, Trend.STIRRING), (0, 0.9)):
        scene = Scene(script, question, preset=preset)
        seen = {"trend": trend, "progress": progress, "could_spell": trend == Trend.STIRRING}
        scene.step(hands, p_more, **seen)
        stated = re.findall(
            r"([\d.]+) s of \w+(?: with the projection below ([\d.]+))?", scene.awaited.text
        )
        wait_s = min(float(seconds) for seconds, below in stated if p_more < float(below or 1))
        began = scene.activity.t
        while Action.CLAIM not in scene.step(hands, p_more, **seen):
            assert scene.activity.t - began < wait_s + 0.01
        assert scene.activity.t - began > wait_s - 0.01
        assert scene.awaited is None


@pytest.mark.parametrize("pause", [(LOWER, 0.1), (REST, 0.3)])
def test_the_threshold_is_the_one_that_decides(pause):
    scene = Scene([*ONE_SIGN, pause])
    threshold = scene.awaited.threshold
    assert scene.step(pause[0], threshold) == []
    assert scene.step(pause[0], threshold - 0.001) == [Action.CLAIM]
    assert Scene([*ONE_SIGN, pause], policy="timer").awaited.threshold is None


def test_an_active_robot_waits_to_give_way_and_then_for_the_end_of_the_turn():
    scene = Scene([(REST, 1), (MOVE, 0.1)], robot_active=True)
    while scene.awaited.text == "the signing to last long enough to give way":
        actions = scene.step(MOVE)
    assert (actions, scene.awaited.text) == ([Action.GIVE_WAY], "the hands to stop moving")


def test_a_replay_keeps_each_change_of_each_signers_wait():
    left = resting(1, x=0.3) + signing(1, x=0.3) + lowering(x=0.3) + resting(2, x=0.3)
    right = resting(1.8, x=0.7) + signing(1, x=0.7) + lowering(x=0.7) + resting(1.2, x=0.7)
    settings = PipelineSettings(mode="observer", policy="timer")
    transcript = replay("t", puppet.frames(left, right), None, settings).transcript
    ends = {transcript.names[d.turn.signer]: d.t for d in transcript.decisions if d.yields}
    for name in "AB":
        waits = [wait for wait in transcript.waits if wait.signer == name]
        texts = ["the hands to stop moving", "the hands to come to rest", "0.7 s of rest", ""]
        assert [wait.text for wait in waits] == texts
        assert waits[-1].t == ends[name]
