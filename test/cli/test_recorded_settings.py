"""`run` and `evaluate` start from the settings that a bag was recorded with."""

import json
from contextlib import closing

import pytest
import yaml

from sign_translation.common.errors import InputError
from sign_turntaking.outputs.provenance import provenance, start_from_recorded
from sign_turntaking.parameters import PRESETS, Parameters
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from test.support import puppet


def record(folder, changes=None, **settings):
    about = provenance(Parameters(**settings))
    about["parameters"] |= changes or {}
    script = puppet.resting(1) + puppet.signing(1) + puppet.lowering() + puppet.resting(2)
    with closing(BagWriter(folder, about)) as bag:
        for frame in puppet.frames(script):
            bag.write(frame)
    return folder


def test_evaluate_reports_the_recorded_robots_delay_and_keeps_its_preset(command, tmp_path):
    bag = record(tmp_path / "talk", preset="patient", vocabulary="core")
    write_elan(tmp_path / "talk.eaf", {"turn_A": Tier((Span(1000, 2100),))})
    _, output, _ = command("sign-turntaking", "evaluate", bag, "--out", tmp_path / "out")
    scores = json.loads((tmp_path / "out/scores.json").read_text())
    best = yaml.safe_load((tmp_path / "out/best_params.yaml").read_text())
    assert "preset='patient'" in output
    assert scores["parameters"]["vocabulary"] == "core"
    assert scores["response_delay_s"]["median"] > 1
    assert best["/**"]["ros__parameters"] == {"preset": "patient"}


def test_run_takes_them_too_and_an_option_overrules_a_preset_with_its_timings(command, tmp_path):
    bag = record(tmp_path / "talk", preset="patient", min_rest_s=2, vocabulary="core")
    command("sign-turntaking", "run", bag, "--preset", "quick", "--out", tmp_path / "out")
    used = json.loads((tmp_path / "out/summary.json").read_text())["parameters"]
    assert used.items() >= {"vocabulary": "core", **vars(PRESETS["quick"])}.items()


def test_another_policy_gets_its_own_thresholds_and_tuned_values_stay(tmp_path):
    bag = record(tmp_path / "talk", policy="timer", rest_timeout_s=1.1)
    timing = start_from_recorded(Parameters(policy="projection"), [bag / "talk.mcap"]).timing
    assert vars(timing) == vars(PRESETS["balanced"]) | {"rest_timeout_s": 1.1}


def test_what_belongs_to_the_robots_machine_is_not_taken(tmp_path):
    its_own = {"device": "cuda", "share_names": True, "taught_signs": "/robot/signs", "later": 1}
    assert start_from_recorded(Parameters(), [record(tmp_path / "talk", its_own)]) == Parameters()


def test_a_model_that_is_not_here_must_be_named(tmp_path):
    bag = record(tmp_path / "talk", {"turn_model": "/robot/model"})
    with pytest.raises(InputError, match=r"recorded with /robot/model.*-p turn_model="):
        start_from_recorded(Parameters(), [bag])
    assert start_from_recorded(Parameters(turn_model="none"), [bag]).turn_model == "none"


def test_a_model_that_has_changed_is_pointed_out(tmp_path, capsys):
    start_from_recorded(Parameters(), [record(tmp_path / "talk", {"translation_model": "dgs"})])
    assert "changed since it was recorded: translation_model" in capsys.readouterr().out


def test_bags_with_different_settings_need_a_choice(tmp_path):
    bags = [record(tmp_path / "a", preset="patient"), record(tmp_path / "b")]
    with pytest.raises(InputError, match="different values of preset"):
        start_from_recorded(Parameters(), bags)
    assert start_from_recorded(Parameters(preset="quick"), bags).preset == "quick"


def test_a_recorder_that_is_killed_has_stored_them(tmp_path):
    with closing(BagWriter(tmp_path / "talk", provenance(Parameters(preset="patient")))):
        assert start_from_recorded(Parameters(), [tmp_path / "talk"]).preset == "patient"
