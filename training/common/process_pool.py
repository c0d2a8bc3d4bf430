"""The one way in which preparing data uses several cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

from tqdm import tqdm

Job = TypeVar("Job")


def run_in_processes(
    work: Callable[[Job], None], jobs: Sequence[Job], workers: int, title: str
) -> None:
    """Call `work` on each job, with a progress bar. One worker or one job needs no new process."""

    def wait_for(results: Iterator[None]) -> None:
        list(tqdm(results, title, len(jobs), disable=None if jobs else True))

    if min(workers, len(jobs)) <= 1:
        wait_for(map(work, jobs))
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"))
    try:
        wait_for(pool.map(work, jobs))
    finally:
        pool.shutdown(cancel_futures=True)
