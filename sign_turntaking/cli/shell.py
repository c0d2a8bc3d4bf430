"""How our programs start and end: bad input is one line and status 2, never a traceback."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from importlib import import_module

import typer

from sign_translation.common.errors import InputError
from sign_turntaking.core.stop_signals import on_stop

BAD_INPUT = 2
_RETRY_S = 0.1
_ROS_MODULES = ("rclpy", "sign_turntaking.action", "sign_turntaking.msg", "sign_turntaking.srv")


def new_app(purpose: str) -> typer.Typer:
    return typer.Typer(
        help=purpose,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def _interrupt() -> None:
    on_stop(lambda: None)  # a closing terminal signals twice, and files are still to be closed
    raise KeyboardInterrupt


def _interrupt_again(dropped: "sys.UnraisableHookArgs") -> None:
    """Python drops an interrupt that lands in a finaliser, and the program would run on."""
    if isinstance(dropped.exc_value, KeyboardInterrupt):
        on_stop(_interrupt)
        threading.Timer(_RETRY_S, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(dropped)


def _is_from_ros(module: str) -> bool:
    return module in _ROS_MODULES or module.endswith(("_msgs", "_interfaces"))


def run_main(module: str) -> None:
    """For an installed executable. The slow import is covered too, since Ctrl-C may come then."""
    run_app(lambda: import_module(module).main())


def run_app(program: Callable[[], object]) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's pool would spin beside the tracker
    atexit.register(gc.freeze)  # or ending would go through all that the libraries have made
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a word must not crash a terminal that lacks it
        sys.stdout.reconfigure(errors="backslashreplace")
    on_stop(_interrupt)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # whoever insists is obeyed
    sys.unraisablehook = _interrupt_again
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
        if not _is_from_ros(str(error.name)):
            raise
        cause = (
            f"this command needs {error.name}, a ROS 2 package that is missing; install or build "
            "it, and source its workspace (docs/robot.md shows how, also without a robot)"
        )
    print(f"error: {' '.join(cause.splitlines())}", file=sys.stderr)
    sys.exit(BAD_INPUT)
