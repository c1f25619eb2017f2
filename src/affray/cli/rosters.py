"""Turning a list of fighters into an encounter file."""

from pathlib import Path
from typing import Annotated

import typer

from affray.cli.files import require_free, write
from affray.cli.lists import ListFile, ListOptions
from affray.cli.option_groups import with_option_groups
from affray.cli.options import CampaignFile, Force, open_campaign
from affray.cli.output import say

app = typer.Typer()


@app.command("import")
@with_option_groups
def import_roster(
    file: ListFile,
    *,
    ruleset: Annotated[str, typer.Option(metavar="ID", help="The system that the fighters are for.")],
    reading: ListOptions,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it there, and do not print it."),
    ] = None,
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
    text = as_text(roster.tables)
    if output:
        write(output, text.encode())
    else:
        say(text.rstrip())
