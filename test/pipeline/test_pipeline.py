from dataclasses import replace
from itertools import islice

import pytest

from sign_turntaking.conversation.conversation import Conversation
from sign_turntaking.core.events import (
    Action,
    Decision,
    Floor,
    Framing,
    Prediction,
    RobotActive,
    Translation,
)
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.perception.scene import Scene
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.holds import with_holds
from sign_turntaking.turns.stage import ProjectionStage
from test.support import footage, puppet
from test.support.puppet import holding, lowering, resting, signing

TURN = resting(1) + signing(1) + lowering() + resting(1.5)


def of_kind(events, kind):
    return [event for event in events if isinstance(event, kind)]


def test_each_intel_video_gives_one_claim_after_its_sign_and_one_final_translation(tracked):
    right, hold_s = 0, 2.0
    for video in footage.intel_videos():
        frames = tracked(video.stem)
        events = footage.converse(frames)
        (claim,) = footage.decisions(events, Action.CLAIM)
        (final,) = footage.finals(events)
        assert final.turn_id == claim.turn.id, video.stem
        raised = [
            f.t for f, depth in zip(frames, footage.depths(frames), strict=True) if depth < 0.7
        ]
        sign_end = frames[-1].t - hold_s if video.stem == "school" else raised[-1]
        assert sign_end < claim.t <= sign_end + hold_s, video.stem
        assert {signer.id for frame in frames for signer in frame.signers if signer.is_partner} == {
            0
        }
        right += final.reading.text == video.stem
    assert right >= 9


def test_side_by_side_each_word_goes_to_its_signer(clip, tracker):
    pictures = footage.then_held(footage.side_by_side(clip("please"), clip("learn"))[::2], 1.5)
    assert footage.words_by_side([tracker.process(p.t, *p.images) for p in pictures]) == [
        ["please"],
        ["learn"],
    ]


def test_two_cameras_are_two_observed_signers(clip, tracker):
    first, second = (footage.then_held(clip(word), 1.5) for word in ("please", "learn"))
    cameras = islice(zip(first, second, strict=False), 0, None, 2)
    frames = [tracker.process(a.t, *a.images, *b.images) for a, b in cameras]
    camera_of = {signer.id: signer.camera for signer in frames[-1].signers}
    finals = footage.finals(footage.converse(frames, mode="observer"))
    assert {camera_of[final.signer]: final.reading.text for final in finals} == {
        0: "please",
        1: "learn",
    }


@pytest.mark.parametrize("name", ["classroom.gif", "head-pose-face-detection-female-and-male.gif"])
def test_people_who_do_not_sign_are_not_answered(sign_data, tracker, name):
    video = footage.read_clip(sign_data / "intel/not_signing" / name)
    events = footage.converse([tracker.process(t, image) for t, image in video])
    assert not footage.decisions(events, Action.CLAIM, Action.REPAIR)


def test_reading_ahead_changes_nothing(demo_frames, demo_events):
    pipeline = Pipeline(PipelineSettings())
    stepped = [event for frame in demo_frames for event in pipeline.push(frame)]
    assert of_kind(stepped, Decision | Translation | Floor) == of_kind(
        demo_events, Decision | Translation | Floor
    )
    for one, other in zip(
        of_kind(stepped, Prediction), of_kind(demo_events, Prediction), strict=True
    ):
        assert one.signers[0].bins == pytest.approx(other.signers[0].bins, abs=1e-4)


def test_projecting_only_when_a_decision_needs_it_changes_none(demo_frames):
    """At 60 fps, where every second frame lies between two ticks."""
    twice = [replace(f, t=f.t + delay_s) for f in demo_frames[:300] for delay_s in (0, 1 / 60)]

    def decide(*, always):
        settings = PipelineSettings(preset="quick")
        projection, conversation = ProjectionStage(settings), Conversation(settings)
        events, flushes = [], 0
        for frame in twice:
            (projected,) = projection.push(frame)
            if always or conversation.needs_prediction(frame):
                projection.flush()
                flushes += 1
            events += conversation.push(projected)
        return of_kind(events, Decision), flushes

    (expected, _), (decisions, flushes) = decide(always=True), decide(always=False)
    assert any("projected" in decision.reason for decision in expected)
    assert decisions == expected
    assert flushes < len(twice) / 10


