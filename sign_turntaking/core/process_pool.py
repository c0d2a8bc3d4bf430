"""The one way in which evaluating, teaching and preparing data use several cores."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ProcessPoolExecutor, wait
from contextlib import closing
from functools import partial
from multiprocessing import get_context, parent_process
from typing import Any, TypeVar

from sign_turntaking.core.progress import Progress

Job = TypeVar("Job")
Result = TypeVar("Result")
Advance = Callable[[int], None]  # a job tells it how many more steps it has done

_MAX_WORKERS = 8  # each holds its own networks in memory
_START_S = 5.0  # of a process, with its imports
_SHOW_EVERY_S = 0.25

# In a worker, what it shares with the other processes.
_steps_done: Any = None
_is_given_up: Any = None


def use_one_thread() -> None:
    """The steps are too small to share, and idle pools would spin beside the tracker's threads.

    This is for a program to set, and not for the pipeline.
    """
    import cv2

    cv2.setNumThreads(1)
    give_torch_one_thread()


def give_torch_one_thread() -> None:
    """Without importing it, since most models do without."""
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_WORKERS)


def workers_for(jobs_s: Sequence[float]) -> int:
    """For jobs of about those lengths. One, unless more would save what they take to start."""
    return usable_cores() if sum(jobs_s) - max(jobs_s, default=0) > _START_S else 1


def map_long_jobs(
    work: Callable[[Job, Advance], Result],
    jobs: Sequence[Job],
    workers: int,
    title: str,
    steps: int,
) -> Generator[Result]:
    """The jobs' results in order, with progress. One worker or one job needs no new process.

    After an error or an interruption, the other jobs end at their next step.
    """
    with closing(Progress(title, steps)) as progress:
        if min(workers, len(jobs)) <= 1:
            yield from (work(job, progress.advance) for job in jobs)
            return
        context = get_context("spawn")
        done, is_given_up = context.Value("q", 0), context.RawValue("b", 0)
        pool = ProcessPoolExecutor(workers, context, _start_worker, (done, is_given_up))
        try:
            futures = [pool.submit(work, job, _advance) for job in jobs]
            while futures:
                if wait(futures[:1], _SHOW_EVERY_S).done:
                    yield futures.pop(0).result()
                progress.advance(done.get_obj().value - progress.done)
        finally:
            is_given_up.value = 1
            pool.shutdown(cancel_futures=True)


def map_in_processes(
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int, title: str
) -> Generator[Result]:
    """For short jobs, of which each is one step."""
    return map_long_jobs(partial(_in_one_step, work), jobs, workers, title, len(jobs))


def run_in_processes(
    work: Callable[[Job], None], jobs: Sequence[Job], workers: int, title: str
) -> None:
    list(map_in_processes(work, jobs, workers, title))


def _in_one_step(work: Callable[[Job], Result], job: Job, advance: Advance) -> Result:
    result = work(job)
    advance(1)
    return result


def _advance(steps: int) -> None:
    if _is_given_up.value:
        raise CancelledError
    with _steps_done.get_lock():
        _steps_done.value += steps


def _start_worker(steps_done: Any, is_given_up: Any) -> None:
    """A worker ends at Ctrl-C without a traceback, and does not outlive a parent that is killed."""
    global _steps_done, _is_given_up
    _steps_done, _is_given_up = steps_done, is_given_up
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
