"""Reading a list of fighters, and turning one into an encounter file."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray import limits
from affray.cli.files import require_free, write
from affray.cli.options import CampaignFile, Force, open_campaign
from affray.cli.output import printable, say
from affray.errors import BadInput

if TYPE_CHECKING:
    from affray.kit import Form, Ruleset
    from affray.rosters.reading import Into, Roster

ListFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx, ods, xls or JSON, with a fighter in each row.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="HEADING=KEY",
        help="Read a column, given by heading or letter, as that key. With no key, leave it out.",
    ),
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252.")
]
Worksheet = Annotated[str | None, typer.Option(metavar="NAME", help="For a file with several lists.")]
SkipBad = Annotated[bool, typer.Option("--skip-bad", help="Name the rows with mistakes, and take the rest.")]

app = typer.Typer()


@app.command("import")
def import_roster(
    file: ListFile,
    ruleset: Annotated[str, typer.Option(metavar="ID", help="The system that the fighters are for.")],
    column: Columns = None,
    encoding: Encoding = None,
    worksheet: Worksheet = None,
    skip_bad: SkipBad = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it there, and do not print it."),
    ] = None,
    force: Force = False,
    campaign: CampaignFile = None,
) -> None:
    """Make an encounter file of a list of fighters, such as a spreadsheet."""
    import tomlkit

    from affray.plugins.catalogue import ruleset_named
    from affray.rosters.reading import Into

    require_free(output, force)
    system = ruleset_named(ruleset)
    rules = open_campaign(campaign).party.rules(system)
    roster = read_list(
        file, system, rules, Into.ENCOUNTER, column, encoding, worksheet, skip_bad, summarise=False
    )
    text = tomlkit.dumps(roster.tables)
    if output:
        write(output, text.encode())
    else:
        say(text.rstrip())
    _summarise(file, roster)


def read_list(
    file: Path,
    ruleset: "Ruleset",
    rules: "Form",
    into: "Into",
    column: list[str] | None,
    encoding: str | None,
    worksheet: str | None,
    skip_bad: bool,
    summarise: bool = True,
) -> "Roster":
    from affray.encounters.decoding import Undecodable
    from affray.encounters.files import mistakes_in
    from affray.rosters import reading

    advice = {
        Undecodable: "save it as UTF-8, or name its encoding, as in --encoding cp1251",
        reading.WhichWorksheet: "give its name with --worksheet",
        reading.BadColumns: 'say what a column is, as in --column "Life=hp", or leave it out, as in --column "C="',
        reading.BadRows: "mend those rows, or take the others with --skip-bad",
        reading.TooManyFighters: "put them there with: affray bestiary import",
    }
    if unclear := [each for each in column or [] if "=" not in each]:
        raise BadInput(f'--column {unclear[0]}: give a heading and a key, as in --column "CA=armor_class"')
    columns = {
        heading.strip(): key.strip() for heading, _, key in (each.rpartition("=") for each in column or [])
    }
    with mistakes_in(file), file.open("rb") as opened:
        try:
            content = opened.read(limits.LIST_BYTES + 1)
            roster = reading.read_roster(
                content, ruleset, rules, encoding, worksheet, into, columns, skip_bad
            )
        except tuple(advice) as error:
            raise BadInput(f"{error}\n{advice[type(error)]}") from None
    if summarise:
        _summarise(file, roster)
    return roster


def _summarise(file: Path, roster: "Roster") -> None:
    from affray.rosters.summary import COLUMNS_LEFT_OUT

    sys.stdout.flush()
    has_unread = any(note.startswith(COLUMNS_LEFT_OUT) for note in roster.notes)
    for note in roster.notes + ['to read a column as a key, add --column "HEADING=KEY"'] * has_unread:
        print(printable(f"affray: {file}: {note}"), file=sys.stderr)
