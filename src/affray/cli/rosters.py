"""Turning a spreadsheet into an encounter file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from affray.cli.options import CampaignFile, open_campaign
from affray.cli.output import printable, say

app = typer.Typer()


@app.command("import")
def import_roster(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, TSV or xlsx, with a fighter in each row.")
    ],
    ruleset: Annotated[str, typer.Option(metavar="ID", help="The system that the fighters are for.")],
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
    worksheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a workbook with several rosters.")
    ] = None,
    campaign: CampaignFile = None,
) -> None:
    """Print an encounter file for a roster from a spreadsheet."""
    import tomlkit

    from affray.encounters.files import mistakes_in, read_bytes
    from affray.plugins.catalogue import ruleset_named
    from affray.rosters.reading import read_roster

    system = ruleset_named(ruleset)
    rules = open_campaign(campaign).party.rules(system)
    with mistakes_in(file):
        roster = read_roster(read_bytes(file), system, rules, encoding, worksheet)
    for note in roster.notes:
        print(printable(f"affray: {file}: {note}"), file=sys.stderr)
    say(tomlkit.dumps(roster.tables).rstrip())
