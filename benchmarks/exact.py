"""Exact odds beside the Storm model checker, which the `bench` extra installs."""

import math
import os
import statistics
import subprocess
import sys
import tomllib
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import AFFRAY, BASELINES, ENCOUNTERS, report, side_by_side

import affray


def peak_megabytes(*command: object) -> float:
    running = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(running.pid, 0)
    assert status == 0, command
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def against_storm(
    path: Path, solve: Callable[[dict], dict], repeats: int, tactics: dict[str, str] | None = None
) -> tuple[affray.Odds, dict]:
    ours, theirs = partial(affray.odds, affray.load(path), "exact", tactics=tactics), []
    # Storm leaves the processor's caches cold and gives much memory back, so the next run is slower.
    _, after_storm, again = side_by_side(
        lambda: theirs.append(solve(tomllib.loads(path.read_text()))), ours, ours, repeats=repeats
    )
    # By its own clock, which leaves out writing the model.
    seconds = statistics.median(answer["seconds"] for answer in theirs[1:])
    found = ours()
    assert math.isclose(found.outcomes["victory"], theirs[0]["victory"], abs_tol=1e-5)
    for how, taken in [("straight after Storm", after_storm), ("again", again)]:
        report(f"{path.stem}, {how}", f"{seconds / taken:.1f}× Storm ({taken:.4f} s against {seconds:.3f} s)")
    return found, theirs[0]


def exact_against_storm() -> None:
    import storm_duel

    for hp, repeats in [(100, 21), (300, 7), (1000, 3)]:
        ours, theirs = against_storm(ENCOUNTERS / f"seppia-duel-{hp}.toml", storm_duel.solve, repeats)
        assert math.isclose(ours.mean_rounds, theirs["mean_rounds"], rel_tol=1e-4)


def best_play_against_storm() -> None:
    import storm_best

    against_storm(ENCOUNTERS / "seppia-choice.toml", storm_best.solve, 3, {"heroes": "best"})


def exact_peak_memory() -> None:
    path = ENCOUNTERS / "seppia-duel-1000.toml"
    command = (AFFRAY, "odds", path, "--method", "exact", "--json")
    peak_megabytes(*command)  # so that the compiler's own peak is not counted
    ours, theirs = peak_megabytes(*command), peak_megabytes(sys.executable, BASELINES / "storm_duel.py", path)
    report(
        f"{path.stem}, whole process", f"{ours / theirs:.2f}× Storm ({ours:.0f} MB against {theirs:.0f} MB)"
    )


def exact_ubber_duel() -> None:
    duel = affray.load(ENCOUNTERS / "ubber-duel.toml")
    report("ubber-duel", f"{side_by_side(partial(affray.odds, duel, 'exact'), repeats=11)[0]:.3f} s")


def exact_in_plain_python() -> None:
    """Tactics that cannot be compiled keep all of a ruleset from it."""
    for name in ("seppia-duel-100", "ubber-duel"):
        duel = affray.load(ENCOUNTERS / f"{name}.toml")
        compiled = partial(affray.odds, duel, "exact")
        plain = partial(compiled, tactics={"heroes": uncompilable(duel.ruleset.tactics)})
        with warnings.catch_warnings(action="ignore"):
            assert math.isclose(plain().outcomes["victory"], compiled().outcomes["victory"])
            slow, quick = side_by_side(plain, compiled, repeats=3)
        report(f"{name}, {compiled().states:,} states", f"{slow:.2f} s, {slow / quick:.0f}× compiled")


def uncompilable(tactics: Callable) -> Callable:
    return lambda fight, actor: tactics(fight, actor) if actor.name.split() else None


# A child's peak starts from its parent's, so memory is measured while this process is still small.
BENCHMARKS = [
    exact_peak_memory,
    exact_against_storm,
    best_play_against_storm,
    exact_ubber_duel,
    exact_in_plain_python,
]
