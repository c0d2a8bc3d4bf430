"""Training on recordings of one visitor, with no second signer."""

import json

import numpy as np
import pytest

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Prediction
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from sign_turntaking.turns.projection.features import features
from test.support import desk, footage, pose_files, puppet
from test.support.checkout import CONFIGS
from training.experiments import Experiment
from training.turntaking.data.annotations import read_sides
from training.turntaking.data.motion import read_motion
from training.turntaking.data.prepared import prepare
from training.turntaking.events import EventSettings, Region, find_events
from training.turntaking.splits import Part
from training.turntaking.windows import WindowSet

TURNS = Tier(tuple(Span(start, start + 1000) for start in (1000, 4000, 7000)))


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    frames = puppet.frames((puppet.resting(1) + puppet.signing(1) + puppet.resting(1)) * 3)
    for name in ("monday", "tuesday", "wednesday"):
        pose_files.save_frames(folder / f"{name}.pose", frames)
        write_elan(folder / f"{name}.eaf", {"turn_A": TURNS})
    return folder


def experiment_on(folder, *changes):
    settings = [f"corpus.folder={folder}", f"cache={folder}/cache", f"out={folder}/run"]
    small = ["windows={frames: 90, train_frames: 90}", "prepare_workers=1"]
    pose = 'corpus.keypoints=["{name}.pose"]'
    return Experiment.read(CONFIGS / "own_desk.yaml", [*settings, *small, pose, *changes])


def windows_of(folder, *changes, training):
    config = experiment_on(folder, *changes).config
    dialogue = prepare(config.corpus, config.cache, 1)[0][0]
    return WindowSet(config, [Part(dialogue, 0, dialogue.frames)], training=training)


def test_one_visitors_turns_give_a_model_for_the_robot_and_a_score_for_their_ends(recordings):
    experiment = experiment_on(recordings, "trainer.epochs=2")
    experiment.prepare_and_train()
    experiment.test()
    scores = json.loads((recordings / "run/test.json").read_bytes())["tasks"]["turn_end"]["frames"]
    assert (scores["positives"], scores["negatives"]) == (2 * 18, 2 * 12)
    frames = puppet.frames(puppet.signing(0.5))
    events = footage.converse(frames, turn_model=str(recordings / "run/model"))
    assert sum(isinstance(event, Prediction) for event in events) == len(frames)


@pytest.mark.parametrize(
    ("tiers", "labels"),
    [
        ({"turn_A": TURNS}, ["A", "robot"]),
        ({"turn_B": TURNS}, ["B", "robot"]),
        ({"turn_A": TURNS, "turn_B": Tier(())}, ["A", "B"]),
        ({"turn_robot": TURNS}, ["A", "robot"]),
    ],
)
def test_the_robot_is_the_second_signer_when_nobody_else_has_a_tier(tmp_path, tiers, labels):
    write_elan(tmp_path / "a.eaf", tiers)
    assert [side.label for side in read_sides(tmp_path / "a.eaf", alone=True)] == labels


def test_of_two_people_in_a_pose_file_the_partner_is_learned_from(tmp_path):
    bystander, visitor = puppet.pose(x=0.15, width=0.15), puppet.pose(x=0.6)
    visitor[:, 3] *= 0.9
    pixels = np.array([[bystander, visitor]] * 5) * (*puppet.SIZE, 1, 1)
    motion = read_motion([pose_files.save_openpose(tmp_path / "two.pose", pixels)], robot=True)
    assert motion.points[0, :, kp.NOSE, 0] == pytest.approx(0.6, abs=0.01)


def test_a_turn_ends_only_before_a_long_pause():
    activity = np.zeros((2, 300), bool)
    for start, end in [(0, 10), (50, 80), (90, 130), (220, 260)]:
        activity[0, start:end] = True
    events = find_events(activity, 240, EventSettings(turn_ends=True))
    assert (events["going_on"], events["ending"]) == ([Region(50, 112, 0)], [Region(112, 130, 0)])


def test_at_another_pace_and_reach_the_labels_still_follow_the_hands(recordings):
    plain = ["augmentation={mirror: false, dropouts: false}", "windows.jitter=false"]
    windows = windows_of(recordings, *plain, training=True)
    lengths, heights = set(), set()
    for window in (windows[0] for _ in range(10)):
        wrist_depth = window.inputs[0][0, :, 2 * 43 + 1]  # the right one follows 42 + 1 points
        assert ((wrist_depth < 1) != window.active[0]).sum() <= 2  # a frame at each edge
        lengths.add(int(window.active[0].sum()))
        heights.add(float(wrist_depth[0]))
    assert min(len(lengths), len(heights)) > 2


def test_an_empty_side_gets_the_features_that_the_robot_gives_it(recordings, tmp_path):
    (tmp_path / "a.pose").write_bytes((recordings / "monday.pose").read_bytes())
    write_elan(tmp_path / "a.eaf", {"turn_A": TURNS, "turn_robot": Tier((Span(2200, 2800),))})
    windows = windows_of(tmp_path, "features.velocity=true", training=False)
    window, nobody = windows[0], np.array([kp.no_points()] * 90)
    active = window.active[1].bool().numpy()
    (wanted,) = features(windows.config.features, nobody, 1.0, active, reported=True)
    assert active.any()
    np.testing.assert_array_equal(window.inputs[0][1], wanted)


def test_no_frame_of_a_copycat_recording_depends_on_a_later_one(sign_data):
    phrase = desk.phrases("val")[0]
    whole = desk.filmed(phrase, 30)
    assert np.isnan(phrase.hands[:60]).any()
    for end in range(1, 60):
        begun = desk.filmed(phrase._replace(hands=phrase.hands[:end]), 0)
        np.testing.assert_array_equal(begun, whole[:end])
