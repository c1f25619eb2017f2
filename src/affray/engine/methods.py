"""Solving, simulating or learning: whichever the effort and the levels of play call for."""

from dataclasses import replace
from typing import Any

from affray.engine.careless import with_careless_sides
from affray.engine.compiler.program import CannotCompile
from affray.engine.effort import Effort
from affray.engine.exact.solver import Allowance, solve_exactly
from affray.engine.job import Job
from affray.engine.learning.agent import Manner
from affray.engine.learning.policy import Policy
from affray.engine.learning.training import FEW_FIGHTS, payoff_of, train
from affray.engine.results import Odds
from affray.engine.simulator import USUAL_FIGHTS, USUAL_WORK, Simulation
from affray.errors import TooLarge
from affray.kit import Fight
from affray.kit.levels import STANDARD, Level, Levels

ALWAYS_WORTH_IT = 75_000_000
GLANCE_FOR_A_FIGHT = 45
IN_PLACE_OF_LEARNING = Allowance(usual=500_000_000, glance=20_000_000)
BRIEF_WORK = 300_000_000
BRIEF_PLAIN_WORK = 1_000_000


def allowance_for(fights: int, levels: Levels = STANDARD) -> Allowance:
    """For exact odds in place of simulating so many fights."""
    if levels.anyone_is_best:
        return IN_PLACE_OF_LEARNING
    return Allowance(ALWAYS_WORTH_IT, min(ALWAYS_WORTH_IT, GLANCE_FOR_A_FIGHT * max(fights, 10_000)))


def by_any_method(
    fight: Fight[Any], levels: Levels, effort: Effort, threads: int, job: Job, standard: Odds | None
) -> Odds:
    fight = with_careless_sides(fight, levels)
    if effort.method != "simulate":
        allowance = allowance_for(effort.fights or USUAL_FIGHTS, levels) if effort.method == "auto" else None
        try:
            return solve_exactly(fight, job, effort.memory, allowance, levels, effort.habits).odds
        except TooLarge:
            if effort.method == "exact":
                raise

    def sampled() -> Odds:
        if levels.anyone_is_best:
            return _learned(fight, levels, effort, threads, job, standard)
        return _simulated(fight, effort, threads, job)

    try:
        return sampled()
    except CannotCompile:  # the compiled rules gave up part way, and now run as plain Python
        return sampled()


def _simulated(fight: Fight[Any], effort: Effort, threads: int, job: Job) -> Odds:
    simulation = Simulation(fight, job, effort.seed, threads, effort.round_limit)
    simulation.play(effort.fights, _brief_work(simulation) if effort.is_brief else USUAL_WORK)
    if not effort.habits:
        return simulation.odds()
    habits = Policy.untrained(simulation, STANDARD, 0).habits(fight, job, effort.seed, effort.round_limit)
    return replace(simulation.odds(), habits=habits)


def _learned(
    fight: Fight[Any], levels: Levels, effort: Effort, threads: int, job: Job, standard: Odds | None
) -> Odds:
    policy, fights = train(fight, levels, effort.seed, effort.round_limit, job, effort.learning)
    simulation = policy.simulation(fight, job, effort.seed, threads, effort.round_limit)
    simulation.play(effort.fights, _brief_work(simulation))
    odds = simulation.odds()
    if effort.habits:
        odds = replace(odds, habits=policy.habits(fight, job, effort.seed, effort.round_limit))
    if levels.heroes is not levels.enemies and not levels.barred:
        same_dice = replace(effort, is_brief=effort.is_brief or simulation.slowness > 1)
        standard = standard or _simulated(fight, replace(same_dice, habits=False), threads, job)
        gain = payoff_of(odds, levels) - payoff_of(standard, levels)
        if policy.is_standard or (gain <= 0 if levels.heroes is Level.BEST else gain >= 0):
            habits = effort.habits and policy.played(Manner.STANDARD).habits(
                fight, job, effort.seed, effort.round_limit
            )
            odds = replace(standard, habits=habits or None)
    return replace(odds, learned_from=fights, learned_less=fights < FEW_FIGHTS)


def _brief_work(simulation: Simulation) -> int:
    return BRIEF_WORK if simulation.slowness == 1 else BRIEF_PLAIN_WORK
