"""One HTML file about an encounter, which needs nothing else to be read."""

from dataclasses import dataclass
from html import escape
from typing import Any, Unpack

from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.engine.runner import LabRunner
from affray.kit import Finding
from affray.lab import charts
from affray.lab.check import findings_at, findings_summary
from affray.lab.compare import FIGHTS_FOR_SMALL_DIFFERENCES, Comparison, stats_at, stats_summary
from affray.lab.executor import Executor, Options, execute
from affray.lab.summary import Summary, chance_text, fighters_summary, rounds_text


@dataclass(frozen=True)
class Report:
    encounter: Encounter
    odds: Odds
    lengths: list[int]
    """How many simulated fights ended in each round."""
    findings: list[Finding]
    stats: list[Comparison]

    def as_json(self) -> dict[str, Any]:
        return {
            "odds": self.odds.as_json(),
            "lengths": {rounds: fights for rounds, fights in enumerate(self.lengths) if fights},
            "findings": [finding._asdict() for finding in self.findings],
            "stats": [comparison.as_json() for comparison in self.stats],
        }

    def html(self) -> str:
        encounter, name, odds = self.encounter, self.encounter.name, self.odds
        secret = f" It leaves out what is secret: {', '.join(odds.left_out)}." * bool(odds.left_out)
        length = (
            f"A fight that ends lasts {rounds_text(odds)} rounds on average."
            if odds.mean_rounds
            else "It never ends."
        )
        sections = [
            f"<h1>{escape(name)}</h1>",
            f"<p>{escape(f'{encounter.description} {encounter.ruleset.name}, by standard tactics.{secret}')}</p>",
            _section(Summary(f"Victory: {chance_text(odds)}"), charts.outcomes_chart(name, odds)),
            _section(findings_summary(self.findings)),
            _section(
                Summary("Length", notes=[length]),
                charts.length_chart(name, self.lengths) if any(self.lengths[1:]) else None,
            ),
            _section(fighters_summary(odds), charts.risk_chart(name, odds)),
            _section(
                stats_summary(self.stats),
                charts.effects_chart(f"{name}: one more point of each stat", self.stats)
                if self.stats
                else None,
            ),
        ]
        return charts.page(name, "\n".join(sections))


def report(encounter: Encounter, **options: Unpack[Options]) -> Report:
    def work(executor: Executor) -> Report:
        from affray.engine.simulator import Simulation

        effort, [odds] = executor.effort, executor.all_odds([encounter], "Working out the odds")
        fight = encounter.played_by(executor.tactics).new_fight(LabRunner())
        simulation = Simulation(fight, executor.job, effort.seed, executor.threads, effort.round_limit)
        simulation.play(effort.fights if odds.mean_rounds else 1)
        findings, stats = findings_at(executor, encounter, odds), stats_at(executor, encounter)
        return Report(encounter, odds, simulation.lengths().tolist(), findings, stats)

    return execute(work, options, FIGHTS_FOR_SMALL_DIFFERENCES)


def _section(summary: Summary, chart: charts.Chart | None = None) -> str:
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
