"""The lab's tools as a worker runs them: progress for a while, and then what the page is to show."""

from collections.abc import Callable, Iterator
from concurrent.futures import wait
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from affray.campaign.campaign import Campaign
from affray.encounters.encounter import Encounter
from affray.encounters.files import Source
from affray.engine.job import Job, Progress, in_background
from affray.lab import compare
from affray.lab.changes import text_with_values, with_changes
from affray.lab.check import check, findings_summary
from affray.lab.executor import Options
from affray.lab.parameters import find_parameter
from affray.lab.summary import Summary
from affray.lab.sweep import sweep, sweep_csv, sweep_summary
from affray.lab.tune import tune, tuning_summary

SECONDS_BETWEEN_REPORTS = 0.2


class Shown(NamedTuple):
    summary: Summary
    picture: bytes | None = None
    """PNG."""
    files: tuple[tuple[str, bytes], ...] = ()
    tuned: str | None = None
    """The text of an encounter to keep."""


def run_tool(
    job: Job, tool: Callable[..., Shown], campaign: Path, sources: list[Source], *more: Any
) -> Iterator[Progress | Shown]:
    with Campaign(campaign, create=False) as opened:
        encounters = [opened.encounters.prepare(source) for source in sources]
    future = in_background(
        lambda: tool(*encounters, *more, on_progress=lambda progress: job.report(*progress))
    )
    while not wait([future], SECONDS_BETWEEN_REPORTS).done:
        yield job.progress
    yield future.result()


def sweeping(encounter: Encounter, vary: list[str], **options: Unpack[Options]) -> Shown:
    from affray.lab.charts import as_file, sweep_chart

    cells = sweep(encounter, vary, **options)
    picture = as_file(sweep_chart(encounter.name, cells), "png")
    return Shown(
        sweep_summary(cells),
        picture,
        (("sweep.png", picture), ("sweep.csv", sweep_csv(cells).encode("utf-8-sig"))),
    )


def tuning(
    encounter: Encounter, text: str, target: str, vary: str | None, **options: Unpack[Options]
) -> Shown:
    result = tune(encounter, target, vary, **options)
    is_partys = encounter.party and any(
        at[0] == "heroes" for name in result.values for at in find_parameter(encounter, name).addresses
    )
    return Shown(
        tuning_summary(result), tuned=None if is_partys else text_with_values(text, encounter, result.values)
    )


def comparing(first: Encounter, second: Encounter, changes: list[str], **options: Unpack[Options]) -> Shown:
    return Shown(compare.comparison_summary(compare.compare(first, with_changes(second, changes), **options)))


def weighing(encounter: Encounter, what: str, **options: Unpack[Options]) -> Shown:
    from affray.lab.charts import as_file, effects_chart

    found = (compare.stat_worth if what == "stats" else compare.ruling_weight)(encounter, **options)
    summary = (compare.stats_summary if what == "stats" else compare.rulings_summary)(found)
    if not found:
        return Shown(summary)
    picture = as_file(effects_chart(f"{encounter.name}: {summary.title.lower()}", found), "png")
    return Shown(summary, picture, ((f"{what}.png", picture),))


def checking(encounter: Encounter, **options: Unpack[Options]) -> Shown:
    return Shown(findings_summary(check(encounter, **options)))


def reporting(encounter: Encounter, **options: Unpack[Options]) -> Shown:
    from affray.lab.report import report

    note = "One file, with the odds, the length, each fighter's risk, the checks and the stats' worth."
    return Shown(
        Summary("The report is ready", notes=[note]),
        files=(("report.html", report(encounter, **options).html().encode()),),
    )
