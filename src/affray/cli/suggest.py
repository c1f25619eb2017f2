"""Suggesting a fight."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from affray.cli.files import ChartFile, require_chart, require_free, write, write_chart
from affray.cli.odds_options import OddsOptions
from affray.cli.option_groups import with_option_groups
from affray.cli.options import (
    Among,
    AsJson,
    CampaignFile,
    Force,
    System,
    WithParty,
    open_campaign,
    open_for_play,
    system_meant,
)
from affray.cli.output import printable, say, say_json, say_summary
from affray.cli.party import say_party_notes
from affray.errors import BadInput

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.campaign.monsters import Monster
    from affray.encounters.encounter import Encounter

app = typer.Typer()


@dataclass(frozen=True)
class SuggestOptions(OddsOptions):
    seed: Annotated[int, typer.Option(help="Another seed gives other suggestions.")] = 0


@app.command()
@with_option_groups
def suggest(
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="An encounter whose heroes, scene and house rules to use."),
    ] = None,
    *,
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
    how: SuggestOptions,
    party: WithParty = False,
    campaign: CampaignFile = None,
) -> None:
    """Suggest a few different fights for the party, from the bestiary."""
    require_free(output, force)
    require_chart(chart, force)
    with how.at_work() as options:
        from affray.lab.suggest import MOST_OFFERED, suggest, suggestion_summary, suggestions_summary

        if pick > MOST_OFFERED:
            raise BadInput(f"there is no suggestion {pick}: at most {MOST_OFFERED} are made")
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
