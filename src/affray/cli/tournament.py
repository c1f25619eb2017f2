"""Playing a tournament."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray.cli.bestiary import System, system_meant
from affray.cli.files import ChartFile, require_chart, write_chart
from affray.cli.lab import at_work
from affray.cli.levels import EnemiesLevel, HeroesLevel
from affray.cli.options import (
    AsJson,
    CampaignFile,
    Fights,
    FixedSeed,
    Force,
    HowToSolve,
    Threads,
    open_campaign,
)
from affray.cli.output import say, say_json, say_summary
from affray.cli.rosters import Columns, Encoding, SkipBad, Worksheet, read_list
from affray.cli.suggest import Among
from affray.errors import BadInput

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.lab.entrants import Entrants

app = typer.Typer()


@app.command()
def tournament(
    context: typer.Context,
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="An encounter, a file of [[entrants]], or a list such as a spreadsheet."
        ),
    ] = None,
    among: Among = None,
    party: Annotated[bool, typer.Option("--party", help="Enter the party's heroes, at full HP.")] = False,
    changes: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="NAME=VALUE", help="A change to a sheet or a house rule."),
    ] = None,
    spend: Annotated[
        int | None, typer.Option(metavar="POINTS", help="Find each entrant's strongest build.")
    ] = None,
    on: Annotated[
        list[str] | None, typer.Option(metavar="STAT,STAT", help="What the points can buy.")
    ] = None,
    on_top: Annotated[
        bool, typer.Option("--on-top", help="Add the points to the sheets' stats, and do not replace those.")
    ] = False,
    chart: ChartFile = None,
    ruleset: System = None,
    column: Columns = None,
    encoding: Encoding = None,
    worksheet: Worksheet = None,
    skip_bad: SkipBad = False,
    as_json: AsJson = False,
    force: Force = False,
    heroes: HeroesLevel = None,
    enemies: EnemiesLevel = None,
    method: HowToSolve = "auto",
    fights: Fights = None,
    seed: FixedSeed = 0,
    threads: Threads = None,
    campaign: CampaignFile = None,
) -> None:
    """Play each entrant against each other, from both seats, and rank them."""
    if bool(file) == bool(among or party):
        raise BadInput("say who takes part: name a file such as six-classes, or else give --from or --party")
    require_chart(chart, force)
    with at_work(context) as options:
        from affray.lab.tournament import tournament, tournament_summaries

        with open_campaign(campaign) as opened:
            entrants = _entrants(opened, context).changed(changes or [])
        result = tournament(entrants, spend, on or [], on_top=on_top, **options)
    if as_json:
        say_json(result.as_json())
    else:
        for number, summary in enumerate(tournament_summaries(result)):
            if number:
                say()
            say_summary(summary)
    if chart:
        from affray.lab.choice_charts import matrix_chart

        write_chart(chart, matrix_chart(result))


def _entrants(campaign: "Campaign", context: typer.Context) -> "Entrants":
    from affray.encounters.files import ROSTER_SUFFIXES, is_file
    from affray.lab.entrants import Entrants, entrants_in_campaign, entrants_in_file
    from affray.rosters.reading import Into

    given = context.params
    file = given["file"]
    if file and not (Path(file).suffix.lower() in ROSTER_SUFFIXES and is_file(file)):
        return entrants_in_file(file, campaign.encounters)
    system = system_meant(campaign, given["ruleset"])
    if not file:
        return entrants_in_campaign(campaign.encounters, system, given["among"] or [], given["party"])
    rules, how = (
        campaign.party.rules(system),
        (given[key] for key in ("column", "encoding", "worksheet", "skip_bad")),
    )
    listed = read_list(Path(file), system, rules, Into.BESTIARY, *how).fighters
    return Entrants.under(Path(file).stem, system, rules, [each.sheet for each in listed])
