"""Other programs, for which no test waits for ever."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PATIENCE_S = 120.0  # only a failing test waits so long


class Process(subprocess.Popen[Any]):
    """One that does not end in time is killed, and `TimeoutExpired` fails the test.

    Leaving a `with` block waits in the same way. After a failure it kills at once.
    """

    def wait(self, timeout: float | None = None) -> int:
        try:
            return super().wait(timeout or PATIENCE_S)
        except subprocess.TimeoutExpired:
            self.kill()
            super().wait()
            raise

    def __exit__(self, failure: Any, *details: Any) -> None:
        if failure:
            self.kill()
        super().__exit__(failure, *details)


def run_to_end(command: Sequence[str | Path], **options: Any) -> subprocess.CompletedProcess[str]:
    """What it prints is captured as text."""
    options = {"check": False, "timeout": PATIENCE_S} | options
    return subprocess.run(command, capture_output=True, text=True, **options)


def output_of(command: Sequence[str | Path], **options: Any) -> str:
    """Of a program that must succeed."""
    result = run_to_end(command, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout
