"""Cheap odds for searches that try hundreds of encounters. Setting one up costs as much as 1,000 fights."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from affray.encounters.encounter import Encounter
from affray.engine.effort import Effort, Method
from affray.engine.job import Item, Job, Result, each_on_threads
from affray.engine.odds import work_out
from affray.engine.results import Odds
from affray.engine.runner import OddsRunner
from affray.kit import Side
from affray.kit.levels import Level
from affray.referee.trial import try_out

ROUNDS = 300
"""A search wants no longer fight, so it may as well count one as a stalemate."""
WORK_FOR_A_FIGHT = 10_000


class Precision(NamedTuple):
    fights: int
    """Long fights are played fewer times."""
    learning: float
    """The share of the usual work, if a side is at its best."""
    method: Method = "simulate"
    """This too. With `auto`, best play is solved where that is quick, and learned elsewhere."""


def sampled_odds(encounter: Encounter, precision: Precision, seed: int, job: Job) -> Odds:
    from affray.engine.careless import with_careless_sides  # these import Numba, which takes a moment
    from affray.engine.simulator import Simulation

    if encounter.levels.anyone_is_best:
        effort = Effort(seed=seed, round_limit=ROUNDS, **precision._asdict())
        return work_out(encounter, effort, 1, Job(job))
    try_out(encounter)
    fight = with_careless_sides(encounter.new_fight(OddsRunner()), encounter.levels)
    simulation = Simulation(fight, Job(job), seed, 1, ROUNDS)
    simulation.play(None, precision.fights * WORK_FOR_A_FIGHT // simulation.slowness, precision.fights)
    return simulation.odds()


def in_parallel(
    stage: str, work: Callable[[Item], Result], items: Sequence[Item], threads: int, job: Job
) -> list[Result]:
    results: dict[int, Result] = {}
    job.report(stage, 0, len(items))
    for place, result in each_on_threads(lambda at: work(items[at]), range(len(items)), threads):
        results[place] = result
        job.report(stage, len(results), len(items))
    return [results[place] for place in range(len(items))]


def without_best_play(encounter: Encounter) -> Encounter:
    """With standard tactics in its place, which cost a hundredth as much to try."""
    at_best = [side.key for side in Side if encounter.levels.of(side) is Level.BEST]
    return encounter.played_by(dict.fromkeys(at_best, Level.STANDARD.key))


def find_sign_change(
    error_at: Callable[[int], float], places: range, start: int, near_enough: float = -1
) -> dict[int, float]:
    """An exponential search, then a binary one, for where the error turns negative. Gives each that it met."""
    low, high, step = places.start - 1, places.stop, 1
    place, errors = min(max(start, low + 1), high - 1), dict[int, float]()
    while high - low > 1:
        errors[place] = error = error_at(place)
        if abs(error) <= near_enough:
            break
        low, high = (place, high) if error >= 0 else (low, place)
        if low in errors and high in errors:
            place = (low + high) // 2
        else:
            place, step = min(high - 1, low + step) if error >= 0 else max(low + 1, high - step), 2 * step
    return errors
