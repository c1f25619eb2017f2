"""The odds of encounters that have not begun, for a page that waits for them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from affray.campaign.campaign import Campaign
from affray.encounters.files import Source
from affray.engine.estimate import STAGES, Estimate
from affray.engine.job import Job
from affray.engine.results import Odds
from affray.engine.runner import LabRunner
from affray.errors import AffrayError
from affray.kit import Fight
from affray.referee.trial import try_out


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
        encounter = opened.encounters.prepare(source)
    try_out(encounter)
    return encounter.new_fight(LabRunner())
