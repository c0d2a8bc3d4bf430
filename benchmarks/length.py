"""How `run`'s time and memory grow with the length of a recording."""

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
    """On the demo's keypoints in a loop. The time includes starting and the skeleton video."""
    with tempfile.TemporaryDirectory() as scratch:
        return {f"{seconds}_s": _run(Path(scratch, str(seconds)), seconds) for seconds in (30, 300)}


def _run(folder: Path, seconds: int) -> dict[str, float]:
    frames = [item for item in open_recording([str(DEMO_BAG)]) if isinstance(item, Frame)]
    with closing(BagWriter(folder / "input", {})) as bag:
        for index, frame in enumerate(islice(cycle(frames), seconds * RATE_HZ)):
            bag.write(replace(frame, t=index / RATE_HZ))
    program = Path(sys.executable).with_name("sign-turntaking")
    began = time.monotonic()
    process = subprocess.Popen(
        [program, "run", folder / "input", "--out", folder], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError("the run failed")
    taken_s = time.monotonic() - began
    return {
        "seconds": taken_s,
        "times_real_time": seconds / taken_s,
        "cpu_s": usage.ru_utime + usage.ru_stime,
        "peak_mb": usage.ru_maxrss / 1024,
    }
