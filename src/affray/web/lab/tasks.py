"""The lab's tools as a worker runs them. Each yields what a page is to show, part by part."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from affray.campaign.campaign import Campaign
from affray.encounters.encounter import Encounter
from affray.encounters.files import Source
from affray.engine.job import Job, Progress, in_background
from affray.lab import compare
from affray.lab.changes import BelongsToParty, text_with_values, with_changes
from affray.lab.executor import Options
from affray.lab.moves import move_worth, moves_summaries
from affray.lab.portable import PortableEncounter
from affray.lab.ranges import Range, range_summary
from affray.lab.summary import Summary
from affray.lab.sweep import sweep, sweep_csv, sweep_summary
from affray.lab.tune import Tuning, nearest_values, tuning_summary, with_range

SECONDS_BETWEEN_REPORTS = 0.2


class Offer(NamedTuple):
    """A fight that one press starts."""

    title: str
    source: Source
    range: Range


class Shown(NamedTuple):
    summary: Summary
    picture: bytes | None = None
    """PNG."""
    files: tuple[tuple[str, bytes], ...] = ()
    tuned: str | None = None
    """The text of an encounter to keep."""
    offer: Offer | None = None


Task = Callable[..., Iterator[Shown]]
"""Takes its encounters, then its own arguments, and the lab's options by keyword."""


def answer(
    job: Job, task: Task, encounters: Sequence[PortableEncounter], arguments: Sequence[Any]
) -> Iterator[Progress | Shown | None]:
    """None says that there is no more."""
    yield from with_progress(job, task, *(each.read() for each in encounters), *arguments)
    yield None


def run_tool(
    job: Job, task: Task, campaign: Path, sources: Sequence[Source], *more: Any
) -> Iterator[Progress | Shown]:
    """On those encounters, as the campaign has them when the work begins."""
    with Campaign(campaign, create=False) as opened:
        encounters = [opened.encounters.prepare(source) for source in sources]
    yield from with_progress(job, task, *encounters, *more)


def with_progress(job: Job, task: Task, *arguments: Any) -> Iterator[Progress | Shown]:
    parts = task(*arguments, on_progress=lambda progress: job.report(*progress))
    while True:
        future = in_background(partial(next, parts, None))
        while not wait([future], SECONDS_BETWEEN_REPORTS).done:
            yield job.progress
        if (part := future.result()) is None:
            return
        yield part


def reporting(encounter: Encounter, **options: Unpack[Options]) -> Iterator[Shown]:
    from affray.lab.report import report_in_stages

    shown = 0
    for report in report_in_stages(encounter, **options):
        files = (("report.html", report.html().encode()),) if report.stats is not None else ()
        for summary, chart in islice(report.sections(), shown, None):
            yield Shown(summary, None if chart is None else png_of(chart), files)
            shown += 1


def sweeping(encounter: Encounter, vary: list[str], **options: Unpack[Options]) -> Iterator[Shown]:
    from affray.lab.charts import sweep_chart

    cells = sweep(encounter, vary, **options)
    picture = png_of(sweep_chart(encounter.name, cells))
    files = ("sweep.png", picture), ("sweep.csv", sweep_csv(cells).encode("utf-8-sig"))
    yield Shown(sweep_summary(cells), picture, files)


def tuning(
    encounter: Encounter, text: str, target: str, vary: list[str], aim: str, **options: Unpack[Options]
) -> Iterator[Shown]:
    from affray.lab.charts import range_chart

    result = nearest_values(encounter, target, vary, aim=aim, **options)
    yield _tuned(encounter, text, result)
    found = with_range(encounter, result, **options).range
    yield Shown(range_summary(found), png_of(range_chart(f"{encounter.name}, tuned", found)))


def tuning_alone(encounter: Encounter, text: str, target: str, **options: Unpack[Options]) -> Iterator[Shown]:
    """For a page that shows the range by itself."""
    yield _tuned(encounter, text, nearest_values(encounter, target, **options))


def _tuned(encounter: Encounter, text: str, result: Tuning) -> Shown:
    summary, tuned = tuning_summary(result), None
    try:
        tuned = text_with_values(text, encounter, result.values)
    except BelongsToParty as error:
        summary = summary._replace(notes=[f"{error}: set it on the Party page.", *summary.notes])
    return Shown(summary, tuned=tuned)


def comparing(
    first: Encounter, second: Encounter, changes: list[str], **options: Unpack[Options]
) -> Iterator[Shown]:
    summary = compare.comparison_summary(compare.compare(first, with_changes(second, changes), **options))
    yield Shown(summary._replace(title=", with ".join([summary.title, *changes])))


def weighing_rulings(encounter: Encounter, **options: Unpack[Options]) -> Iterator[Shown]:
    from affray.lab.charts import effects_chart

    found = compare.ruling_weight(encounter, **options)
    summary = compare.rulings_summary(found)
    if not found:
        yield Shown(summary)
        return
    picture = png_of(effects_chart(f"{encounter.name}: {summary.title.lower()}", found))
    yield Shown(summary, picture, (("rulings.png", picture),))


def weighing_moves(encounter: Encounter, **options: Unpack[Options]) -> Iterator[Shown]:
    yield from map(Shown, moves_summaries(move_worth(encounter, **options)))


def png_of(chart: Any) -> bytes:
    from affray.lab.charts import as_file  # Altair is slow to import, and only a worker draws

    return as_file(chart, "png")
