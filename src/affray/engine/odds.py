"""The odds of an encounter, by whichever method suits."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from affray import limits
from affray.encounters.adventure import Adventure
from affray.encounters.digest import digest_of
from affray.encounters.encounter import Encounter
from affray.engine.effort import Effort as Effort
from affray.engine.effort import Method as Method
from affray.engine.effort import require_within
from affray.engine.job import Job, Progress, run_with_progress
from affray.engine.results import Odds
from affray.engine.runner import OddsRunner
from affray.kit import Fight
from affray.kit.levels import STANDARD, Levels
from affray.kit.tactics import Tactics
from affray.referee.trial import try_out

OnProgress = Callable[[Progress], None] | None


def odds(
    encounter: Encounter,
    method: Method = "auto",
    *,
    fights: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    round_limit: int = limits.ROUNDS,
    memory: int = limits.EXACT_MEGABYTES,
    tactics: Mapping[str, Tactics | str] | None = None,
    on_progress: OnProgress = None,
) -> Odds:
    """How an encounter or an adventure goes by standard tactics, or by those given.

    "auto" is exact where that is quick, and simulates otherwise. `fights`, `seed` and
    `round_limit` are for simulating, and `memory`, in megabytes, is the budget for solving exactly.
    `tactics` gives "heroes" or "enemies" a level ("careless", "standard" or "best") or a function of your own.
    `on_progress` is called some 20 times a second, and can raise an exception to stop the work.
    """
    effort = Effort(method=method, fights=fights, seed=seed, round_limit=round_limit, memory=memory)
    return run_with_progress(
        partial(work_out, encounter.played_by(tactics), effort, threads_to_use(threads)), on_progress
    )


def work_out(
    encounter: Encounter, effort: Effort, threads: int, job: Job, standard: Odds | None = None
) -> Odds:
    """`standard` saves working out again the odds that learned tactics must beat."""
    _try_out_once(encounter)
    return work_out_untried(encounter, effort, threads, job, standard)


_tried_tactics: set[tuple[object, str]] = set()


def _try_out_once(encounter: Encounter) -> None:
    """A program's own tactics make a new Ruleset at each call. They are tried again only if their code, or a
    variable that it reads, has changed."""
    ruleset = encounter.ruleset
    if not (ruleset.own_modules and hasattr(ruleset.tactics, "parts")):
        try_out(encounter)
        return
    from affray.engine.compiler.program import program_for  # imports Numba, which takes a moment

    if (key := (program_for(ruleset), digest_of(encounter))) not in _tried_tactics:
        try_out(encounter)
        _tried_tactics.add(key)


def work_out_untried(
    encounter: Encounter, effort: Effort, threads: int, job: Job, standard: Odds | None = None
) -> Odds:
    if isinstance(encounter, Adventure):
        from affray.engine.adventures.odds import adventure_odds  # imports Numba, which takes a moment

        odds = adventure_odds(encounter, effort, threads, job, standard)
    else:
        odds = work_out_from(
            encounter.new_fight(OddsRunner()), effort, threads, job, encounter.levels, standard
        )
    return replace(odds, left_out=[sheet.name for sheet in encounter.secret])


def work_out_from(
    fight: Fight[Any],
    effort: Effort,
    threads: int,
    job: Job,
    levels: Levels = STANDARD,
    standard: Odds | None = None,
) -> Odds:
    """From wherever the fight stands."""
    from affray.engine.methods import by_any_method  # imports Numba, which takes a moment

    return replace(by_any_method(fight, levels, effort, threads, job, standard), levels=levels.as_json())


def threads_to_use(asked_for: int | None) -> int:
    require_within("threads", asked_for, limits.THREADS)
    return asked_for or cores()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
