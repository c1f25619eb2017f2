"""The odds of an adventure, with as much of it compiled as its rules allow."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import partial
from math import ceil

from affray.encounters.adventure import Adventure
from affray.engine.adventures.best_play import learn_each_fight
from affray.engine.adventures.journey import Compiled, Journey, Plan
from affray.engine.adventures.numbers import numbers_that_matter_to_setting_up
from affray.engine.adventures.totals import Totals
from affray.engine.compiler.program import CannotCompile, program_for
from affray.engine.effort import Effort
from affray.engine.job import Job, in_background
from affray.engine.learning.training import FEW_FIGHTS, payoff_of
from affray.engine.methods import BRIEF_WORK
from affray.engine.results import Odds
from affray.engine.runner import OddsRunner
from affray.engine.simulator import USUAL_WORK, Sampling, Simulation
from affray.errors import AffrayError, TooLarge
from affray.kit.defaults import do_nothing
from affray.kit.levels import Level

WORK_OF_SETTING_UP = 2_000_000
RUNS_FOR_A_THREAD = 2_000
"""Fewer are not worth its setting up each fight for itself."""
RUNS_COMPARED = 20
SLOW_BATCH = 200
"""Progress is told after each batch."""


def adventure_odds(
    adventure: Adventure, effort: Effort, threads: int, job: Job, standard: Odds | None = None
) -> Odds:
    """`standard` saves working out again the odds that learned tactics must beat."""
    if effort.method == "exact":
        raise TooLarge("an adventure cannot be solved exactly")
    if adventure.ruleset.own_modules:  # A new simulation compares its compiled fights with Python's.
        first = adventure.first_fight().new_fight(OddsRunner())
        Simulation(first, job, effort.seed, 1, effort.round_limit)
    bound = numbers_that_matter_to_setting_up(adventure.ruleset)

    def with_these(compiled: Compiled) -> Odds:
        return _odds(Plan(adventure, effort, compiled, bound, {}), threads, job, standard)

    for compiled in (Compiled.ALL, Compiled.FIGHTS):
        try:
            return with_these(compiled)
        except (AffrayError, CancelledError):
            raise
        except Exception as error:
            if compiled is Compiled.FIGHTS and not adventure.ruleset.own_modules:
                raise
            failure = error
    odds = with_these(Compiled.NOTHING)  # which raises any mistake in the rules, with its line
    if not isinstance(failure, CannotCompile):
        program_for(adventure.ruleset).give_up(failure)
    return odds


def _odds(plan: Plan, threads: int, job: Job, standard: Odds | None) -> Odds:
    levels = plan.adventure.levels
    if plan.compiled is Compiled.ALL:
        _require_same_rewards_both_ways(plan, job)
    if not levels.anyone_is_best:
        return _simulated(plan, threads, job)
    fights = learn_each_fight(plan, job)
    odds = _simulated(plan, threads, job)
    if levels.heroes is not levels.enemies and plan.policies:
        standard = standard or _simulated(plan._replace(policies={}), threads, job)
        gain = payoff_of(odds, levels) - payoff_of(standard, levels)
        odds = standard if (gain <= 0 if levels.heroes is Level.BEST else gain >= 0) else odds
    return replace(odds, levels=levels.as_json(), learned_from=fights, learned_less=fights < FEW_FIGHTS)


def _simulated(plan: Plan, threads: int, job: Job) -> Odds:
    runs = Runs(plan, threads if plan.compiled is Compiled.ALL else 1, job)
    runs.play(plan.effort.fights, BRIEF_WORK if plan.effort.is_brief else USUAL_WORK)
    return Totals.sum_of([journey.totals for journey in runs.journeys]).odds(plan.effort)


def _require_same_rewards_both_ways(plan: Plan, job: Job) -> None:
    ruleset = plan.adventure.ruleset
    if ruleset.own_modules and ruleset.reward is not do_nothing:
        both = [
            Journey(plan._replace(compiled=compiled), job) for compiled in (Compiled.ALL, Compiled.FIGHTS)
        ]
        for journey in both:
            journey.play(0, RUNS_COMPARED)
        if both[0].totals.odds(plan.effort) != both[1].totals.odds(plan.effort):
            raise CannotCompile


class Runs(Sampling):
    """Its `fights` are whole runs."""

    def __init__(self, plan: Plan, threads: int, job: Job) -> None:
        self.plan, self.threads, self.job, self.fights = plan, threads, job, 0
        self.journeys = [Journey(plan, job)]

    @property
    def work(self) -> int:
        set_ups = set[object]().union(*(journey.set_ups for journey in self.journeys))
        return sum(journey.work for journey in self.journeys) + WORK_OF_SETTING_UP * len(set_ups)

    def play_up_to(self, fights: int, expected: int | None = None) -> None:
        threads = max(1, min(self.threads, (fights - self.fights) // RUNS_FOR_A_THREAD))
        self.journeys += [Journey(self.plan, self.job) for _ in range(len(self.journeys), threads)]
        for_each = ceil((fights - self.fights) / threads)
        most = min(
            self.journeys[0].parties.room, for_each if self.plan.compiled is Compiled.ALL else SLOW_BATCH
        )
        size = ceil(for_each / ceil(for_each / most))
        batches = iter([(first, min(size, fights - first)) for first in range(self.fights, fights, size)])
        first, *others = self.journeys[:threads]
        helpers = [in_background(partial(self._play, journey, batches, expected)) for journey in others]
        self._play(first, batches, expected)
        for helper in helpers:
            helper.result()
        self.fights = fights

    def _play(self, journey: Journey, batches: Iterator[tuple[int, int]], expected: int | None) -> None:
        try:
            for first, count in batches:
                self.job.report("Simulating runs", first, expected)
                journey.play(first, count)
        finally:
            list(batches)  # after a failure, that leaves none for the other threads
