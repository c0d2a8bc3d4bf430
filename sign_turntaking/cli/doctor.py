"""`doctor`: what is wrong with this install, and how to mend it.

Each check imports what it needs, since a failed import is one of the things that it finds.
"""

import time
import timeit
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module

from sign_translation.common.errors import InputError
from sign_turntaking.core.bundled import terms
from sign_turntaking.parameters import Parameters

_REINSTALL = "install the package again, into a venv of its own"
_MEND_OPENCV = (
    "sudo apt install libgl1 libglib2.0-0, and keep one OpenCV package, built for this NumPy"
)
_NEXT_LINE = "\n" + 19 * " "
_NEEDS_NO_ROS = "run, demo, evaluate and teach work without"


class _AbsentError(Exception):
    """A part that not every user needs."""


def diagnose(settings: Parameters, namespace: str) -> bool:
    """Print a line for each finding, and say whether all is well."""
    checks: dict[str, tuple[Callable[[], Iterable[str]], str]] = {
        "NumPy": (lambda: [import_module("numpy").__version__], _REINSTALL),
        "OpenCV": (lambda: [import_module("cv2").__version__], _MEND_OPENCV),
        "BLAS": (_blas, "sudo apt install libopenblas0"),
        "Tracker": (partial(_tracker, settings), _REINSTALL),
        "Models": (partial(_models, settings), _REINSTALL),
        "Terms": (partial(terms, settings), "mend the models first"),
        "Taught": (partial(_taught, settings), "move that file away, and teach its word again"),
        "ROS": (_ros, "build the package with the Python of your ROS, and source the workspace"),
        "Camera": (partial(_camera, settings, namespace), "mend the faults above first"),
    }
    well = True
    for name, (check, remedy) in checks.items():
        try:
            verdict, text = "ok", _NEXT_LINE.join(check())
        except _AbsentError as error:
            verdict, text = "absent", str(error)
        except Exception as error:  # a broken install fails in any way
            cause = " ".join(str(error).split())
            verdict, well = "FAULT", False
            text = cause if isinstance(error, InputError) else f"{cause}. To mend it: {remedy}"
        print(f"{verdict:<8}{name:<11}{text}", flush=True)
    return well


def _blas() -> Iterator[str]:
    """A system's NumPy may have only the reference BLAS, which is slower than NumPy's own loops."""
    import numpy as np

    first, second = np.ones((2, 256, 256), np.float32)
    blas_s, loops_s = (
        min(timeit.repeat(product, timer=time.thread_time, repeat=5, number=1))
        for product in (lambda: first @ second.T, lambda: np.einsum("ik,jk", first, second))
    )
    if blas_s > loops_s:
        raise ValueError("NumPy multiplies matrices slowly, so reading takes ten times as long")
    yield "NumPy multiplies matrices quickly"


def _tracker(settings: Parameters) -> Iterator[str]:
    import numpy as np

    from sign_turntaking.perception.tracking.network_files import REQUIREMENT
    from sign_turntaking.perception.tracking.tracker import Tracker

    Tracker(settings).process(0.0, np.zeros((64, 64, 3), np.uint8))
    yield f"the networks of {REQUIREMENT} run"


def _models(settings: Parameters) -> Iterator[str]:
    from sign_turntaking.pipeline import Pipeline

    Pipeline(settings)
    yield f"{settings.turn_model} and {settings.translation_model} load on {settings.device}"


def _taught(settings: Parameters) -> Iterator[str]:
    from sign_translation.signs.taught_signs import TaughtSigns

    store = TaughtSigns.named(settings.taught_signs)
    if store is None:
        raise _AbsentError("taught_signs names no folder")
    signs, faults = store.read()
    if faults := faults + store.waiting.read()[1]:
        raise ValueError("; ".join(faults))
    yield f"{len(signs)} signs in {settings.taught_signs}"


def _ros() -> Iterator[str]:
    try:
        rclpy = import_module("rclpy")
    except ModuleNotFoundError as error:
        if error.name != "rclpy":
            raise
        raise _AbsentError(
            f"for the nodes, source your ROS 2 and your workspace; {_NEEDS_NO_ROS}"
        ) from None
    import_module("sign_turntaking.msg").Signers.__class__.__import_type_support__()
    yield f"{rclpy.get_rmw_implementation_identifier()}, with the package's messages"


def _camera(settings: Parameters, namespace: str) -> Iterator[str]:
    list(_ros())
    from sign_turntaking.nodes.camera.images import check_cameras

    yield from check_cameras(settings, namespace)
