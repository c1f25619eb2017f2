"""A list's file as rows of text, whatever its format."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from affray import limits
from affray.encounters.decoding import decode, require_small, usual_encoding
from affray.errors import BadInput

ROWS_ABOVE_HEADINGS = 50
SEPARATORS = "\t;|,"
"""The likelier first, where headings have as many of two: a comma may be only punctuation."""

_AROUND_THE_LIST = re.compile(r"\A(?:(?:```\w*|// .*)\r?\n)+|\n```\s*\Z")
"""The fence of a list copied from a forum, and a comment above JSON."""

IsKnown = Callable[[str], bool]
"""Whether a heading names a key."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it. In JSON, the object's place in its list."""
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Grid(NamedTuple):
    title: str
    """The name of a worksheet, or of a list in JSON."""
    headings: list[str]
    rows: list[Row]
    """Those under the headings that are not empty."""
    doubts: tuple[str, ...] = ()


def read_grids(content: bytes, is_known: IsKnown, encoding: str | None = None) -> list[Grid]:
    require_small(content, limits.LIST_BYTES)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from affray.rosters.workbooks import read_worksheets

        return [_grid(title, rows, is_known) for title, rows in read_worksheets(content)]
    used = encoding or usual_encoding(content)
    text = _AROUND_THE_LIST.sub(lambda found: "\n" * found[0].count("\n"), decode(content, used))
    if re.match(r'\s*(?:\[\s*(?:[{\[]|\]\s*$)|\{\s*["}])', text):
        from affray.rosters.json_lists import read_lists

        grids = [
            Grid(title, _few(headings), _filled(rows)) for title, headings, rows in read_lists(text, is_known)
        ]
    else:
        grids = [_grid("", _records(text, is_known), is_known)]
    is_sure = encoding or used.lower().startswith("utf")
    return (
        grids
        if is_sure
        else [grid._replace(doubts=grid.doubts + _doubts_about_letters(grid.rows)) for grid in grids]
    )


def _records(text: str, is_known: IsKnown) -> Iterator[list[str]]:
    separator = _separator(text, is_known)
    records = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    begins_at = 1
    try:
        for record in records:
            begins_at = records.line_num + 1
            yield record
    except csv.Error as error:
        raise BadInput(
            f"line {begins_at}: a cell's quotation marks do not pair up, or it is too long ({error})"
        ) from None


def _separator(text: str, is_known: IsKnown) -> str:
    """That of the headings, since titles, prose and decimals have commas of their own."""
    lines = [line[0] for line in islice(re.finditer(r".*\w.*", text[:200_000]), ROWS_ABOVE_HEADINGS + 1)]
    at = _headings_among([re.split(f"[{SEPARATORS}]", line) for line in lines], is_known)
    headings, sniffer = "".join(lines[at : at + 1])[:2000].strip("\r"), csv.Sniffer()
    sniffer.preferred = sorted(SEPARATORS, key=headings.count, reverse=True)
    try:
        return sniffer.sniff(headings, SEPARATORS).delimiter
    except csv.Error:  # there is one column
        return ","


def _grid(title: str, records: Iterable[list[str]], is_known: IsKnown) -> Grid:
    rows = _filled(records)
    if not rows:
        return Grid(title, [], [])
    at = _headings_among([row.cells for row in rows[: ROWS_ABOVE_HEADINGS + 1]], is_known)
    headings = _few(rows[at].cells)
    if sum(map(is_known, headings)) < 2 and (turned := _turned(title, rows, is_known)):
        return turned
    if sum(map(is_known, headings)) < 2 and any(cell.isdecimal() for cell in headings):  # it has none
        return Grid(title, _few([""] * max(len(row.cells) for row in rows)), rows[at:])
    body = [row for row in rows[at + 1 :] if row.cells != headings]
    return Grid(title, [" ".join(heading.split()) for heading in headings], body)


def _turned(title: str, rows: list[Row], is_known: IsKnown) -> Grid | None:
    """Where the keys run down the first column, as they often do for a party."""
    rows = [row for row in rows[: limits.COLUMNS_IN_A_LIST] if any(row.cells[1:])]
    headings = [row.cells[0] for row in rows]
    if sum(map(is_known, set(headings))) < max(2, len(headings) / 4):
        return None
    width = min(max(len(row.cells) for row in rows), limits.ROWS_IN_A_LIST + 2)
    turned = [Row(at + 1, [row.cell(at) for row in rows]) for at in range(1, width)]
    return Grid(title, headings, turned, ("each column is a fighter, and is called a row here",))


def _few(headings: list[str]) -> list[str]:
    if any(headings[limits.COLUMNS_IN_A_LIST :]):
        raise BadInput(f"the list is past the limit of {limits.COLUMNS_IN_A_LIST:,} columns")
    return headings[: limits.COLUMNS_IN_A_LIST]


def _headings_among(rows: Sequence[Sequence[str]], is_known: IsKnown) -> int:
    """The first that names the most keys or, if none names two, the first that is too wide for a title."""
    named = [sum(map(is_known, set(row[: limits.COLUMNS_IN_A_LIST]))) for row in rows]
    if max(named, default=0) >= 2:
        return named.index(max(named))
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = sorted(widths)[len(widths) // 2] if widths else 0
    return next((at for at, width in enumerate(widths) if width > usual / 2), 0)


def _filled(records: Iterable[list[str]]) -> list[Row]:
    rows = []
    for number, cells in enumerate(records, 1):
        if "".join(cells).strip():
            rows.append(Row(number, [cell.strip() for cell in cells]))
            if len(rows) > limits.ROWS_IN_A_LIST + ROWS_ABOVE_HEADINGS + 1:
                break  # which is enough for the list to be refused
    return rows


def _doubts_about_letters(rows: list[Row]) -> tuple[str, ...]:
    """Nearly any bytes can be read as Windows-1252, so only the user can tell that they were read well."""
    for row in rows:
        for cell in row.cells:
            if not cell.isascii():
                return (
                    f"row {row.number}: the text was read as Windows-1252, which gives {cell[:40]!r}: "
                    "if that is wrong, name its encoding, such as cp1251",
                )
    return ()
