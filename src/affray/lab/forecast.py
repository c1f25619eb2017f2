"""Odds for a page that waits for them. Each comes with the digest of what it was worked out from."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from affray.campaign.campaign import Campaign
from affray.encounters.adventure import Adventure
from affray.encounters.digest import digest, digest_of
from affray.encounters.encounter import Encounter
from affray.encounters.files import Source
from affray.engine.effort import Effort
from affray.engine.estimate import STAGES, Estimate
from affray.engine.job import Job
from affray.engine.odds import cores, work_out_untried
from affray.engine.results import Odds
from affray.engine.runner import OddsRunner
from affray.errors import AffrayError
from affray.lab.executor import Executor
from affray.lab.portable import PortableEncounter
from affray.lab.ranges import Range, range_in_stages
from affray.lab.threat import Threat, threats_of
from affray.plugins.catalogue import ruleset_named
from affray.referee.trial import try_out

SECONDS_BETWEEN_THREATS = 0.4


class Forecast(NamedTuple):
    digest: str
    odds: Odds
    is_final: bool = True


class RangeQuestion(NamedTuple):
    digest: str
    encounter: PortableEncounter
    standard: Odds


class RangeForecast(NamedTuple):
    digest: str
    found: Range
    is_final: bool = False
    failure: str = ""


class Threats(NamedTuple):
    party_digest: str
    by_sheet_digest: dict[str, Threat | None]


def forecast_source(job: Job, campaign: Path, source: Source) -> Iterator[Forecast]:
    basis, rough_then_fine = _estimates(job, campaign, source)
    yield Forecast(basis, next(rough_then_fine), is_final=False)
    yield Forecast(basis, next(rough_then_fine))


def forecast_sources(job: Job, campaign: Path, sources: list[Source]) -> Iterator[Forecast | None]:
    """Roughly, for each of those that can be fought. None says that there are no more."""
    for source in sources:
        with suppress(AffrayError):
            basis, rough_then_fine = _estimates(job, campaign, source)
            yield Forecast(basis, next(rough_then_fine))
    yield None


def forecast_ranges(job: Job, questions: list[RangeQuestion], effort: Effort) -> Iterator[RangeForecast]:
    """It leaves a core to the page, and to the standard odds."""
    executor = Executor(effort, max(1, cores() - 1), job)
    for basis, encounter, standard in questions:
        found: Range = {}
        try:
            for found in range_in_stages(executor, encounter.read(), standard):
                yield RangeForecast(basis, found)
        except AffrayError as error:
            yield RangeForecast(basis, found, is_final=True, failure=str(error))
        else:
            yield RangeForecast(basis, found, is_final=True)


def forecast_threats(
    job: Job, campaign: Path, ruleset_id: str, sheets: list[dict[str, Any]]
) -> Iterator[Threats]:
    """In batches, so that a long list is not drawn again for each."""
    with Campaign(campaign, create=False) as opened:
        party = opened.encounters.party_alone(ruleset_named(ruleset_id))
    batch, began = Threats(digest_of(party), {}), time.monotonic()
    for sheet, threat in zip(sheets, threats_of(sheets, party, job), strict=True):
        batch.by_sheet_digest[digest(sheet)] = threat
        if time.monotonic() - began > SECONDS_BETWEEN_THREATS:
            yield batch
            batch, began = batch._replace(by_sheet_digest={}), time.monotonic()
    yield batch


def _estimates(job: Job, campaign: Path, source: Source) -> tuple[str, Iterator[Odds]]:
    with Campaign(campaign, create=False) as opened, opened.store.transaction(writes=False):
        encounter = opened.encounters.prepare(source)
    try_out(encounter)
    return digest_of(encounter), _rough_then_fine(encounter, job)


def _rough_then_fine(encounter: Encounter, job: Job) -> Iterator[Odds]:
    if isinstance(encounter, Adventure):
        for is_brief in (True, False):
            yield work_out_untried(encounter, Effort(is_brief=is_brief), max(1, cores() - 1), job)
    else:
        estimate = Estimate(encounter.new_fight(OddsRunner()), job)
        yield estimate.refine(*STAGES[0])
        yield estimate.solve() or estimate.refine(*STAGES[-1])
