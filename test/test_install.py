"""How the tracker's networks get into an install. `.ci/installs` runs the installs themselves."""

import json
import os
import re
import shutil
import sys
from zipfile import ZipFile

import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.perception.tracking import network_files
from sign_turntaking.perception.tracking.networks import Network
from test.support.checkout import ROOT
from test.support.processes import run_to_end

PINS = "sign_turntaking/perception/tracking/network_files.py"
WHEEL = "mediapipe-0.10.21-cp312-cp312-manylinux_2_28_x86_64.whl"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def write_wheel(folder, files):
    info = "mediapipe-0.10.21.dist-info"
    with ZipFile(folder / WHEEL, "w") as wheel:
        wheel.writestr(
            f"{info}/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\n")
        for name, data in files.items():
            wheel.writestr(f"mediapipe/modules/{name}", data)


@pytest.fixture
def fetch(tmp_path):
    """Runs the script in a checkout without networks. pip's only source is `tmp_path`."""
    for name in ("fetch_networks.py", PINS):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    environment = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}

    def run(*arguments):
        command = [sys.executable, tmp_path / "fetch_networks.py", "mediapipe", *arguments]
        return run_to_end(command, env=environment)

    return run


def test_a_local_wheel_serves_once_and_the_checkout_after_that(tmp_path, fetch):
    wanted = contents(network_files.FOLDER)
    write_wheel(tmp_path, wanted | {"other.tflite": b"not needed"})
    assert fetch().returncode == 0
    (tmp_path / WHEEL).unlink()

    build = tmp_path / "build"
    build.mkdir()
    (build / "hand_recrop.tflite").write_bytes(b"cut off")
    assert fetch(build).returncode == 0
    assert contents(build) == wanted
    assert b"Apache License" in wanted["LICENSE"]


def test_a_wheel_with_another_network_is_refused(tmp_path, fetch):
    write_wheel(tmp_path, contents(network_files.FOLDER) | {"hand_recrop.tflite": b"another"})
    result = fetch(tmp_path / "build")
    assert result.returncode == 1
    assert "hand_recrop.tflite is missing or has the wrong SHA-256" in result.stderr
    assert not (tmp_path / "build").exists()


def test_without_a_wheel_the_build_says_how_to_get_one(fetch):
    result = fetch()
    assert result.returncode == 1
    assert "pip download mediapipe==0.10.21" in result.stderr


def test_the_tracker_refuses_a_damaged_network(tmp_path, monkeypatch):
    (tmp_path / "pose_detection.tflite").write_bytes(b"cut off")
    monkeypatch.setattr(network_files, "FOLDER", tmp_path)
    with pytest.raises(InputError, match=r"pose_detection\.tflite: missing or damaged"):
        Network("pose_detection", outputs=2, threads=1, precision="f32")


def test_rosdep_is_asked_for_no_pip_package():
    assert not re.search(r"depend>[^<]*(-pip|mediapipe|opencv)", (ROOT / "package.xml").read_text())


CARDS = {
    file.parent.name: json.loads(file.read_bytes())
    for file in ROOT.glob("sign_turntaking/models/*/model.json")
}


@pytest.mark.parametrize("file", ["package.xml", "setup.py"])
def test_the_terms_of_every_bundled_model_are_declared(file):
    terms = " ".join(card["licence"] for card in CARDS.values())
    named = re.findall(r"Apache-2\.0|MIT|CC0|(?:C-UDA|CC BY[A-Z-]*) \d\.\d", terms)
    assert len(named) >= len(CARDS)
    text = (ROOT / file).read_text()
    assert [name for name in named if name.replace(" ", "-") not in text] == []


def test_the_commercial_install_removes_just_the_restricted_models():
    manual = (ROOT / "docs/models.md").read_text()
    removed = re.search(r"rm -r sign_turntaking/models/\{(.*)\}", manual)[1].split(",")
    assert set(removed) == {name for name, card in CARDS.items() if not card.get("commercial_use")}


def test_the_robots_recipe_has_the_system_packages_that_ci_builds_and_runs_with():
    in_ci = re.search(r"packages=\((.*)\)", (ROOT / ".ci/run").read_text())[1].split()
    for_tests = {"git", "iproute2", "chromium", "fonts-dejavu-core"}
    recipe = re.search(r"apt install(.*?)source", (ROOT / "docs/robot.md").read_text(), re.DOTALL)
    assert set(in_ci) - for_tests <= set(recipe[1].split())
