"""The odds of an encounter, by whichever method suits."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, get_args

from affray import limits
from affray.encounters.encounter import Encounter
from affray.errors import BadInput, TooLarge
from affray.kit import Fight
from affray.lab.job import Job, Progress, watch
from affray.lab.results import Odds
from affray.lab.runner import LabRunner
from affray.spelling import quoted, suggestion

Method = Literal["auto", "exact", "simulate"]


def odds(
    encounter: Encounter | Fight[Any],
    method: Method = "auto",
    *,
    fights: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    round_limit: int = limits.ROUNDS,
    memory: int = limits.EXACT_MEGABYTES,
    on_progress: Callable[[Progress], None] | None = None,
) -> Odds:
    """How an encounter, or the rest of a fight, goes if everyone follows standard tactics.

    "auto" is exact where that is quick, and simulates otherwise. `fights`, `seed`, `threads` and
    `round_limit` are for simulating, and `memory`, in megabytes, is the budget for solving exactly.
    `on_progress` is called some 20 times a second, and can raise an exception to stop the work.
    """
    if method not in get_args(Method):
        raise BadInput(f"unknown method {quoted(method)}: {suggestion(str(method), get_args(Method))}")
    _require_within("fights", fights, limits.FIGHTS)
    _require_within("threads", threads, limits.THREADS)
    _require_within("the round limit", round_limit, limits.HIGHEST_ROUND_LIMIT)
    _require_within("memory", memory, limits.STAT)
    fight = encounter.new_fight(LabRunner()) if isinstance(encounter, Encounter) else encounter

    def work(job: Job) -> Odds:
        from affray.lab.simulator import Simulation  # imports Numba, which takes a moment
        from affray.lab.solver import solve_exactly

        if method != "simulate":
            try:
                return solve_exactly(fight, job, memory, only_if_quick=method == "auto")
            except TooLarge as error:
                if method == "exact":
                    raise TooLarge(f"{error}: use the other method (--method simulate)") from None
        simulation = Simulation(fight, job, seed, threads or cores(), round_limit)
        if fights is None:
            simulation.play_the_usual()
        else:
            simulation.play_up_to(fights, fights)
        return simulation.odds()

    secret = encounter.secret if isinstance(encounter, Encounter) else ()
    return replace(watch(work, on_progress), left_out=[sheet.name for sheet in secret])


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _require_within(name: str, number: int | None, most: int) -> None:
    if number is not None and not (isinstance(number, int) and 1 <= number <= most):
        raise BadInput(f"{name} should be a whole number from 1 to {most:,}, not {quoted(number)}")
