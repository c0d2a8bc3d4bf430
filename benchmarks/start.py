"""Short commands, each in a process of its own: the CPU seconds of all its threads and workers.

Each runs once beforehand, which fills the caches, and then gives the median of three.
"""

import os
import resource
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from test.support import footage
from test.support.processes import run_to_end

_COMMAND = "from sign_turntaking.cli import main; main()"
_REPEATS = 3


def run() -> dict[str, float]:
    """On a video of 1.9 s."""
    return {"cpu_s": _cpu_s(_COMMAND, "run", _videos() / "help.mkv", "--out", "out")}


def words() -> dict[str, float]:
    return {
        "help_cpu_s": _cpu_s(_COMMAND, "--help"),
        "search_cpu_s": _cpu_s(_COMMAND, "words", "nurse"),
        "menu_cpu_s": _cpu_s(_COMMAND, "words", "--menu", "doctor,help,today"),
    }


def teach() -> dict[str, float]:
    return {
        "one_video_cpu_s": _cpu_s(_COMMAND, "teach", "kiosk", _videos() / "help.mkv"),
        "twelve_videos_cpu_s": _cpu_s(_COMMAND, "teach", _videos()),
    }


def python() -> dict[str, float]:
    return {"first_pipeline_cpu_s": _cpu_s("import sign_turntaking; sign_turntaking.Pipeline()")}


def _videos() -> Path:
    return footage.data().absolute() / "intel/signs"


def _cpu_s(program: str, *arguments: str | Path) -> float:
    times_s = []
    for _ in range(1 + _REPEATS):
        with TemporaryDirectory() as folder:  # for the results and the taught signs
            own = [str(Path(folder, each) if each == "out" else each) for each in arguments]
            before_s = _children_s()
            result = run_to_end(
                [sys.executable, "-c", program, *own], env=os.environ | {"XDG_DATA_HOME": folder}
            )
            result.check_returncode()
            times_s.append(_children_s() - before_s)
    return median(times_s[1:])


def _children_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
