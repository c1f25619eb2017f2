"""Suggesting a fight."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from affray.cli.bestiary import System, system_meant
from affray.cli.files import ChartFile, require_chart, require_free, write, write_chart
from affray.cli.lab import at_work
from affray.cli.levels import EnemiesLevel, HeroesLevel
from affray.cli.options import (
    AsJson,
    CampaignFile,
    Fights,
    Force,
    HowToSolve,
    Threads,
    WithParty,
    open_campaign,
    open_for_play,
)
from affray.cli.output import printable, say, say_json, say_summary
from affray.cli.party import say_party_notes
from affray.errors import BadInput

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.campaign.monsters import Monster
    from affray.encounters.encounter import Encounter

app = typer.Typer()

Among = Annotated[
    list[str] | None,
    typer.Option("--from", metavar="NAME,TAG", help="The bestiary's monsters with these names or tags."),
]


@app.command()
def suggest(
    context: typer.Context,
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="An encounter whose heroes, scene and house rules to use."),
    ] = None,
    target: Annotated[str | None, typer.Option(help="The chance of victory that is wanted.")] = None,
    difficulty: Annotated[
        Literal["easy", "fair", "hard", "deadly"] | None,
        typer.Option(case_sensitive=False, help="In place of a target. Default: fair."),
    ] = None,
    among: Among = None,
    output: Annotated[
        Path | None, typer.Option("--write", "-o", metavar="FILE", help="Save one as an encounter file.")
    ] = None,
    start: Annotated[bool, typer.Option("--start", help="Start one as a fight in the campaign.")] = False,
    pick: Annotated[int, typer.Option(min=1, metavar="NUMBER", help="Which to write or start.")] = 1,
    chart: ChartFile = None,
    ruleset: System = None,
    as_json: AsJson = False,
    force: Force = False,
    heroes: HeroesLevel = None,
    enemies: EnemiesLevel = None,
    method: HowToSolve = "auto",
    fights: Fights = None,
    seed: Annotated[int, typer.Option(help="Another seed gives other suggestions.")] = 0,
    threads: Threads = None,
    party: WithParty = False,
    campaign: CampaignFile = None,
) -> None:
    """Suggest a few different fights for the party, from the bestiary."""
    require_free(output, force)
    require_chart(chart, force)
    with at_work(context) as options:
        from affray.lab.suggest import suggest, suggestion_summary, suggestions_summary

        with open_campaign(campaign) as opened:
            basis, monsters = _heroes_and_monsters(opened, file, party, ruleset, to_start=start)
        found = suggest(basis, target, difficulty=difficulty, among=among or [], monsters=monsters, **options)
    if as_json:
        say_json([each.as_json() for each in found])
    else:
        overall = suggestions_summary(found)
        say(overall.title, "bold")
        for number, each in enumerate(found, 1):
            say()
            say_summary(suggestion_summary(each, number))
        say("\n".join(["", *overall.notes]))
    if pick > len(found):
        raise BadInput(f"there is no suggestion {pick}: the last is {len(found)}")
    if output:
        write(output, found[pick - 1].source.text.encode())
    if chart:
        from affray.lab.choice_charts import suggestions_chart

        write_chart(chart, suggestions_chart(found))
    if start:
        fight = open_for_play(campaign, create=True).start(found[pick - 1].source)
        told = f"Started fight {fight.id}, {found[pick - 1].encounter.name}. Go on with: affray play --fight {fight.id}"
        typer.echo(printable(told), err=as_json)


def _heroes_and_monsters(
    campaign: "Campaign", file: str | None, with_party: bool, ruleset_id: str | None, to_start: bool
) -> tuple["Encounter", list["Monster"]]:
    from affray.campaign.encounters import NoHeroes
    from affray.lab.suggest import with_enemies_of

    if file:
        basis = campaign.load(file, with_party, to_start)
    else:
        try:
            if not campaign.party.heroes():
                raise NoHeroes("the party is empty")
            basis = campaign.encounters.party_alone(system_meant(campaign, ruleset_id), to_start)
        except NoHeroes as error:
            raise BadInput(f"{error}: see `affray party`, or name an encounter to use its heroes") from None
    if basis.party:
        say_party_notes(campaign, basis.ruleset, to_start)
    return basis, with_enemies_of(basis, campaign.bestiary.monsters(basis.ruleset))
