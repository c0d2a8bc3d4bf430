"""Odd cameras, people and streams, through the whole pipeline on keypoints."""

import gc
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sign_turntaking.core.events import Action, RobotActive, Translation
from sign_turntaking.core.keypoints import Frame, Hands, Signer
from sign_turntaking.core.resampling import between
from sign_turntaking.parameters import PipelineSettings, TranslationSettings
from sign_turntaking.perception.scene import Scene
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.teaching.example_cutter import UtteranceCutter
from test.support import footage, puppet
from training.common import mirroring

SCRIPTS = st.lists(st.tuples(st.sampled_from([*Hands, None]), st.integers(1, 45)), max_size=8)


def scripted(script):
    """Frames whose hand states are given, with None for nobody in view."""
    states = [hands for hands, frames in script for _ in range(frames)]
    poses = puppet.signing(len(states) / 30)
    return [
        Frame(
            i / 30,
            puppet.SIZE,
            () if hands is None else (Signer(0, pose, puppet.SIZE, hands, True),),
        )
        for i, (hands, pose) in enumerate(zip(states, poses, strict=True))
    ]


def refilmed(frames, times, change=lambda points: points):
    scene, known = Scene(), [frame.t for frame in frames]
    for t in times:
        index, share = divmod(np.interp(t, known, range(len(known))), 1)
        old, new = (frames[min(int(index) + i, len(frames) - 1)].signers[0] for i in (0, 1))
        points = change(between(old.points, new.points, share))
        yield scene.update(t, old.size, [Signer(0, points, old.size)])


@pytest.fixture(scope="module")
def first_turn(demo_frames):
    frames = [frame for frame in demo_frames[:130] if frame.signers]
    (final,) = footage.finals(footage.converse(frames))
    return frames, final


@pytest.mark.parametrize("rate", [8, 15, 25, 50, 60, "uneven", "left-handed"])
def test_any_rate_and_either_hand_give_the_same_decision_and_word(first_turn, rate):
    frames, wanted = first_turn
    steps = np.random.default_rng(0).uniform(0.015, 0.09, 600)
    if rate != "uneven":
        steps[:] = 1 / (30 if rate == "left-handed" else rate)
    times = [t for t in frames[0].t + np.cumsum(steps) if t < frames[-1].t]
    change = mirroring.mirrored if rate == "left-handed" else np.asarray
    (final,) = footage.finals(footage.converse(refilmed(frames, times, change)))
    assert (final.reading.text, final.t) == (wanted.reading.text, pytest.approx(wanted.t, abs=0.3))


def test_people_who_come_and_go_leave_memory_flat():
    pipeline, scene, t = Pipeline(PipelineSettings()), Scene(), 0.0

    def visits(ids):
        nonlocal t
        for visitor in ids:
            for people in [[Signer(visitor, p, puppet.SIZE)] for p in puppet.signing(0.1)] + [
                []
            ] * 3:
                t += 1 / 30 if people else 1.9
                pipeline.push(scene.update(t, puppet.SIZE, people))
        sys._clear_type_cache()  # it keeps attribute names by chance, which looks like a leak
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    visits(range(20))
    tracemalloc.start()
    try:
        before, after = visits(range(20, 30)), visits(range(30, 70))
    finally:
        tracemalloc.stop()
    assert after - before < 2000


def test_nobody_for_an_hour_gives_nothing_and_then_a_sign_is_answered(first_turn):
    frames, wanted = first_turn
    empty = [Frame(second - 3600.0, puppet.SIZE) for second in range(3600)]
    assert [f.reading for f in footage.finals(footage.converse(empty + frames))] == [wanted.reading]


@pytest.mark.parametrize("hidden", [(), (1,)], ids=["hand", "wrist alone"])
def test_a_shaking_camera_does_not_stop_the_robot(hidden):
    places = [{"x": 0.5 + 0.08 * np.sin(i / 2), "y": 0.4 + 0.05 * np.cos(i)} for i in range(90)]
    shaken = [puppet.pose((-0.3, 0.3), hidden=hidden, **place) for place in places]
    pipeline = Pipeline(PipelineSettings())
    pipeline.push(RobotActive(True))
    assert not footage.decisions(pipeline.run(puppet.frames(shaken)), Action.GIVE_WAY)


def test_signing_past_the_limit_is_read_in_parts():
    events = footage.converse(scripted([(Hands.MOVING, 100)]), max_utterance_s=1)
    spans = [e.end - e.start for e in events if isinstance(e, Translation)]
    assert len(spans) >= 3
    assert max(spans) < 1.05


@settings(derandomize=True, deadline=None, max_examples=12)
@given(SCRIPTS)
def test_each_claim_has_exactly_one_final_translation(script):
    events = footage.converse(scripted([(Hands.MOVING, 15), *script, (Hands.RESTING, 40)]))
    claims = [claim.turn.id for claim in footage.decisions(events, Action.CLAIM)]
    assert [final.turn_id for final in footage.finals(events)] == claims == sorted(set(claims))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(SCRIPTS)
def test_utterances_are_in_order_within_the_limit_and_cover_all_sustained_movement(script):
    cutter = UtteranceCutter(TranslationSettings(max_utterance_s=4))
    found = [cutter.update(frame.t, frame.signers) for frame in scripted(script)]
    utterances = [cut for each in [*found, cutter.cut()] for cut in each.values()]
    times = [t for each in utterances for t in each.utterance.times]
    assert times == sorted(set(times))
    assert all(0 <= each.end - each.start <= 4.05 for each in utterances)
    ends = np.cumsum([count for _, count in script]) / 30
    for (hands, count), end in zip(script, ends, strict=True):
        if hands == Hands.MOVING and count > 42:
            assert any(u.start < end and u.end > end - count / 30 for u in utterances)


def test_a_frame_with_a_stamp_far_in_the_future_changes_nothing_else(first_turn):
    frames, wanted = first_turn
    faulty = [*frames[:50], replace(frames[50], t=1000.0), *frames[50:]]
    assert footage.finals(footage.converse(faulty)) == [wanted]
