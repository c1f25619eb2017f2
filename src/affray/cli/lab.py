"""The balance lab's commands."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from affray.cli.files import ChartFile, require_chart, require_free, write, write_chart
from affray.cli.odds_options import OddsOptions
from affray.cli.option_groups import with_option_groups
from affray.cli.options import (
    AsJson,
    CampaignFile,
    EncounterName,
    Force,
    WithParty,
    open_campaign,
)
from affray.cli.output import printable, say_json, say_summaries, say_summary
from affray.cli.party import say_party_notes
from affray.errors import BadInput, mistakes_in

if TYPE_CHECKING:
    from affray.encounters.encounter import Encounter
    from affray.encounters.files import Source

app = typer.Typer()

Changes = list[str] | None


def _prepared(file: str, party: bool, campaign: Path | None) -> tuple["Source", "Encounter"]:

    with open_campaign(campaign) as opened, mistakes_in(file):
        source = opened.encounters.source(file, party)
        encounter = opened.encounters.prepare(source)
        if encounter.party:
            say_party_notes(opened, encounter.ruleset)
        return source, encounter


@app.command()
@with_option_groups
def sweep(
    file: EncounterName,
    *,
    vary: Annotated[
        Changes, typer.Option(metavar="NAME=VALUES", help="Once for each thing that varies.")
    ] = None,
    chart: ChartFile = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Also save it as CSV.")
    ] = None,
    as_json: AsJson = False,
    force: Force = False,
    how: OddsOptions,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster.")] = None,
    party: WithParty = False,
    campaign: CampaignFile = None,
) -> None:
    """Give the odds for every combination of some values.

    \b
    --vary "Guard.attack=14..20"       --vary "Guard.hp=10..50..5"   (in fives)
    --vary rules.fumble_damage=0,5,15  --vary scene.light            (every value)
    """
    require_free(output, force)
    require_chart(chart, force)
    if chart and len(vary or []) > 2:
        raise BadInput("a chart shows one or two things that vary, not more")
    with how.at_work("Stopped. The same command goes on from here.") as options:
        from affray.lab.summary import left_out_notes
        from affray.lab.sweep import sweep, sweep_csv, sweep_summary, sweep_warnings

        encounter = _prepared(file, party, campaign)[1]
        cells = sweep(encounter, vary or [], **options | {"scheduler": scheduler})
    if as_json:
        say_json([cell.as_json() for cell in cells])
    elif as_csv and not output:
        print(sweep_csv(cells), end="")
        for note in [*sweep_warnings(cells), *left_out_notes(cells[0].left_out)]:
            print(printable(note), file=sys.stderr)
    else:
        say_summary(sweep_summary(cells))
    if output:
        write(
            output, sweep_csv(cells).encode("utf-8-sig")
        )  # without the mark, Excel reads it as Windows-1252
    if chart:
        from affray.lab.charts import sweep_chart

        write_chart(chart, sweep_chart(encounter.name, cells))


@app.command()
@with_option_groups
def tune(
    file: EncounterName,
    *,
    target: Annotated[str, typer.Option(help="The chance that is wanted.")] = "75%",
    aim: Annotated[
        str, typer.Option(metavar="victory|nobody-falls", help="What the target is the chance of.")
    ] = "victory",
    vary: Annotated[
        Changes,
        typer.Option(
            metavar="NAME[=VALUES]", help="Once for each thing to change. Default: all enemies' HP."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--write", "-o", metavar="FILE", help="Save the tuned file.")
    ] = None,
    as_json: AsJson = False,
    force: Force = False,
    how: OddsOptions,
    party: WithParty = False,
    campaign: CampaignFile = None,
) -> None:
    """Find the values that bring a chance nearest to a target, and give their range."""
    require_free(output, force)
    with how.at_work() as options:
        from affray.lab.changes import BelongsToParty, text_with_values
        from affray.lab.ranges import range_summary
        from affray.lab.tune import tune, tuning_summary

        source, encounter = _prepared(file, party, campaign)
        tuning = tune(encounter, target, vary, aim=aim, **options)
    if as_json:
        say_json(tuning.as_json())
    else:
        say_summaries([tuning_summary(tuning), range_summary(tuning.range)])
    if output:
        try:
            write(output, text_with_values(source.text, encounter, tuning.values).encode())
        except BelongsToParty as error:
            raise BadInput(f"{error}: set it with `affray party edit`") from None


@app.command()
@with_option_groups
def compare(
    file: EncounterName,
    other: Annotated[str | None, typer.Argument(metavar="[OTHER]", help="A second encounter.")] = None,
    *,
    second: Annotated[
        Changes, typer.Option("--with", metavar="NAME=VALUE", help="A change to the second.")
    ] = None,
    first: Annotated[
        Changes, typer.Option("--against", metavar="NAME=VALUE", help="A change to the first.")
    ] = None,
    stats: Annotated[
        bool, typer.Option("--stats", help="What one more point of each stat is worth.")
    ] = False,
    rulings: Annotated[bool, typer.Option("--rulings", help="How much each of our rulings matters.")] = False,
    moves: Annotated[
        bool, typer.Option("--moves", help="What each move is worth to a side at its best.")
    ] = False,
    as_json: AsJson = False,
    how: OddsOptions,
    party: WithParty = False,
    campaign: CampaignFile = None,
) -> None:
    """Compare two encounters, or one with some changes. Given just one, weigh its stats and our rulings."""
    from affray.lab.changes import with_changes

    is_pair, is_weighing = bool(other or second or first), stats or rulings or moves
    if is_pair and is_weighing:
        raise BadInput("--stats, --rulings and --moves are for one encounter as it stands")
    encounter = _prepared(file, party, campaign)[1]
    if is_pair:
        rival = _prepared(other, party, campaign)[1] if other else encounter
        _compare_pair(with_changes(encounter, first or []), with_changes(rival, second or []), how, as_json)
    else:
        _weigh(encounter, stats or not is_weighing, rulings or not is_weighing, moves, how, as_json)


def _compare_pair(first: "Encounter", second: "Encounter", how: OddsOptions, as_json: bool) -> None:
    from affray.lab.compare import compare, comparison_summary

    with how.at_work() as options:
        comparison = compare(first, second, **options)
    if as_json:
        say_json(comparison.as_json())
    else:
        say_summary(comparison_summary(comparison))


def _weigh(
    encounter: "Encounter", stats: bool, rulings: bool, moves: bool, how: OddsOptions, as_json: bool
) -> None:
    from affray.lab.compare import ruling_weight, rulings_summary, stat_worth, stats_summary
    from affray.lab.moves import move_worth, moves_summaries, require_one_fight

    if moves:
        require_one_fight(encounter)
    found, summaries = dict[str, Sequence[Any]](), []
    with how.at_work() as options:
        if stats:
            found["stats"] = stat_worth(encounter, **options)
            summaries.append(stats_summary(found["stats"]))
        if rulings:
            found["rulings"] = ruling_weight(encounter, **options)
            summaries.append(rulings_summary(found["rulings"]))
        if moves:
            found["moves"] = move_worth(encounter, **options)
            summaries += moves_summaries(found["moves"])
    if as_json:
        say_json({kind: [each.as_json() for each in weighed] for kind, weighed in found.items()})
    else:
        say_summaries(summaries)


@app.command()
@with_option_groups
def check(
    file: EncounterName,
    *,
    as_json: AsJson = False,
    how: OddsOptions,
    party: WithParty = False,
    campaign: CampaignFile = None,
) -> None:
    """Find what is broken in an encounter: a stalemate, a foregone result, a slog and more."""
    with how.at_work() as options:
        from affray.lab.check import check, findings_summary

        encounter = _prepared(file, party, campaign)[1]
        findings = check(encounter, **options)
    left_out = [sheet.name for sheet in encounter.secret]
    if as_json:
        say_json({"findings": [finding._asdict() for finding in findings], "left_out": left_out})
    else:
        say_summary(findings_summary(findings, left_out))


@app.command()
@with_option_groups
def report(
    file: EncounterName,
    *,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: NAME-report.html.")] = None,
    as_json: AsJson = False,
    force: Force = False,
    how: OddsOptions,
    party: WithParty = False,
    campaign: CampaignFile = None,
) -> None:
    """Write one HTML file with an encounter's odds, range, length, risks, checks and stats' worth."""
    output = output or (None if as_json else Path(f"{Path(file).stem}-report.html"))
    require_free(output, force)
    with how.at_work() as options:
        from affray.lab.report import report

        result = report(_prepared(file, party, campaign)[1], **options)
    if as_json:
        say_json(result.as_json())
    if output:
        write(output, result.html().encode())
