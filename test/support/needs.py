"""What many tests need and a machine may lack.

Those tests skip without it. `.ci/run` first runs this module, which then fails and names it.
"""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from shutil import which

import pytest

CHROMIUM = which("chromium") or which("chromium-browser")


def missing() -> dict[str, str]:
    """The needs that this machine does not meet, each with what to do about it."""
    data = os.environ.get("SIGN_DATA")
    needs = {
        "data": (
            data and any(Path(data).glob("*")),
            "SIGN_DATA does not name the folder of real recordings; see docs/models.md",
        ),
        "browser": (CHROMIUM, "Chromium is not installed, or is not on the path as `chromium`"),
        "ros": (find_spec("rclpy"), "rclpy is not installed; run `make setup`"),
        "holistic": (
            find_spec("mediapipe"),
            "MediaPipe is not installed; it needs the extra `baseline`, and Python 3.12 or older",
        ),
    }
    return {need: remedy for need, (is_met, remedy) in needs.items() if not is_met}


def skip_without(need: str) -> None:
    if remedy := missing().get(need):
        pytest.skip(remedy)


if __name__ == "__main__":
    sys.exit("\n".join(f"Tests would skip: {remedy}." for remedy in missing().values()) or 0)
