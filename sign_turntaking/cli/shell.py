"""How our programs end: bad input is one line and status 2, never a traceback."""

import io
import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

import typer

from sign_translation.errors import InputError

BAD_INPUT = 2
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
    """Ctrl-C only sets this event, so that it cannot land in the middle of writing a file."""
    asked = threading.Event()
    before = {n: signal.signal(n, lambda *_: asked.set()) for n in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run_main(module: str) -> None:
    """For an installed executable. The slow import is covered too, since Ctrl-C may come then."""
    run_app(lambda: import_module(module).main())


def run_app(program: Callable[[], object]) -> None:
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a word must not crash a terminal that lacks it
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # close files as on Ctrl-C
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
