import json
import shutil
from pathlib import Path

import pytest

from sign_translation.common.errors import InputError
from sign_translation.kinds import load_reader
from sign_turntaking.core.bundled import MODELS, find_model
from sign_turntaking.formats.parameter_files import gather
from sign_turntaking.parameters import PRESETS, Parameters
from sign_turntaking.turns.projection.model import ProjectionModel


def test_options_beat_pairs_which_beat_the_file_which_beats_the_preset(tmp_path):
    file = tmp_path / "params.yaml"
    text = "/sign/turn:\r\n  ros__parameters: {preset: quick, min_rest_s: 2, repair_s: 3}\r\n"
    file.write_text(text + "camera:\r\n  ros__parameters: {fps: 30}\r\n", encoding="utf-8-sig")
    settings = gather(file, ["repair_s:=4", "preset=balanced"], preset="patient", mode=None)
    assert (settings.timing.min_rest_s, settings.repair_s) == (2, 4)
    assert settings.timing.hold_timeout_s == PRESETS["patient"].hold_timeout_s


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        ("presett=quick", "did you mean 'preset'"),
        ("preset=fast", "preset: .*'patient'.*not 'fast'"),
        ("repair_s=-1", "repair_s: .*greater"),
        ("repair_s=nan", "repair_s"),
        ("ignore=0.5 0 0.2 1", "left top right bottom"),
    ],
)
def test_a_bad_parameter_is_named(pair, message):
    with pytest.raises(InputError, match=message):
        gather(None, [pair])


@pytest.mark.parametrize("name", ["rest_timeout_s", "repair_s", "max_people"])
def test_yes_is_no_number_when_ros_or_yaml_has_made_it_true(name):
    with pytest.raises(InputError, match=f"{name}: write a number"):
        Parameters.parse({name: True}, "parameters")


def test_the_manual_lists_every_parameter():
    manual = (Path(__file__).parents[1] / "docs/interface.md").read_text()
    assert [name for name in Parameters.model_fields if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "reads only format_version 1"),
        ({"kind": "translation"}, "holds a translation model"),
        ({"modes": ["observer"]}, "trained for observer mode, not for robot"),
        ({"architecture": {"width": 8}}, "do not fit the architecture"),
    ],
)
def test_a_wrong_model_is_refused(tmp_path, change, message):
    folder = shutil.copytree(MODELS / "turn", tmp_path / "model")
    card = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(card | change))
    with pytest.raises(InputError, match=message):
        ProjectionModel.load(folder, mode="robot")


def test_an_unknown_model_or_device_is_named():
    with pytest.raises(InputError, match=r"nosuch: neither a folder nor a bundled model \(asl"):
        find_model("nosuch")
    with pytest.raises(InputError, match="device 'cuda:99'"):
        load_reader(MODELS / "dgs", device="cuda:99")
