"""The odds from where an open fight stands, and after each action."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from affray.campaign.fights import Position
from affray.engine.estimate import STAGES, Estimate
from affray.engine.job import Job
from affray.engine.results import Odds
from affray.referee.choices import legal_options

WORK_FOR_ALL_OPTIONS = 8  # times a stage's


class Forecast(NamedTuple):
    entry: int
    """The moment of the fight that it is for."""
    option: str | None
    """The action that is taken first, or None if tactics choose that too."""
    odds: Odds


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
