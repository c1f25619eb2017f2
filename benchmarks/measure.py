import os
import platform
import statistics
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

ENCOUNTERS = Path(__file__).with_name("encounters")
BASELINES = Path(__file__).with_name("baselines")
AFFRAY = str(Path(sysconfig.get_path("scripts"), "affray"))

sys.path.append(str(BASELINES))  # they are scripts, which import each other by name


def describe_machine() -> str:
    return (
        f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"Numba {version('numba')}"
    )


def side_by_side(
    *jobs: Callable[[], object],
    repeats: int = 5,
    warm: bool = True,
    clock: Callable[[], float] = time.perf_counter,
) -> list[float]:
    """The median seconds of each job. They take turns, so that a busy moment falls on all of them."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for _ in range(warm + repeats):
        for job, times in zip(jobs, seconds, strict=True):
            began = clock()
            job()
            times.append(clock() - began)
    return [statistics.median(times[warm:]) for times in seconds]


def process(*command: object, **environment: object) -> Callable[[], object]:
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    return lambda: subprocess.run(list(map(str, command)), env=variables, capture_output=True, check=True)


def report(what: str, figure: str) -> None:
    print(f"  {what:<58} {figure}", flush=True)
