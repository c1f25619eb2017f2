"""The odds of an encounter, by whichever method suits."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, get_args

from affray import limits
from affray.encounters.encounter import Encounter
from affray.engine.job import Job, Progress, run_with_progress
from affray.engine.results import Odds
from affray.engine.runner import LabRunner
from affray.errors import BadInput, TooLarge
from affray.kit.tactics import Tactics
from affray.referee.trial import try_out
from affray.spelling import quoted, suggestion

Method = Literal["auto", "exact", "simulate"]
OnProgress = Callable[[Progress], None] | None


@dataclass(frozen=True, kw_only=True)
class Effort:
    """How odds are to be worked out. With an encounter, it settles every figure."""

    method: Method = "auto"
    fights: int | None = None
    seed: int = 0
    round_limit: int = limits.ROUNDS
    memory: int = limits.EXACT_MEGABYTES

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise BadInput(
                f"unknown method {quoted(self.method)}: {suggestion(str(self.method), get_args(Method))}"
            )
        _require_within("fights", self.fights, limits.FIGHTS)
        _require_within("the round limit", self.round_limit, limits.HIGHEST_ROUND_LIMIT)
        _require_within("memory", self.memory, limits.STAT)


def odds(
    encounter: Encounter,
    method: Method = "auto",
    *,
    fights: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    round_limit: int = limits.ROUNDS,
    memory: int = limits.EXACT_MEGABYTES,
    tactics: Mapping[str, Tactics] | None = None,
    on_progress: OnProgress = None,
) -> Odds:
    """How an encounter goes if everyone follows its tactics.

    "auto" is exact where that is quick, and simulates otherwise. `fights`, `seed` and
    `round_limit` are for simulating, and `memory`, in megabytes, is the budget for solving exactly.
    `tactics` gives "heroes" or "enemies" a function of your own, in place of the standard one.
    `on_progress` is called some 20 times a second, and can raise an exception to stop the work.
    """
    effort = Effort(method=method, fights=fights, seed=seed, round_limit=round_limit, memory=memory)
    return run_with_progress(
        partial(work_out, encounter.played_by(tactics), effort, threads_to_use(threads)), on_progress
    )


def work_out(encounter: Encounter, effort: Effort, threads: int, job: Job) -> Odds:
    try_out(encounter)
    return work_out_untried(encounter, effort, threads, job)


def work_out_untried(encounter: Encounter, effort: Effort, threads: int, job: Job) -> Odds:
    from affray.engine.simulator import USUAL_FIGHTS, Simulation  # imports Numba, which takes a moment
    from affray.engine.solver import solve_exactly

    fight, left_out = encounter.new_fight(LabRunner()), [sheet.name for sheet in encounter.secret]
    if effort.method != "simulate":
        in_place_of = None if effort.method == "exact" else effort.fights or USUAL_FIGHTS
        try:
            return replace(solve_exactly(fight, job, effort.memory, in_place_of, threads), left_out=left_out)
        except TooLarge as error:
            if effort.method == "exact":
                raise TooLarge(f"{error}: use the other method (--method simulate)") from None
    simulation = Simulation(fight, job, effort.seed, threads, effort.round_limit)
    simulation.play(effort.fights)
    return replace(simulation.odds(), left_out=left_out)


def threads_to_use(asked_for: int | None) -> int:
    _require_within("threads", asked_for, limits.THREADS)
    return asked_for or cores()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _require_within(name: str, number: int | None, most: int) -> None:
    if number is not None and not (isinstance(number, int) and 1 <= number <= most):
        raise BadInput(f"{name} should be a whole number from 1 to {most:,}, not {quoted(number)}")
