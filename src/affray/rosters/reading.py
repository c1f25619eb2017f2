"""A roster: a spreadsheet with a fighter in each row, and the keys of a sheet as headings."""

import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple, get_origin

from affray import limits
from affray.encounters.reading import Outline, all_mistakes, read_outline, read_sheet
from affray.encounters.toml_text import read_toml
from affray.errors import Ambiguous, BadInput
from affray.kit import Form, Ruleset, Side
from affray.kit.forms import MISTAKES_SHOWN
from affray.rosters.grids import Grid, Row, read_grids
from affray.rosters.workbook_survey import column_name
from affray.spelling import fold_key, fold_name, listing, quoted, suggestion

ROWS_ABOVE_HEADINGS = 50

_SIDES = {"hero": Side.HEROES, "heroes": Side.HEROES, "enemy": Side.ENEMIES, "enemies": Side.ENEMIES}
_BLANKS = ("", "-", "–", "—")


class Roster(NamedTuple):
    tables: dict[str, Any]
    """As an encounter file would hold them."""
    notes: list[str]
    """What the user should know: a column that was left out, say."""


class _Layout(NamedTuple):
    grid: Grid
    headings: Row
    body: list[Row]


def read_roster(
    content: bytes,
    ruleset: Ruleset,
    rules: Form | None = None,
    encoding: str | None = None,
    worksheet: str | None = None,
) -> Roster:
    """From a CSV, TSV or xlsx file. Its sheets are checked under `rules`, or the ruleset's own."""
    rules = rules or ruleset.house_rules()
    keys = {"side": "side", **ruleset.sheet.keys_by_fold()}
    layout = _find_layout(read_grids(content, encoding), keys, worksheet)
    columns = _columns(layout.headings, keys)
    notes = [*layout.grid.doubts, *_about_other_columns(layout, columns, keys)]
    try:
        sides = _read_fighters(layout, columns, ruleset, rules)
    except BadInput as error:
        raise BadInput("\n".join([*notes, str(error)])) from None
    if sides["enemies"]:
        read_outline(ruleset, Outline(house_rules=rules.stated(), **sides))
    else:
        notes.append("there are no enemies: the encounter needs one before it can be fought")
    return Roster({"ruleset": ruleset.id} | {side: sheets for side, sheets in sides.items() if sheets}, notes)


def _find_layout(grids: list[Grid], keys: dict[str, str], worksheet: str | None) -> _Layout:
    if worksheet:
        titles = [grid.title for grid in grids if grid.title]
        grids = [grid for grid in grids if fold_name(grid.title) == fold_name(worksheet)]
        if not grids:
            raise BadInput(f"there is no worksheet {quoted(worksheet)}: {suggestion(worksheet, titles)}")
    if not any(grid.rows for grid in grids):
        raise BadInput("the file is empty")
    layouts = [layout for grid in grids if (layout := _layout(grid, keys))]
    if not layouts:
        raise BadInput("no row has the headings: begin the roster with one such as name, side, hp")
    layouts = [each for each in layouts if "side" in map(fold_key, each.headings.cells)] or layouts[:1]
    if len(layouts) > 1:
        named = listing((quoted(layout.grid.title) for layout in layouts), "and")
        raise Ambiguous(f"the worksheets {named} each have a roster: name one, with --worksheet")
    return layouts[0]


def _layout(grid: Grid, keys: dict[str, str]) -> _Layout | None:
    """The headings are the first of the rows that name the most keys."""
    named = [len(keys.keys() & map(fold_key, set(row.cells))) for row in grid.rows[: ROWS_ABOVE_HEADINGS + 1]]
    if max(named, default=0) < 2:
        return None
    at = named.index(max(named))
    headings = grid.rows[at]
    return _Layout(grid, headings, [row for row in grid.rows[at + 1 :] if row.cells != headings.cells])


