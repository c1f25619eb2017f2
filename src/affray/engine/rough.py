"""A first figure from a moment of plain Python, for someone who would otherwise wait for the compiler."""

import time
from typing import Any

from affray import limits
from affray.engine.careless import with_careless_sides
from affray.engine.job import Job
from affray.engine.results import Odds
from affray.engine.simulator import Worker, odds_of
from affray.errors import AffrayError
from affray.kit import Fight
from affray.kit.levels import STANDARD, Levels
from affray.plugins.tracing import traced

SECONDS, MOST_FIGHTS, STEPS_AT_ONCE = 0.35, 1_000, 50


def rough_odds(
    fight: Fight[Any], levels: Levels = STANDARD, seed: int = 0, round_limit: int = limits.ROUNDS
) -> Odds | None:
    """Of the simulator's own first fights, in which a side at its best plays by standard tactics.

    It is timed, and so differs from run to run. None if no fight ended in time, or if the rules made a
    mistake, which the work that follows will report.
    """
    worker = Worker(with_careless_sides(fight, levels), Job(), seed, round_limit)
    worker.run_plainly()
    worker.end, deadline = MOST_FIGHTS, time.thread_time() + SECONDS
    try:
        with traced(fight.ruleset):
            while worker.next < worker.end and time.thread_time() < deadline:
                worker.play(STEPS_AT_ONCE)
    except AffrayError:
        return None
    return odds_of([worker], fight, seed) if worker.next else None
