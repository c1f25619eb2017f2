"""What the workbook formats have in common."""

from collections.abc import Iterable
from typing import NamedTuple

from affray import limits
from affray.errors import BadInput


class Worksheet(NamedTuple):
    title: str
    rows: list[list[str]]
    """From cell A1."""


class Merged(NamedTuple):
    top: int
    bottom: int
    column: int


def column_name(index: int) -> str:
    """A for 0, and AA for 26."""
    before, letter = divmod(index, 26)
    return (column_name(before - 1) if before else "") + chr(ord("A") + letter)


def as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet keeps: 0.1 * 3 * 10 is 3 there
    return str(value)


def fill_down(rows: list[list[str]], merged: Iterable[Merged]) -> list[list[str]]:
    """A cell that is merged down several rows speaks for each of them."""
    for top, bottom, column in merged:
        for row in rows[top + 1 : bottom + 1]:
            if column >= len(rows[top]) or not rows[top][column] or not any(row):
                break
            row += [""] * (column + 1 - len(row))
            row[column] = rows[top][column]
    return rows


def require_unpacked_size(size: int) -> None:
    if size > limits.WORKBOOK_BYTES:
        raise BadInput(
            f"unpacked, the workbook is past the limit of {limits.WORKBOOK_BYTES:,} bytes: "
            "save the list by itself"
        )


def require_few_cells(cells: int, row: int, column: int) -> None:
    """`cells` up to the one in that row and column, which count from 1."""
    if cells > limits.WORKBOOK_CELLS:
        raise BadInput(
            f"cell {column_name(column - 1)}{row} takes the workbook past the limit of "
            f"{limits.WORKBOOK_CELLS:,} cells, with the empty ones before it: delete what is not the list"
        )


def no_saved_value(row: int, column: int) -> BadInput:
    return BadInput(
        f"cell {column_name(column - 1)}{row} has a formula with no saved value: "
        "open the workbook in a spreadsheet, and save it again"
    )
