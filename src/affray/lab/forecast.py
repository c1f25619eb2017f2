"""Odds for someone who is waiting: rough at once, then better, for as long as they are wanted."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from affray import limits
from affray.campaign.campaign import Campaign
from affray.campaign.fights import Position
from affray.encounters.catalogue import rulesets
from affray.encounters.files import Source, load
from affray.errors import AffrayError, TooLarge
from affray.kit import Fight
from affray.lab.job import Job
from affray.lab.odds import cores
from affray.lab.results import Odds
from affray.lab.runner import LabRunner
from affray.referee.choices import legal_options
from affray.referee.trial import try_out

STAGES = ((10_000, 150_000_000), (40_000, 1_000_000_000), (160_000, 4_000_000_000))
"""So many fights, or as many as so much work allows. 10,000 give a margin of one point."""
WORK_FOR_ALL_OPTIONS = 8  # times a stage's


class Forecast(NamedTuple):
    entry: int
    """The moment of the fight that it is for."""
    option: str | None
    """The action that is taken first, or None if tactics choose that too."""
    odds: Odds


class Estimate:
    def __init__(self, fight: Fight[Any], job: Job) -> None:
        from affray.lab.simulator import Simulation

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
        from affray.lab.solver import solve_exactly

        with suppress(TooLarge):
            self.exact = solve_exactly(self.fight, self.job, limits.EXACT_MEGABYTES, STAGES[-1][0])
        return self.exact


def forecast_source(job: Job, campaign: Path, source: Source) -> Iterator[Odds]:
    estimate = Estimate(_opening(campaign, source), job)
    yield estimate.refine(*STAGES[0])
    yield estimate.solve() or estimate.refine(*STAGES[-1])


def forecast_sources(job: Job, campaign: Path, sources: list[Source]) -> Iterator[tuple[Source, float]]:
    """Roughly, the chance of victory in each of those that can be fought."""
    for source in sources:
        with suppress(AffrayError):
            yield source, Estimate(_opening(campaign, source), job).refine(*STAGES[0]).outcomes["victory"]


def _opening(campaign: Path, source: Source) -> Fight[Any]:
    with Campaign(campaign, create=False) as opened:
        encounter = opened.prepare(source)
    try_out(encounter)
    return encounter.new_fight(LabRunner())


def forecast_fight(job: Job, now: int, positions: Mapping[int, Position]) -> Iterator[list[Forecast]]:
    """For the position `now` and each action in it, and roughly for the other positions."""
    game = positions[now].game()
    whole = Estimate(game.fight, job)
    yield [Forecast(now, None, whole.refine(*STAGES[0]))]
    legal = legal_options(game.fight) if game.actor else []
    options: dict[str | None, Estimate] = {
        str(option): Estimate(replace(game.fight, plan=option.action), job) for option in legal
    }

    def refine_options(fights: int, work: int) -> list[Forecast]:
        share = min(work, WORK_FOR_ALL_OPTIONS * work // max(1, len(options)))
        return [Forecast(now, option, estimate.refine(fights, share)) for option, estimate in options.items()]

    yield refine_options(*STAGES[0])
    for entry in sorted(positions.keys() - {now}, reverse=True):
        yield [Forecast(entry, None, Estimate(positions[entry].game().fight, job).refine(*STAGES[0]))]
    if exact := whole.solve():
        yield [Forecast(now, None, exact)]
        yield [Forecast(now, option, odds) for option, each in options.items() if (odds := each.solve())]
    for stage in STAGES[1:]:
        yield [Forecast(now, None, whole.refine(*stage)), *refine_options(*stage)]


def warm_up(job: Job) -> Iterator[None]:
    """Have every ruleset's simulator compiled, or loaded, before anyone asks."""
    for ruleset in rulesets():
        for sample in ruleset.sample_files[:1]:
            Estimate(load(sample).new_fight(LabRunner()), job).refine(1, 1)
            yield
