import shutil
import time
from contextlib import closing

import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.core import process_pool, progress
from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.core.events import Question, QuestionKind
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.evaluation import policy_log
from sign_turntaking.evaluation.references import Reference
from sign_turntaking.evaluation.trials import replay
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from sign_turntaking.recordings.sources import length_of, open_recording
from sign_turntaking.turns.policy import Policy
from test.support import heads, puppet
from test.support.puppet import lowering, resting, signing


@pytest.fixture
def trial_folder(tmp_path, demo_frames):
    with closing(BagWriter(tmp_path / "in/one", {})) as bag:
        question = Question(QuestionKind.CHOICE, ("help", "yes"))
        for event in Pipeline().run([question, *demo_frames[:130]]):
            bag.write(event)
        bag.note_changes([{"after_s": 3, "part": "taught_signs", "name": "<b>", "value": "0a"}])
    write_elan(tmp_path / "in/one.eaf", {"turn_A": Tier((Span(1200, 2500),))})
    return tmp_path / "in"


def test_two_processes_give_the_files_of_one_and_a_log_has_progress(
    trial_folder, tmp_path, command, monkeypatch
):
    def evaluate(name):
        status, _, log = command(
            "sign-turntaking", "evaluate", trial_folder, "--out", tmp_path / name
        )
        assert status == 0
        return log, {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}

    with monkeypatch.context() as short:
        short.setattr(progress, "_FIRST_LINE_S", 0)
        short.setattr(process_pool, "ProcessPoolExecutor", None)  # so little needs no process
        log, alone = evaluate("alone")
    assert b"&lt;b&gt; changed after 0:00:03" in alone["report.html"]
    assert "replaying frames: 30 of 130, 00:0" in log
    monkeypatch.setattr(process_pool, "_START_S", 0)
    monkeypatch.setattr(process_pool, "usable_cores", lambda: 2)
    assert evaluate("shared")[1] == alone


def test_a_damaged_recording_among_many_is_named(trial_folder, tmp_path, command):
    shutil.copytree(trial_folder / "one", trial_folder / "two")
    file = trial_folder / "two/one.mcap"
    file.write_bytes(file.read_bytes().replace(b"image_width", b"image_wider", 1))
    status, _, error = command("sign-turntaking", "evaluate", trial_folder, "--out", tmp_path / "o")
    assert (status, error.count("\n")) == (2, 1)
    assert f"{trial_folder / 'two'}: the bag is damaged" in error


def fail_or_go_on(fails, advance):
    while not fails:
        advance(1)
        time.sleep(0.01)
    raise InputError("two: damaged")


def test_a_job_that_fails_ends_those_that_run():
    with pytest.raises(InputError, match="two: damaged"):
        list(process_pool.map_long_jobs(fail_or_go_on, [True, False], 2, "jobs", 100))


def test_an_empty_room_is_not_kept_for_tuning_and_changes_no_decision(monkeypatch):
    monkeypatch.setattr(policy_log, "_BATCH_FRAMES", 50)
    visit = resting(1) + signing(1) + lowering() + resting(1.5)
    seen = list(puppet.frames(visit * 2))
    half = len(seen) // 2
    people = [f.signers for f in seen[:half]] + [()] * 1500 + [f.signers for f in seen[half:]]
    frames = [Frame(index / 30, seen[0].size, each) for index, each in enumerate(people)]
    settings = PipelineSettings(policy="timer", turn_model="none")
    trial = replay("t", frames, Reference({"A": (), "B": ()}, ()), settings)
    made = [decision for decision in trial.transcript.decisions if decision.turn]
    assert sum(decision.completes_turn for decision in made) == 2
    assert trial.policy_log.decisions([settings], "robot") == [made]
    assert trial.policy_log.frames < len(seen) + 300


def test_tuning_passes_over_long_rests_and_misses_no_nod_or_sign_after_them(monkeypatch):
    still = [heads.turned(puppet.pose(), 0)] * 90
    nod = heads.swinging(resting(1.2), "pitch")
    frames = puppet.frames(still + nod + still + (signing(1) + lowering() + resting(3)) * 2)
    settings = PipelineSettings(turn_model="none", taught_signs="", rest_timeout_s=1.5)
    inputs = [Question(QuestionKind.YES_NO), *frames]
    trial = replay("t", inputs, Reference({"A": (), "B": ()}, ()), settings)
    made = [decision for decision in trial.transcript.decisions if decision.turn]
    assert [each.turn.by_head for each in made if each.completes_turn] == [True, False, False]
    updated, update = [], Policy.update
    monkeypatch.setattr(Policy, "update", lambda *both: updated.append(both) or update(*both))
    assert trial.policy_log.decisions([settings], "robot") == [made]
    assert len(updated) < 0.7 * len(frames)


@pytest.mark.parametrize("name", [DEMO_BAG, "pose_files/mediapipe.pose", "intel/signs/help.mkv"])
def test_a_recordings_length_is_known_beforehand(sign_data, name):
    frames = sum(1 for _ in open_recording([sign_data / name]))
    assert length_of(sign_data / name)[0] == pytest.approx(frames, abs=2)
