import os
import subprocess
import sys

import pytest

from sign_turntaking.cli import app
from training.__main__ import app as training_app


def test_doctor_survives_broken_libraries_and_says_how_to_mend_them(tmp_path):
    (tmp_path / "numpy.py").write_text("__version__ = '2.3.0'")
    result = subprocess.run(
        [sys.executable, "-c", "from sign_turntaking.cli import main; main()", "doctor"],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    lines = result.stdout.splitlines()
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert lines[0].startswith("FAULT   NumPy      2.3.0")
    assert lines[0].endswith("pip install 'numpy>=1.24,<2'")


@pytest.mark.parametrize(
    ("program", "commands"), [("sign-turntaking", app), ("training", training_app)]
)
def test_each_commands_help_has_an_example(command, program, commands):
    for each in commands.registered_commands:
        name = each.callback.__name__.replace("_", "-")
        assert "Example: " in command(program, name, "--help")[1]