def test_the_second_pass_of_a_loop_equals_the_first(demo_frames):
    decided = of_kind(footage.converse(demo_frames * 2), Decision | Translation)
    first, second = decided[: len(decided) // 2], decided[len(decided) // 2 :]
    assert [event.t for event in first] == [event.t for event in second]
    assert [f.reading for f in footage.finals(first)] == [f.reading for f in footage.finals(second)]
    assert [final.turn_id for final in footage.finals(decided)] == list(range(1, 9))


@pytest.mark.parametrize("step", [2, 3])
def test_a_slower_camera_gives_the_same_words_and_30_predictions_a_second(
    demo_frames, demo_events, step
):
    full, slow = demo_events, footage.converse(demo_frames[::step])
    assert len(of_kind(slow, Prediction)) == pytest.approx(len(of_kind(full, Prediction)), abs=step)
    assert [f.t for f in footage.finals(slow)] == pytest.approx(
        [f.t for f in footage.finals(full)], abs=0.3
    )
    assert [f.reading.text for f in footage.finals(slow)][:3] == ["help", "student", "again"]


def test_the_projection_expects_more_while_signing_than_at_rest(demo_events):
    turn = footage.decisions(demo_events, Action.CLAIM)[0].turn
    chance = {p.t: p.signers[0].p_more for p in of_kind(demo_events, Prediction)}
    during, after = (
        chance[min(chance, key=lambda t: abs(t - when))]
        for when in (turn.start + 0.5, turn.end + 0.8)
    )
    assert after < 0.2 < 0.5 < during


def test_signs_with_a_rest_between_them_come_in_order_in_one_final(demo_frames):
    frames = with_holds(demo_frames, 3)
    events = footage.converse(frames, policy="timer", rest_timeout_s=4.5, hold_timeout_s=4.5)
    for final in footage.finals(events):
        parts = [
            t for t in of_kind(events, Translation) if t.turn_id == final.turn_id and not t.final
        ]
        assert final.reading.glosses == tuple(
            gloss for part in parts for gloss in part.reading.glosses
        )
    assert max(len(final.reading.glosses) for final in footage.finals(events)) > 1


@pytest.mark.parametrize("lost", [range(45, 48), range(40, 55), range(35, 60, 2)])
def test_a_hand_lost_for_a_moment_gives_one_utterance_and_no_early_claim(lost):
    seen, hidden = (
        resting(1) + signing(1.5, hidden=h) + lowering() + resting(1) for h in ((), (1,))
    )
    events = footage.converse(
        puppet.frames([hidden[i] if i in lost else p for i, p in enumerate(seen)])
    )
    assert [decision.t > 2.5 for decision in footage.decisions(events, Action.CLAIM)] == [True]
    assert [t.final for t in of_kind(events, Translation)] == [False, True]


def test_a_turn_that_was_partly_unseen_is_never_understood(demo_frames, demo_events):
    first = footage.finals(demo_events)[0]
    assert first.reading.understood
    gapped = [replace(f, t=f.t + (f.t > first.start + 0.6)) for f in demo_frames[:150]]
    assert not footage.finals(footage.converse(gapped))[0].reading.understood


@pytest.mark.parametrize(
    "ending", [holding(3), lowering(to=0.95) + holding(2.7, 0.95)], ids=["held", "folded"]
)
def test_hands_that_never_drop_are_claimed_within_two_seconds(ending):
    events = footage.converse(puppet.frames(resting(1) + signing(1) + ending))
    (claim,) = footage.decisions(events, Action.CLAIM)
    assert 2.3 < claim.t < 4.3
    assert len(footage.finals(events)) == 1


def test_signing_over_the_robot_gives_way():
    events = footage.converse([RobotActive(True), *puppet.frames(TURN)])
    assert [d.action.name for d in of_kind(events, Decision)] == [
        "CONTINUE",
        "GIVE_WAY",
        "CLAIM",
        "CONTINUE",
    ]


def test_a_reset_gives_up_the_open_turn():
    frames = [replace(f, epoch=int(f.t > 1.95)) for f in puppet.frames(TURN)]
    closed = footage.decisions(footage.converse(frames), Action.CLAIM, Action.REPAIR)
    assert [decision.action for decision in closed] == [Action.REPAIR]


def turn_of(x, start_s, length_s=1.0, total_s=8.0):
    turn = resting(start_s, x=x) + signing(length_s, x=x) + lowering(x=x)
    return turn + resting(total_s - len(turn) / 30, x=x)


@pytest.mark.parametrize("preset", ["balanced", "patient"])
@pytest.mark.parametrize("after_s", [0.4, 1.0])
def test_a_second_person_who_signs_soon_after_the_first_is_answered_too(preset, after_s):
    frames = puppet.frames(turn_of(0.3, 1), turn_of(0.7, 2.3 + after_s))
    closed = footage.decisions(footage.converse(frames, preset=preset), Action.CLAIM, Action.REPAIR)
    assert [(d.action.name, d.turn.signer) for d in closed] == [("CLAIM", 0), ("CLAIM", 1)]
    assert closed[1].turn.start == pytest.approx(2.3 + after_s, abs=0.15)


def test_a_partner_set_within_a_turn_ends_it_at_once_and_is_not_interrupted():
    scene, frames = Scene(), []
    for frame in puppet.frames(turn_of(0.3, 1, 3), turn_of(0.7, 2.5, 3)):
        if frame.t == 2:
            scene.set_partner(1)
        frames.append(scene.update(frame.t, frame.size, frame.signers))
    repair, claim = footage.decisions(footage.converse(frames), Action.CLAIM, Action.REPAIR)
    assert (repair.action, repair.turn.signer, repair.t) == (Action.REPAIR, 0, 2)
    assert (claim.action, claim.turn.signer) == (Action.CLAIM, 1)
    assert claim.t > 5.5


def test_a_signer_who_is_found_anew_within_a_turn_is_not_interrupted():
    turn = turn_of(0.5, 1, 4)
    frames = puppet.frames(turn[:60] + [None] * 180, [None] * 70 + turn[70:])
    closed = footage.decisions(footage.converse(frames), Action.CLAIM, Action.REPAIR)
    assert closed
    assert closed[0].t > 5


@pytest.mark.parametrize(
    ("person", "framing"),
    [
        (puppet.pose(), Framing.READY),
        (None, Framing.NOBODY),
        (puppet.pose(width=0.08), Framing.TOO_FAR),
        (puppet.pose(width=0.7), Framing.TOO_CLOSE),
        (puppet.pose(y=0.9), Framing.HANDS_CUT_OFF),
        (puppet.pose(x=0.05), Framing.HANDS_CUT_OFF),
    ],
)
def test_the_floor_says_how_the_person_is_framed(person, framing):
    events = footage.converse(puppet.frames(resting(0.2) + [person] * 30))
    assert of_kind(events, Floor)[-1].framing == framing
