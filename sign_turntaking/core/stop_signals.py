"""The signals that ask a program to stop, handled so that its files are closed first."""

import os
import signal
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# Ctrl-C, a service manager, and a terminal that closes. Windows lacks the last.
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def stop_request() -> Iterator[threading.Event]:
    """A stop signal only sets this event, so that it cannot land in the middle of a write."""
    asked = threading.Event()
    before = on_stop(asked.set)
    try:
        yield asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def on_stop(action: Callable[[], None]) -> dict[signal.Signals, Any]:
    """Returns the earlier handlers."""

    def handle(number: int, frame: object) -> None:
        if signal.Signals(number).name == "SIGHUP":
            _leave_terminal()
        action()

    return {
        number: signal.signal(number, handle)
        for number in STOP_SIGNALS
        if not (number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN)  # nohup
    }


def _leave_terminal() -> None:
    """Printing to a terminal that has closed would raise an error in the midst of the clean-up."""
    with Path(os.devnull).open("w") as nowhere:
        for descriptor in (1, 2):
            if stat.S_ISCHR(os.fstat(descriptor).st_mode):
                os.dup2(nowhere.fileno(), descriptor)
