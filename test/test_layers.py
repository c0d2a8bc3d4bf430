"""Imports run one way, and only the nodes know ROS."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("sign_translation", "sign_turntaking|training|rclpy"),
        ("sign_turntaking", "training|benchmarks|rclpy"),
    ],
)
def test_no_import_runs_the_wrong_way(package, forbidden):
    files = [path for path in (ROOT / package).rglob("*.py") if path.parent.name != "nodes"]
    pattern = re.compile(rf"^\s*(from|import) ({forbidden})\b", re.MULTILINE)
    assert len(files) > 5
    assert [path.name for path in files if pattern.search(path.read_text())] == []


def test_rosdep_is_asked_for_no_pip_package():
    assert not re.search(r"depend>[^<]*(-pip|mediapipe|opencv)", (ROOT / "package.xml").read_text())
