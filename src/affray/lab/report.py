"""All that the lab can say of one encounter, and one HTML file of it that needs nothing else to be read."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from html import escape
from typing import Any, NamedTuple, Unpack

from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.engine.runner import OddsRunner
from affray.kit import Finding
from affray.kit.levels import STANDARD
from affray.lab import charts
from affray.lab.adventures import growth_summary, stages_summary
from affray.lab.check import findings_from, findings_summary
from affray.lab.compare import Comparison, stats_summary, weigh_stats
from affray.lab.evidence import Evidence
from affray.lab.executor import FIGHTS_FOR_SMALL_DIFFERENCES, Executor, Options, Result, execute
from affray.lab.good_play import range_play_summary
from affray.lab.ranges import Range, range_as_json, range_of, range_summary
from affray.lab.summary import Summary, basis_notes, chance_text, fighters_summary, rounds_text, unit_of


class Section(NamedTuple):
    summary: Summary
    chart: charts.Chart | None = None


@dataclass(frozen=True)
class Report:
    """While it is being worked out, the parts that are still to come are None."""

    encounter: Encounter
    odds: Odds
    range: Range | None = None
    lengths: list[int] | None = None
    """How many simulated fights ended in each round."""
    findings: list[Finding] | None = None
    stats: list[Comparison] | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "odds": self.odds.as_json(),
            "range": range_as_json(self.range or {}),
            "lengths": {rounds: fights for rounds, fights in enumerate(self.lengths or []) if fights},
            "findings": [finding._asdict() for finding in self.findings or []],
            "stats": [comparison.as_json() for comparison in self.stats or []],
        }

    def sections(self) -> Iterator[Section]:
        """In the order in which they are worked out."""
        name, ruleset, odds = self.encounter.name, self.encounter.ruleset, self.odds
        falls = f"Nobody falls in {chance_text(odds, 'nobody_falls')} of {unit_of(odds)}."
        headline = Summary(f"Victory: {chance_text(odds)}", notes=[falls, *basis_notes([odds])])
        yield Section(headline, charts.outcomes_chart(name, odds))
        if odds.stages:
            yield Section(stages_summary(odds, ruleset), charts.stages_chart(name, odds))
            yield Section(fighters_summary(odds, ruleset), charts.risk_chart(name, odds))
            yield Section(growth_summary(odds))
        if self.range is not None:
            yield Section(range_summary(self.range), charts.range_chart(name, self.range))
            yield Section(range_play_summary(self.encounter, self.range))
        if self.findings is not None:
            yield Section(findings_summary(self.findings))
        if self.lengths is not None:
            length = f"A fight that ends lasts {rounds_text(odds)} rounds on average."
            yield Section(
                Summary("Length", notes=[length if odds.mean_rounds else "It never ends."]),
                charts.length_chart(name, self.lengths) if any(self.lengths[1:]) else None,
            )
            yield Section(fighters_summary(odds, ruleset), charts.risk_chart(name, odds))
        if self.stats is not None:
            title = f"{name}: one more point of each stat"
            chart = charts.effects_chart(title, self.stats) if self.stats else None
            yield Section(stats_summary(self.stats), chart)

    def html(self) -> str:
        encounter = self.encounter
        tactics = ", by standard tactics" * (self.odds.levels == STANDARD.as_json())
        parts = [
            f"<h1>{escape(encounter.name)}</h1>",
            f"<p>{escape(f'{encounter.description} {encounter.ruleset.name}{tactics}.')}</p>",
            *map(_section_html, self.sections()),
        ]
        return charts.page(encounter.name, "\n".join(parts))


def report(encounter: Encounter, **options: Unpack[Options]) -> Report:
    *_, whole = report_in_stages(encounter, **options)
    return whole


def report_in_stages(encounter: Encounter, **options: Unpack[Options]) -> Iterator[Report]:
    """The report so far, each time that it has grown."""

    def run(work: Callable[[Executor], Result]) -> Result:
        return execute(work, options, FIGHTS_FOR_SMALL_DIFFERENCES)

    odds = run(lambda executor: executor.odds(encounter))
    yield (so_far := Report(encounter, odds))
    found = run(lambda executor: range_of(executor.with_habits(), encounter, odds))
    yield (so_far := replace(so_far, range=found))
    findings = run(lambda executor: findings_from(Evidence(executor, encounter, odds, found)))
    yield (so_far := replace(so_far, findings=findings))
    if not odds.stages:
        yield (so_far := replace(so_far, lengths=run(lambda executor: _lengths(executor, encounter, odds))))
    yield replace(so_far, stats=run(lambda executor: weigh_stats(executor, encounter)))


def _lengths(executor: Executor, encounter: Encounter, odds: Odds) -> list[int]:
    """Best play is learned for this even if it was solved. If those fights are of another length, there are none."""
    from affray.engine.careless import with_careless_sides
    from affray.engine.learning.training import train
    from affray.engine.simulator import Simulation

    played, effort, job = encounter.played_by(executor.tactics), executor.effort, executor.job
    fight = with_careless_sides(played.new_fight(OddsRunner()), played.levels)
    simulate: Callable[..., Simulation] = Simulation
    if played.levels.anyone_is_best:
        simulate = train(fight, played.levels, effort.seed, effort.round_limit, job).policy.simulation
    simulation = simulate(fight, job, effort.seed, executor.threads, effort.round_limit)
    ends = odds.mean_rounds and not odds.is_practically_endless
    simulation.play(effort.fights or odds.fights or executor.usual_fights if ends else 1)
    is_alike = math.isclose(simulation.odds().mean_rounds or 0, odds.mean_rounds or 0, rel_tol=0.1)
    lengths: list[int] = simulation.lengths().tolist()
    return lengths if is_alike or not played.levels.anyone_is_best else []


def _section_html(section: Section) -> str:
    summary, chart = section
    rows = "".join(
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for number, row in enumerate(summary.rows)
        for tag in ["td" if number else "th"]
    )
    parts = [
        f"<h2>{escape(summary.title)}</h2>",
        "" if chart is None else charts.as_figure(chart),
        f"<table>{rows}</table>" if rows else "",
        *(f"<p>{escape(note)}</p>" for note in summary.notes),
    ]
    return "\n".join(filter(None, parts))
