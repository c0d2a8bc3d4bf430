"""What only skips tests for a contributor fails CI."""

import os
import sys

import pytest

from test.support import needs
from test.support.checkout import ROOT
from test.support.processes import run_to_end


def check(**variables):
    command = [sys.executable, "-m", needs.__name__]
    environment = os.environ | variables
    return run_to_end(command, cwd=ROOT, env=environment)


def test_the_check_fails_and_names_all_that_is_missing(tmp_path):
    result = check(SIGN_DATA="", PATH=str(tmp_path))
    assert result.returncode == 1
    assert "SIGN_DATA" in result.stderr
    assert "Chromium" in result.stderr


def test_the_check_passes_where_nothing_is_missing():
    for need in needs.missing():
        needs.skip_without(need)
    result = check()
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("folder", [".", "absent"])
def test_an_empty_or_absent_folder_is_no_data(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("SIGN_DATA", str(tmp_path / folder))
    with pytest.raises(pytest.skip.Exception, match="SIGN_DATA"):
        needs.skip_without("data")
