"""A second process for odds. Even on a thread, compiling would make the table slow to answer."""

import asyncio
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import CancelledError
from itertools import count
from typing import Any, Self

from affray.engine.job import Job
from affray.errors import AffrayError

Task = Callable[..., Iterator[Any]]
"""Takes a Job, then its arguments. It and they must be picklable."""


class Failure(str):
    """Given in place of a result."""

    __slots__ = ()


class Worker:
    """Each channel has one task at a time: asking again stops the old one, and drops its results."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._process: Any = None
        self._numbers = count()
        self._listeners: dict[Hashable, tuple[int, Callable[[Any], None], asyncio.AbstractEventLoop]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._process:
            self._requests.cancel_join_thread()
            self._process.kill()

    def ask(self, channel: Hashable, hear: Callable[[Any], None], task: Task, *arguments: object) -> None:
        """`hear` is called on this event loop with each thing that the task yields."""
        if not self._process or not self._process.is_alive():
            self.start()
        number = next(self._numbers)
        self._listeners[channel] = number, hear, asyncio.get_running_loop()
        self._requests.put((channel, number, task, arguments))

    def drop(self, channel: Hashable) -> None:
        if self._listeners.pop(channel, None):
            self._requests.put((channel, None, None, ()))

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._requests: Any = context.Queue()
        results: Any = context.Queue()
        self._process = context.Process(
            target=_work, args=(self._requests, results, self._niceness), daemon=True
        )
        self._process.start()
        threading.Thread(target=self._pass_on, args=[results], daemon=True).start()

    def _pass_on(self, results: Any) -> None:
        for channel, number, result in iter(results.get, None):
            if (listener := self._listeners.get(channel)) and not listener[2].is_closed():
                listener[2].call_soon_threadsafe(self._deliver, channel, number, result)

    def _deliver(self, channel: Hashable, number: int, result: object) -> None:
        if (listener := self._listeners.get(channel)) and listener[0] == number:
            listener[1](result)


def _work(requests: Any, results: Any, niceness: int) -> None:
    from affray.engine.estimate import warm_up

    def run(channel: Hashable, number: int, task: Task, arguments: tuple[object, ...], job: Job) -> None:
        try:
            for result in task(job, *arguments):
                results.put((channel, number, result))
                job.report("Working")
        except CancelledError:
            pass
        except AffrayError as error:
            results.put((channel, number, Failure(error)))
        except Exception:
            traceback.print_exc()
            results.put((channel, number, Failure("This could not be worked out: see the terminal for why.")))

    def leave_with_the_table() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=leave_with_the_table, daemon=True).start()
    threading.Thread(target=run, args=(None, 0, warm_up, (), Job()), daemon=True).start()
    jobs: dict[Hashable, Job] = {}
    for channel, number, task, arguments in iter(requests.get, None):
        if stale := jobs.pop(channel, None):
            stale.is_cancelled = True
        if task:
            jobs[channel] = Job()
            threading.Thread(
                target=run, args=(channel, number, task, arguments, jobs[channel]), daemon=True
            ).start()
