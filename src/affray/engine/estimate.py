"""Odds for someone who is waiting: rough at once, then better, for as long as they are wanted."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from affray import limits
from affray.encounters.files import load
from affray.engine.job import Job
from affray.engine.odds import cores
from affray.engine.results import Odds
from affray.engine.runner import LabRunner
from affray.errors import TooLarge
from affray.kit import Fight
from affray.plugins.catalogue import rulesets

STAGES = ((10_000, 150_000_000), (40_000, 1_000_000_000), (160_000, 4_000_000_000))
"""So many fights, or as many as so much work allows. 10,000 give a margin of one point."""


class Estimate:
    def __init__(self, fight: Fight[Any], job: Job) -> None:
        from affray.engine.simulator import Simulation

        self.fight, self.job = fight, job
        self.simulation = Simulation(fight, job, 0, max(1, cores() - 1), limits.ROUNDS)
        self.exact: Odds | None = None

    def refine(self, fights: int, work: int) -> Odds:
        simulation = self.simulation
        if not self.exact:
            for wanted in (max(4, simulation.fights), fights):
                if simulation.fights:
                    wanted = min(wanted, simulation.fights_for(work))
                if wanted > simulation.fights:
                    simulation.play_up_to(wanted, wanted)
        return self.exact or simulation.odds()

    def solve(self) -> Odds | None:
        from affray.engine.exact.solver import solve_exactly
        from affray.engine.methods import allowance_for

        with suppress(TooLarge):
            self.exact = solve_exactly(
                self.fight, self.job, limits.EXACT_MEGABYTES, allowance_for(STAGES[-1][0])
            ).odds
        return self.exact


def warm_up(job: Job) -> Iterator[None]:
    """Have every ruleset's simulator compiled, or loaded, before anyone asks."""
    for ruleset in rulesets():
        for sample in ruleset.sample_files[:1]:
            Estimate(load(sample).new_fight(LabRunner()), job).refine(1, 1)
            yield
