"""A spreadsheet file as rows of text, whatever its format."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from affray.encounters.decoding import Undecodable, decode, require_small, usual_encoding
from affray.errors import BadInput

DIALECT_SAMPLE = 4_000


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    cells: list[str]


class Grid(NamedTuple):
    title: str
    """A worksheet's name. A text file has none."""
    rows: list[Row]
    """Those that are not empty."""
    doubts: tuple[str, ...] = ()


def read_grids(content: bytes, encoding: str | None = None) -> list[Grid]:
    require_small(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput("this is an old xls workbook, or one with a password: save it as plain xlsx or CSV")
    if content.startswith(b"PK\x03\x04"):
        from affray.rosters.workbooks import read_worksheets

        return [Grid(title, _filled(rows)) for title, rows in read_worksheets(content)]
    try:
        used = encoding or usual_encoding(content)
        text = decode(content, used)
    except Undecodable as error:
        raise BadInput(f"{error}: save it as UTF-8, or name its encoding, as in --encoding cp1251") from None
    rows = _filled(_records(text))
    is_sure = encoding or used.lower().startswith("utf")
    return [Grid("", rows, () if is_sure else _doubts_about_letters(rows))]


def _records(text: str) -> Iterator[list[str]]:
    from clevercsv import Detector

    # Spreadsheets all quote in one way, so the detector sees no mark that it could take for another.
    # Nor does it see a NUL, on which it fails.
    sample = re.sub(r"['~`\\\0]", "", text.lstrip()[:DIALECT_SAMPLE])
    dialect = Detector().detect(sample, delimiters=",;\t|")
    delimiter = (dialect and dialect.delimiter) or ","
    records = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    begins_at = 1
    try:
        for record in records:
            begins_at = records.line_num + 1
            yield record
    except csv.Error as error:
        raise BadInput(
            f"line {begins_at}: a cell's quotation marks do not pair up, or it is too long ({error})"
        ) from None


def _filled(records: Iterable[list[str]]) -> list[Row]:
    return [
        Row(number, [" ".join(cell.split()) for cell in cells])
        for number, cells in enumerate(records, 1)
        if "".join(cells).strip()
    ]


def _doubts_about_letters(rows: list[Row]) -> tuple[str, ...]:
    """Nearly any bytes can be read as Windows-1252, so only the user can tell that they were read well."""
    for row in rows:
        for cell in row.cells:
            if not cell.isascii():
                return (
                    f"row {row.number}: the text was read as Windows-1252, which gives {cell[:40]!r}: "
                    "if that is wrong, name its encoding, as in --encoding cp1251",
                )
    return ()
