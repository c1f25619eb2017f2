import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from affray.cli.output import bar, console

if TYPE_CHECKING:
    from affray.engine.job import Progress

SECONDS_BEFORE_PROGRESS = 0.7


@contextmanager
def progress_shown(when_stopped: str = "Stopped.") -> Iterator[Callable[["Progress"], None]]:
    """On standard error, once the work has taken a moment: a bar on a terminal, else a line a stage."""
    began, stages, live = time.monotonic(), set(), None

    def show(progress: "Progress") -> None:
        nonlocal live
        if time.monotonic() - began < SECONDS_BEFORE_PROGRESS:
            return
        if not sys.stderr.isatty():
            if progress.stage not in stages:
                stages.add(progress.stage)
                print(f"{progress.stage}…", file=sys.stderr, flush=True)
            return
        live = live or stack.enter_context(console(stderr=True).status(""))
        share = f" {bar(progress.done / progress.total)}" if progress.total else ""
        live.update(f"{progress.stage}{share}" + (f" {progress.done:,}" if progress.done else ""))

    try:
        with ExitStack() as stack:
            yield show
    except KeyboardInterrupt:
        print(when_stopped, file=sys.stderr, flush=True)
        os._exit(130)  # an orderly exit would pull the compiler's libraries from under its thread
