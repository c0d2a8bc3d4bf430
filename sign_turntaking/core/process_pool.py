"""The one way in which teaching and preparing data use several cores."""

import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from typing import TypeVar

from sign_turntaking.core.progress import with_progress

Job = TypeVar("Job")
Result = TypeVar("Result")


def map_in_processes(
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int, title: str
) -> Generator[Result]:
    """The jobs' results in order, with progress. One worker or one job needs no new process."""
    if min(workers, len(jobs)) <= 1:
        yield from with_progress(map(work, jobs), title, len(jobs))
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _follow_parent)
    try:
        yield from with_progress(pool.map(work, jobs), title, len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)


def run_in_processes(
    work: Callable[[Job], None], jobs: Sequence[Job], workers: int, title: str
) -> None:
    list(map_in_processes(work, jobs, workers, title))


def _follow_parent() -> None:
    """A worker ends at Ctrl-C without a traceback, and does not outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
