"""A second process for odds. Even on a thread, compiling would make the table slow to answer."""

import asyncio
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, Self

from affray.engine.job import Job
from affray.errors import AffrayError

Task = Callable[..., Iterator[Any]]
"""Takes a Job, then its arguments. It and they must be picklable."""


class Failure(str):
    """Given in place of a result."""

    __slots__ = ()


@dataclass
class _Request:
    number: int
    task: Task
    arguments: tuple[object, ...]
    hear: Callable[[Any], None]
    deaths: int = 0


class Worker:
    """Each channel has one task at a time: asking again stops the old one, and drops its results.

    If the process dies it is started again, and each unfinished task gets one more try.
    """

    def __init__(self, niceness: int) -> None:
        self.on_death: Callable[[], None] = lambda: None
        self._niceness = niceness
        self._process: Any = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._numbers = count()
        self._unfinished: dict[Hashable, _Request] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop = None
        if self._process:
            self._requests.cancel_join_thread()
            self._process.kill()

    def ask(self, channel: Hashable, hear: Callable[[Any], None], task: Task, *arguments: object) -> None:
        """`hear` is called on this event loop with each thing that the task yields, or with a Failure."""
        self._loop = asyncio.get_running_loop()
        if self._process and not self._process.is_alive():
            self._recover(self._process)
        self._unfinished[channel] = _Request(next(self._numbers), task, arguments, hear)
        self._send(channel)

    def drop(self, channel: Hashable) -> None:
        if self._unfinished.pop(channel, None) and self._process:
            self._requests.put((channel, None, None, ()))

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._requests: Any = context.Queue()
        results, its_end = context.Pipe(duplex=False)
        self._process = context.Process(
            target=_work, args=(self._requests, its_end, self._niceness), daemon=True
        )
        self._process.start()
        its_end.close()  # so that the pipe ends when the process does
        threading.Thread(target=self._pass_on, args=[results, self._process], daemon=True).start()

    def _send(self, channel: Hashable) -> None:
        if not self._process:
            self.start()
        request = self._unfinished[channel]
        self._requests.put((channel, request.number, request.task, request.arguments))

    def _pass_on(self, results: Any, process: Any) -> None:
        with suppress(EOFError, OSError), results:
            while True:
                self._on_the_loop(self._deliver, *results.recv())
        self._on_the_loop(self._recover, process)

    def _on_the_loop(self, callback: Callable[..., None], *arguments: object) -> None:
        if loop := self._loop:
            with suppress(RuntimeError):  # it has closed
                loop.call_soon_threadsafe(callback, *arguments)

    def _deliver(self, channel: Hashable, number: int, result: object) -> None:
        if (request := self._unfinished.get(channel)) and request.number == number:
            if result is StopIteration:
                del self._unfinished[channel]
            else:
                request.hear(result)

    def _recover(self, dead: Any) -> None:
        if dead is not self._process:
            return
        self._process = None
        self._requests.cancel_join_thread()
        self.on_death()
        for channel, request in list(self._unfinished.items()):
            request.deaths += 1
            if request.deaths == 1:
                self._send(channel)
            else:
                del self._unfinished[channel]
                request.hear(
                    Failure("The process that works this out stopped twice. It may be out of memory.")
                )


def _work(requests: Any, results: Any, niceness: int) -> None:
    from affray.engine.estimate import warm_up

    one_at_a_time = threading.Lock()

    def send(*message: object) -> None:
        with one_at_a_time:
            results.send(message)

    def run(channel: Hashable, number: int, task: Task, arguments: tuple[object, ...], job: Job) -> None:
        try:
            for result in task(job, *arguments):
                send(channel, number, result)
                job.report("Working")
        except CancelledError:
            pass
        except AffrayError as error:
            send(channel, number, Failure(error))
        except Exception:
            traceback.print_exc()
            send(channel, number, Failure("This could not be worked out: see the terminal for why."))
        send(channel, number, StopIteration)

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
