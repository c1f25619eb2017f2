"""Odds for someone who is waiting: rough at once, then better, for as long as they are wanted."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from affray.encounters.files import load
from affray.engine.job import Job
from affray.engine.odds import cores
from affray.engine.results import Odds
from affray.engine.runner import OddsRunner
from affray.kit import Fight
from affray.kit.levels import STANDARD
from affray.plugins.catalogue import rulesets

if TYPE_CHECKING:
    from affray.engine.adviser import Adviser
    from affray.engine.simulator import Simulation

STAGES = ((10_000, 150_000_000), (40_000, 1_000_000_000), (160_000, 4_000_000_000))
"""So many fights, or as many as so much work allows. 10,000 give a margin of one point."""


class Estimate:
    """By standard tactics, or at the levels of an `adviser`."""

    def __init__(self, fight: Fight[Any], job: Job, adviser: "Adviser | None" = None) -> None:
        from affray.engine.adviser import Adviser  # imports Numba, which the table's own process does without
        from affray.engine.careless import with_careless_sides

        self.adviser, self.job = adviser or Adviser(STANDARD), job
        self.fight = with_careless_sides(fight, self.adviser.levels)
        self.exact: Odds | None = None

    @cached_property
    def simulation(self) -> "Simulation":
        return self.adviser.simulation(self.fight, self.job, max(1, cores() - 1))

    def rough(self) -> Odds | None:
        """While a designer's rules have yet to be loaded or compiled. None at a best level."""
        from affray.engine.compiler.program import program_for
        from affray.engine.rough import rough_odds

        ruleset, levels = self.fight.ruleset, self.adviser.levels
        if not ruleset.own_modules or levels.anyone_is_best or program_for(ruleset).is_simulator_compared:
            return None
        odds = rough_odds(self.fight)
        return odds and replace(odds, levels=levels.as_json())

    def refine(self, fights: int, work: int) -> Odds:
        """At a best level, the first call learns tactics: try `solve` before it."""
        if self.exact:
            return self.exact
        simulation = self.simulation
        for wanted in (max(4, simulation.fights), fights):
            if simulation.fights:
                wanted = min(wanted, simulation.fights_for(work))
            if wanted > simulation.fights:
                simulation.play_up_to(wanted, wanted)
        return replace(
            simulation.odds(), levels=self.adviser.levels.as_json(), learned_from=self.adviser.learned_from
        )

    def solve(self) -> Odds | None:
        if solver := self.adviser.solve(self.fight, self.job):
            self.exact = replace(solver.odds, levels=self.adviser.levels.as_json())
        return self.exact


def warm_up(job: Job) -> Iterator[None]:
    """Have every ruleset's simulator compiled, or loaded, before anyone asks."""
    for ruleset in rulesets():
        for sample in ruleset.sample_files[:1]:
            Estimate(load(sample).new_fight(OddsRunner()), job).refine(1, 1)
            yield
