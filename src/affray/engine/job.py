"""Long work that can be watched and stopped.

Ctrl-C cannot reach compiled code or the compiler. So the work runs on a thread of its own, in short
calls, while the caller's thread waits, reports progress, and is free to be interrupted.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, wait
from queue import SimpleQueue
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

SECONDS_BETWEEN_REPORTS = 0.05
COMPILING = "Compiling the rules (once only)"


class Progress(NamedTuple):
    stage: str
    done: int = 0
    total: int | None = None


class Job:
    """One that is part of a `whole` stops with it, and leaves it to report progress."""

    def __init__(self, whole: "Job | None" = None) -> None:
        self.whole = whole
        self.progress = Progress("Starting")
        self.is_cancelled = False

    @property
    def is_stopped(self) -> bool:
        return self.is_cancelled or bool(self.whole and self.whole.is_stopped)

    def report(self, stage: str, done: int = 0, total: int | None = None) -> None:
        if self.is_stopped:
            raise CancelledError
        self.progress = Progress(stage, done, total)

    def report_compiling(self) -> None:
        (self.whole or self).progress = Progress(COMPILING)


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """On a daemon thread, which an executor's is not: leaving the program must not wait for it."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def each_on_threads(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result, as they are finished."""
    waiting, finished = iter(items), SimpleQueue[tuple[Item, Result] | BaseException]()

    def run() -> None:
        try:
            for item in waiting:
                finished.put((item, work(item)))
        except BaseException as error:
            finished.put(error)

    for _ in items[:threads]:
        in_background(run)
    for _ in items:
        if isinstance(result := finished.get(), BaseException):
            raise result
        yield result


def run_with_progress(
    work: Callable[[Job], Result], on_progress: Callable[[Progress], None] | None = None
) -> Result:
    """An exception from `on_progress`, like Ctrl-C, stops the work."""
    job = Job()
    future = in_background(lambda: work(job))
    try:
        while not wait([future], SECONDS_BETWEEN_REPORTS).done:
            if on_progress:
                on_progress(job.progress)
        return future.result()
    finally:
        job.is_cancelled = True
