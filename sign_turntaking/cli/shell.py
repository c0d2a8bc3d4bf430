"""How our programs end: bad input is one line and status 2, never a traceback."""

import io
import logging
import os
import signal
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import typer

from sign_translation.errors import InputError

BAD_INPUT = 2
# Ctrl-C, a service manager, and a terminal that closes. Windows lacks the last.
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_ROS_MODULES = ("rclpy", "sign_turntaking.msg", "sign_turntaking.srv")


def new_app(purpose: str) -> typer.Typer:
    return typer.Typer(
        help=purpose,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


@contextmanager
def stop_request() -> Iterator[threading.Event]:
    """A stop signal only sets this event, so that it cannot land in the middle of a write."""
    asked = threading.Event()
    before = _on_stop(asked.set)
    try:
        yield asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _on_stop(action: Callable[[], None]) -> dict[signal.Signals, Any]:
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


def _interrupt() -> None:
    _on_stop(lambda: None)  # a closing terminal signals twice, and files are still to be closed
    raise KeyboardInterrupt


def run_main(module: str) -> None:
    """For an installed executable. The slow import is covered too, since Ctrl-C may come then."""
    run_app(lambda: import_module(module).main())


def run_app(program: Callable[[], object]) -> None:
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a word must not crash a terminal that lacks it
        sys.stdout.reconfigure(errors="backslashreplace")
    _on_stop(_interrupt)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # whoever insists is obeyed
    try:
        program()
        return
    except KeyboardInterrupt:
        return
    except InputError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except ModuleNotFoundError as error:
        if error.name not in _ROS_MODULES and not str(error.name).endswith(
            ("_msgs", "_interfaces")
        ):
            raise
        cause = (
            f"this command needs ROS 2 and the package's messages, but {error.name} is missing; "
            "source your ROS workspace, or run `make setup` in a checkout"
        )
        if error.name == "hri_msgs":
            cause = "the ROS4HRI bridge needs hri_msgs; install it, and source its workspace"
    print(f"error: {' '.join(cause.splitlines())}", file=sys.stderr)
    sys.exit(BAD_INPUT)
