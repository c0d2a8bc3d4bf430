import os
import sys

import pytest

from sign_turntaking.cli import app
from test.support.processes import run_to_end
from training.__main__ import app as training_app


def test_doctor_survives_broken_libraries_and_says_how_to_mend_them(tmp_path):
    (tmp_path / "numpy.py").write_text("__version__ = '2.3.0'")
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open')")
    result = run_to_end(
        [sys.executable, "-c", "from sign_turntaking.cli import main; main()", "doctor"],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    lines = result.stdout.splitlines()
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert lines[0] == "ok      NumPy      2.3.0"
    assert lines[1].startswith("FAULT   OpenCV     libGL.so.1: cannot open")
    assert "apt install libgl1" in lines[1]


@pytest.mark.parametrize("module", ["rclpy", "sign_turntaking.msg", "hri_msgs", "rcl_interfaces"])
def test_a_missing_part_of_ros_is_named_in_one_line(module):
    program = (
        "from sign_turntaking.cli.shell import run_app\n"
        f"def main(): raise ModuleNotFoundError(name={module!r})\n"
        "run_app(main)"
    )
    result = run_to_end([sys.executable, "-c", program])
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2
    assert line.startswith(f"error: this command needs {module}, a ROS 2 package")


@pytest.mark.parametrize(
    ("program", "commands"), [("sign-turntaking", app), ("training", training_app)]
)
def test_each_commands_help_has_an_example(command, program, commands):
    for each in commands.registered_commands:
        name = each.callback.__name__.replace("_", "-")
        assert "Example: " in command(program, name, "--help")[1]
