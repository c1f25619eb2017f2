"""From a list's row to a fighter, or to the mistake in each of its cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from affray.encounters.forms import BadForm
from affray.encounters.reading import read_sheet
from affray.errors import BadInput
from affray.kit import Form, Ruleset, Side
from affray.rosters.cells import is_blank, read_cell, read_rating, read_text, read_words
from affray.rosters.columns import Column
from affray.rosters.grids import Row
from affray.rosters.headings import NOTES, SIDE, TAGS, Vocabulary, fold_heading
from affray.spelling import quoted

_TOTALS = ("total", "totals", "grandtotal", "subtotal", "sum", "average", "averages")
_RATINGS = ("cr", "challenge", "challengerating")


class Listed(NamedTuple):
    side: Side
    sheet: dict[str, Any]
    """As a file would hold it."""
    tags: tuple[str, ...] = ()
    notes: str = ""


@dataclass
class ReadRow:
    row: Row
    fighter: Listed | None = None
    """With mistakes, its sheet is as it was typed. None if it has no side, or is passed over."""
    mistakes: dict[int | None, str] = field(default_factory=dict)
    """By column, or under None for the whole row."""
    passed_over: str = ""
    """Why it is left out with no mistake."""


@dataclass
class RowReader:
    ruleset: Ruleset
    rules: Form
    vocabulary: Vocabulary
    usual_side: Side
    takes_both_sides: bool

    def fits(self, key: str, cell: str) -> bool:
        if key not in self.vocabulary.fields:
            return key != SIDE or self.vocabulary.side_called(cell) is not None
        try:
            value = read_cell(cell, self.vocabulary.fields[key])
            read_sheet(self.ruleset, self.rules, Side.ENEMIES, {key: value})
        except BadForm as error:
            return not any(keys[:1] == (key,) for keys in error.by_keys)
        except BadInput:
            return False
        return True

    def read(self, row: Row, columns: Sequence[Column], width: int) -> ReadRow | None:
        """`columns` are those that are read, of `width` in all. None if it has nothing in them."""
        fields, places = self.vocabulary.fields, {column.key: column.at for column in columns}
        filled = [each for each in columns if not is_blank(row.cell(each.at), fields.get(each.key or ""))]
        if not filled:
            return None
        cells = {column.key: row.cell(column.at) for column in filled}
        side = self.vocabulary.side_called(cells.get(SIDE, ""))
        if side is None and fold_heading(cells.get("name", "")) in _TOTALS:
            return ReadRow(row, passed_over="as totals")
        if side and side is not self.usual_side and not self.takes_both_sides:
            return ReadRow(row, passed_over=f"as {side}")
        if any(row.cells[width:]):
            advice = "put quotes around a cell with a separator"
            return ReadRow(row, mistakes={None: f"it has more cells than the headings: {advice}"})
        if (
            list(cells) == ["name"]
            and len(columns) > 2
            and self._sheet(self.usual_side, {"name": cells["name"]})[1]
        ):
            return ReadRow(row, mistakes={None: "it has only a name: if it is no fighter, leave it out"})
        if side is None and (SIDE in cells or (SIDE in places and self.takes_both_sides)):
            found = f"not {quoted(cells[SIDE])}" if SIDE in cells else "and is empty"
            return ReadRow(row, mistakes={places[SIDE]: f"should be hero or enemy, {found}"})
        side = side or self.usual_side
        sheet, mistakes = self._sheet(
            side, {key: cell for key, cell in cells.items() if key and key in fields}
        )
        extras = [column for column in filled if column.key not in fields]
        tags = [tag for each in extras if each.key == TAGS for tag in _tags(each.heading, row.cell(each.at))]
        notes = [read_text(row.cell(each.at)) for each in extras if each.key == NOTES]
        return ReadRow(
            row,
            Listed(side, sheet, tuple(dict.fromkeys(tags)), "\n".join(notes)),
            # A key that no column is read as is missing from the whole list, and is told of once.
            {places.get(key): said for key, said in mistakes.items() if key is None or key in places},
        )

    def _sheet(self, side: Side, cells: dict[str, str]) -> tuple[dict[str, Any], dict[str | None, str]]:
        typed: dict[str, Any] = dict(cells)
        mistakes: dict[str | None, str] = {}
        for key, cell in cells.items():
            try:
                typed[key] = read_cell(cell, self.vocabulary.fields[key])
            except BadInput as error:
                mistakes[key] = str(error)
        try:
            sheet = read_sheet(self.ruleset, self.rules, side, typed)
        except BadForm as error:
            for keys, complaint in error.by_keys.items():
                whose = str(keys[0]) if keys else None
                inner = [f"number {each + 1}" if isinstance(each, int) else each for each in keys[1:]]
                said = (
                    "it is empty, and every fighter needs it" if whose and whose not in typed else complaint
                )
                mistakes.setdefault(whose, ": ".join([*inner, said]))
            return typed, mistakes
        except BadInput:
            return typed, mistakes | {"secret": "only an enemy can be secret"}
        return typed if mistakes else sheet.stated(), mistakes


def _tags(heading: str, cell: str) -> list[str]:
    """A figure keeps its heading, as in `CR 1/4`."""
    if fold_heading(heading) == TAGS:
        return read_words(cell)
    if fold_heading(heading) in _RATINGS:
        cell = read_rating(cell)
    words = read_words(cell) if cell[0].isalpha() or cell[0] in "[{" else [cell.replace(",", ".")]
    return [word if word[0].isalpha() else f"{heading} {word}".strip() for word in words]
