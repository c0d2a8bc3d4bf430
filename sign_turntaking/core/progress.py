"""Showing how far a long task has come: a bar on a terminal, and now and then a line in a log."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from time import monotonic
from typing import TypeVar

from tqdm import tqdm

_FIRST_LINE_S, _LONGEST_PAUSE_S = 10.0, 600.0

Item = TypeVar("Item")


class ProgressLines:
    """The pause after a line is as long as the task has run, so a night's log stays short."""

    def __init__(self, total: int, done: int = 0) -> None:
        """`done` is what an earlier run has done."""
        self._total, self._done_before = total, done
        self._began = monotonic()
        self._due_s = _FIRST_LINE_S

    def update(self, done: int, describe: Callable[[], str]) -> None:
        elapsed_s = monotonic() - self._began
        if elapsed_s >= self._due_s and done > self._done_before:
            self._due_s = elapsed_s + min(elapsed_s, _LONGEST_PAUSE_S)
            left_s = elapsed_s * max(0, self._total - done) / (done - self._done_before)
            print(
                f"{describe()}, {tqdm.format_interval(left_s)} to go", file=sys.stderr, flush=True
            )


class Progress:
    """Of `total` steps. With 0, as for a camera, a terminal shows only their count."""

    def __init__(self, title: str, total: int) -> None:
        self.done, self._title, self._total = 0, title, total
        self._bar = tqdm(desc=title, total=total or None, leave=False, delay=0.5, disable=None)
        self._lines = ProgressLines(total)

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        self._bar.update(steps)
        if self._total and not sys.stderr.isatty():
            self._lines.update(self.done, lambda: f"{self._title}: {self.done} of {self._total}")

    def close(self) -> None:
        self._bar.close()


def with_progress(items: Iterable[Item], title: str, total: int) -> Iterator[Item]:
    with closing(Progress(title, total)) as progress:
        for item in items:
            yield item
            progress.advance()
