"""Playing a tournament."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray.cli.files import ChartFile, require_chart, write_chart
from affray.cli.lists import ListOptions
from affray.cli.odds_options import OddsOptions
from affray.cli.option_groups import with_option_groups
from affray.cli.options import (
    Among,
    AsJson,
    CampaignFile,
    Force,
    System,
    open_campaign,
    system_meant,
)
from affray.cli.output import say_json, say_summaries
from affray.errors import BadInput

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.lab.entrants import Entrants

app = typer.Typer()


@app.command()
@with_option_groups
def tournament(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="An encounter, a file of [[entrants]], or a list such as a spreadsheet."
        ),
    ] = None,
    *,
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
    reading: ListOptions,
    as_json: AsJson = False,
    force: Force = False,
    how: OddsOptions,
    campaign: CampaignFile = None,
) -> None:
    """Play each entrant against each other, from both seats, and rank them."""
    if bool(file) == bool(among or party):
        raise BadInput("say who takes part: name a file such as six-classes, or else give --from or --party")
    require_chart(chart, force)
    with how.at_work() as options:
        from affray.lab.entrants import entrants_in_campaign
        from affray.lab.tournament import tournament, tournament_summaries

        with open_campaign(campaign) as opened:
            if file:
                entrants = _entrants_in(file, opened, ruleset, reading)
            else:
                system = system_meant(opened, ruleset)
                entrants = entrants_in_campaign(opened.encounters, system, among or [], party)
        result = tournament(entrants.changed(changes or []), spend, on or [], on_top=on_top, **options)
    if as_json:
        say_json(result.as_json())
    else:
        say_summaries(tournament_summaries(result))
    if chart:
        from affray.lab.choice_charts import matrix_chart

        write_chart(chart, matrix_chart(result))


def _entrants_in(file: str, campaign: "Campaign", ruleset_id: str | None, reading: ListOptions) -> "Entrants":
    from affray.encounters.files import ROSTER_SUFFIXES, is_file
    from affray.lab.entrants import Entrants, entrants_in_file
    from affray.rosters.reading import Into

    if not (Path(file).suffix.lower() in ROSTER_SUFFIXES and is_file(file)):
        return entrants_in_file(file, campaign.encounters)
    arena = campaign.encounters.setting(system_meant(campaign, ruleset_id), Path(file).stem)
    listed = reading.read(Path(file), arena.ruleset, arena.rules, Into.BESTIARY).fighters
    return Entrants.of(arena, [each.sheet for each in listed])
