"""Reading a list of fighters, such as a spreadsheet, for any command that takes one."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray import limits
from affray.cli.output import printable
from affray.errors import BadInput, mistakes_in

if TYPE_CHECKING:
    from affray.kit import Form, Ruleset
    from affray.rosters.reading import Into, Roster

ListFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx, ods, xls or JSON, with a fighter in each row.")
]


@dataclass(frozen=True)
class ListOptions:
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HEADING=KEY",
            help="Read a column, given by heading or letter, as that key. With no key, leave it out.",
        ),
    ] = None
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252.")
    ] = None
    worksheet: Annotated[str | None, typer.Option(metavar="NAME", help="For a file with several lists.")] = (
        None
    )
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Name the rows with mistakes, and take the rest.")
    ] = False

    def read(self, file: Path, ruleset: "Ruleset", rules: "Form", into: "Into") -> "Roster":
        """What was not taken just as it stands is told on standard error."""
        from affray.encounters.decoding import Undecodable
        from affray.rosters import reading

        advice = {
            Undecodable: "save it as UTF-8, or name its encoding, as in --encoding cp1251",
            reading.WhichWorksheet: "give its name with --worksheet",
            reading.BadColumns: 'say what a column is, as in --column "Life=hp", or leave it out, as in --column "C="',
            reading.BadRows: "mend those rows, or take the others with --skip-bad",
            reading.TooManyFighters: "put them there with: affray bestiary import",
        }
        columns = self._keys_by_heading()
        with mistakes_in(file), file.open("rb") as opened:
            try:
                content = opened.read(limits.LIST_BYTES + 1)
                roster = reading.read_roster(
                    content, ruleset, rules, self.encoding, self.worksheet, into, columns, self.skip_bad
                )
            except tuple(advice) as error:
                raise BadInput(f"{error}\n{advice[type(error)]}") from None
        _summarise(file, roster)
        return roster

    def _keys_by_heading(self) -> dict[str, str]:
        keys = {}
        for each in self.column or []:
            heading, has_key, key = each.rpartition("=")
            if not has_key:
                raise BadInput(f'--column {each}: give a heading and a key, as in --column "CA=armor_class"')
            keys[heading.strip()] = key.strip()
        return keys


def _summarise(file: Path, roster: "Roster") -> None:
    from affray.rosters.summary import COLUMNS_LEFT_OUT

    has_unread = any(note.startswith(COLUMNS_LEFT_OUT) for note in roster.notes)
    for note in roster.notes + ['to read a column as a key, add --column "HEADING=KEY"'] * has_unread:
        print(printable(f"affray: {file}: {note}"), file=sys.stderr)
