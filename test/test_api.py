"""The Python API, as docs/python.md describes it."""

import runpy
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch

import sign_turntaking
from sign_turntaking import InputError, Pictures, Pipeline, Settings, Translation, open_recording
from sign_turntaking.core.bundled import DEMO_BAG
from test.support.processes import run_to_end

ROOT = Path(__file__).parents[1]
MANUAL = (ROOT / "docs/python.md").read_text()


def test_the_example_prints_the_demos_words_and_stands_in_the_manual(monkeypatch, capsys):
    example = ROOT / "examples/watch_recording.py"
    monkeypatch.setattr("sys.argv", [str(example), str(DEMO_BAG)])
    runpy.run_path(str(example))
    assert "understood 'help'" in capsys.readouterr().out
    assert example.read_text().split('"""')[-1].strip() in MANUAL


def test_every_exported_name_exists_and_is_documented():
    for name in sign_turntaking.__all__:
        assert getattr(sign_turntaking, name)
        assert f"`{name}" in MANUAL, name


def test_importing_the_package_loads_no_large_library():
    code = "import sys, sign_turntaking; sys.exit(bool({'numpy', 'torch'} & set(sys.modules)))"
    assert run_to_end([sys.executable, "-c", code]).returncode == 0


def test_a_caller_pushes_its_own_pictures_and_keeps_its_threads(sign_data):
    torch.set_num_threads(2)
    cv2.setNumThreads(2)
    try:
        pipeline = Pipeline(Settings())
        pipeline.push(Pictures(-1.0, (np.zeros((480, 640, 3), np.uint8),)))
        assert (torch.get_num_threads(), cv2.getNumThreads()) == (2, 2)
    finally:
        torch.set_num_threads(1)
        cv2.setNumThreads(1)
    pictures = open_recording([sign_data / "intel/signs/help.mkv"])
    events = [event for each in pictures for event in pipeline.push(each)] + pipeline.finish()
    assert [e.reading.text for e in events if isinstance(e, Translation) and e.final] == ["help"]


def test_a_grey_picture_and_a_bare_name_are_refused_with_the_remedy():
    with pytest.raises(InputError, match="give RGB as uint8"):
        Pipeline().push(Pictures(0.0, (np.zeros((480, 640), np.uint8),)))
    with pytest.raises(InputError, match="as a list"):
        open_recording("talk.mp4")
