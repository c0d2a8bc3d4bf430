"""How the time and memory of `run` and `evaluate` grow with the length of a recording."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.sources import open_recording


def measure() -> dict[str, Any]:
    """On the demo's keypoints in a loop. The time includes starting, and writing every result."""
    results = {}
    for seconds in (30, 300):
        with tempfile.TemporaryDirectory() as scratch:
            bag = Path(scratch, "input")
            _compose(bag, seconds)
            for command in ("run", "evaluate"):
                results[f"{command}, {seconds} s"] = _time(command, bag, seconds)
    return results


def _compose(path: Path, seconds: int) -> None:
    frames = [item for item in open_recording([str(DEMO_BAG)]) if isinstance(item, Frame)]
    with closing(BagWriter(path, {})) as bag:
        for index, frame in enumerate(islice(cycle(frames), seconds * RATE_HZ)):
            bag.write(replace(frame, t=index / RATE_HZ))


def _time(command: str, bag: Path, seconds: int) -> dict[str, float]:
    program = Path(sys.executable).with_name("sign-turntaking")
    began = time.monotonic()
    process = subprocess.Popen(
        [program, command, bag, "--out", bag.with_name(command)], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"`{command}` failed")
    taken_s = time.monotonic() - began
    return {
        "seconds": taken_s,
        "times_real_time": seconds / taken_s,
        "cpu_s": usage.ru_utime + usage.ru_stime,
        "peak_mb": usage.ru_maxrss / 1024,
    }