def _columns(headings: Row, keys: dict[str, str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, heading in enumerate(headings.cells):
        if heading and (key := keys.get(fold_key(heading))):
            if key in columns:
                both = f"{column_name(columns[key])} and {column_name(at)}"
                raise Ambiguous(f"row {headings.number}: columns {both} are both {key}: keep one")
            columns[key] = at
    return columns


def _about_other_columns(layout: _Layout, columns: dict[str, int], keys: dict[str, str]) -> Iterator[str]:
    headings = layout.headings.cells
    used = {at for row in (layout.headings, *layout.body) for at, cell in enumerate(row.cells) if cell}
    others = sorted(at for at in used.difference(columns.values()) if at < len(headings))
    advised = set()
    for at in others[:MISTAKES_SHOWN]:
        if heading := headings[at]:
            advice = suggestion(heading, keys.values())
            note = f"column {column_name(at)}, {quoted(heading)}, is not known and is left out"
            yield note if advice in advised else f"{note}: {advice}"
            advised.add(advice)
        else:
            yield f"column {column_name(at)} has no heading and is left out"
    if rest := others[MISTAKES_SHOWN:]:
        yield f"also left out: {listing((quoted(headings[at] or column_name(at)) for at in rest[:100]), 'and')}"


def _read_fighters(layout: _Layout, columns: dict[str, int], ruleset: Ruleset, rules: Form) -> dict[str, Any]:
    fields = {key: ruleset.sheet.model_fields[name] for key, name in ruleset.sheet.field_names().items()}
    needed = ["side", *(key for key, field in fields.items() if field.is_required())]
    if missing := [key for key in needed if key not in columns]:
        advice = ", with hero or enemy in each row" if missing == ["side"] else ""
        raise BadInput(f"row {layout.headings.number}: add a column for {listing(missing, 'and')}{advice}")
    nested = {key for key, field in fields.items() if get_origin(field.annotation) in (tuple, list, dict)}
    sides: dict[str, list[dict[str, Any]]] = {side.key: [] for side in Side}
    mistakes: list[str] = []
    for number, (row, cells) in enumerate(_fighters_rows(layout, columns), 1):
        if number > limits.FIGHTERS:
            raise BadInput(f"row {row.number}: too many fighters: the limit is {limits.FIGHTERS} in a fight")
        try:
            if any(row.cells[len(layout.headings.cells) :]):
                raise BadInput(
                    "it has more cells than the headings: put quotes around a cell with a separator"
                )
            side = _side(cells.pop("side", ""))
            table = {key: _value(key, cell, key in nested) for key, cell in cells.items()}
            sides[side.key].append(read_sheet(ruleset, rules, side, table, number).stated())
        except BadInput as error:
            mistakes += [f"row {row.number}: {line}" for line in str(error).splitlines()]
    if mistakes:
        raise all_mistakes(mistakes)
    if not any(sides.values()):
        raise BadInput(f"there are no fighters under the headings in row {layout.headings.number}")
    return sides


def _fighters_rows(layout: _Layout, columns: dict[str, int]) -> Iterator[tuple[Row, dict[str, str]]]:
    for row in layout.body:
        given = {key: row.cells[at] for key, at in columns.items() if at < len(row.cells)}
        if cells := {key: cell for key, cell in given.items() if cell not in _BLANKS}:
            yield row, cells


def _side(cell: str) -> Side:
    if fold_key(cell) not in _SIDES:
        found = f"not {quoted(cell)}" if cell else "and is empty"
        raise BadInput(f"side: should be hero or enemy, {found}: if the row is no fighter, delete it")
    return _SIDES[fold_key(cell)]


def _value(key: str, cell: str, may_nest: bool) -> object:
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in cell):
        raise BadInput(f"{key}: {quoted(cell)} has a control character: use printable ones only")
    if not (may_nest and cell.startswith(("[", "{"))):
        return cell
    try:
        return read_toml(f"value = {cell}")["value"]
    except BadInput as error:
        raise BadInput(f"{key}: {error}") from None
