"""Turning a list of fighters into an encounter file."""

from typing import Annotated

import typer

from affray.cli.files import OutputFile, require_free, write_or_say
from affray.cli.lists import ListFile, ListOptions
from affray.cli.option_groups import with_option_groups
from affray.cli.options import CampaignFile, Force, open_campaign

app = typer.Typer()


@app.command("import")
@with_option_groups
def import_roster(
    file: ListFile,
    *,
    ruleset: Annotated[str, typer.Option(metavar="ID", help="The system that the fighters are for.")],
    reading: ListOptions,
    output: OutputFile = None,
    force: Force = False,
    campaign: CampaignFile = None,
) -> None:
    """Make an encounter file of a list of fighters, such as a spreadsheet."""
    from affray.encounters.writing import as_text
    from affray.plugins.catalogue import ruleset_named
    from affray.rosters.reading import Into

    require_free(output, force)
    system = ruleset_named(ruleset)
    rules = open_campaign(campaign).party.rules(system)
    roster = reading.read(file, system, rules, Into.ENCOUNTER)
    write_or_say(output, as_text(roster.tables))
