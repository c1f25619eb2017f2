"""A roster: a list with a fighter in each row, and the keys of a sheet as headings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import auto
from typing import Any, NamedTuple

from affray import limits
from affray.encounters.reading import BadForm, Outline, all_mistakes, read_outline, read_sheet
from affray.errors import Ambiguous, BadInput
from affray.kit import Choice, Form, Ruleset, Side
from affray.plugins.manual import default_of, left_out_means
from affray.rosters.cells import is_blank, read_cell, read_text, read_words
from affray.rosters.columns import Column, match_columns
from affray.rosters.grids import Grid, Row, read_grids
from affray.rosters.headings import NOTES, SIDE, TAGS, Vocabulary, fold_heading
from affray.rosters.worksheets import column_name
from affray.spelling import fold_key, fold_name, listing, quoted, suggestion

NAMES_TOLD = 12

_TOTALS = ("total", "totals", "grandtotal", "subtotal", "sum", "average", "averages")


class Into(Choice):
    ENCOUNTER = auto()
    BESTIARY = auto()
    PARTY = auto()

    @property
    def side(self) -> Side:
        """Of a fighter whose side the list does not give."""
        return Side.HEROES if self is Into.PARTY else Side.ENEMIES


class WhichWorksheet(Ambiguous):
    pass


class BadColumns(BadInput):
    """One is missing, or two are for one key."""


class BadRows(BadInput):
    """Some, where the others could be taken."""


class TooManyFighters(BadInput):
    pass


class Listed(NamedTuple):
    side: Side
    sheet: dict[str, Any]
    """As a file would hold it."""
    tags: tuple[str, ...] = ()
    notes: str = ""


class Roster(NamedTuple):
    ruleset: Ruleset
    fighters: list[Listed]
    notes: list[str]
    """What the user should know: a column that was left out, say."""

    @property
    def tables(self) -> dict[str, Any]:
        """As an encounter file would hold them."""
        sides = {side.key: [each.sheet for each in self.fighters if each.side is side] for side in Side}
        return {"ruleset": self.ruleset.id} | {side: sheets for side, sheets in sides.items() if sheets}


@dataclass
class ReadRow:
    row: Row
    fighter: Listed | None = None
    """With mistakes, its sheet is as it was typed. None if it has no side, or is passed over."""
    mistakes: dict[int | None, str] = field(default_factory=dict)
    """By column, or under None for the whole row."""
    passed_over: str = ""
    """Why it is rightly no fighter for this destination."""


def read_roster(
    content: bytes,
    ruleset: Ruleset,
    rules: Form | None = None,
    encoding: str | None = None,
    worksheet: str | None = None,
    into: Into = Into.ENCOUNTER,
    columns: Mapping[str, str] | None = None,
    skip_bad: bool = False,
) -> Roster:
    """`columns` gives a key, or nothing, for a heading or a column's letter."""
    vocabulary, columns = Vocabulary(ruleset.sheet, into is Into.BESTIARY), columns or {}
    named = set(map(fold_heading, columns)) - {""}
    grids = read_grids(
        content, lambda text: vocabulary.is_known(text) or fold_heading(text) in named, encoding
    )
    grid, *others = (
        _worksheet_named(grids, worksheet) if worksheet else likeliest_grids(grids, vocabulary, into)
    )
    if others:
        titles = listing((quoted(each.title) for each in (grid, *others)), "and")
        raise WhichWorksheet(f"{titles} each have a list: name one")
    chosen = {_column_named(grid, name): _key_named(vocabulary, key) for name, key in columns.items()}
    unread = [each.title for each in grids if each is not grid and _keys_named(each, vocabulary) >= 2]
    if unread and not worksheet:
        note = f"{quoted(grid.title)} is read, and not {listing(map(quoted, unread))}"
        grid = grid._replace(doubts=(*grid.doubts, note))
    return Reading(grid, ruleset, rules or ruleset.house_rules(), into, chosen).roster(skip_bad)


def likeliest_grids(grids: Sequence[Grid], vocabulary: Vocabulary, into: Into) -> list[Grid]:
    """More than one if there is no telling which is meant."""

    def likelihood(grid: Grid) -> tuple[bool, ...]:
        keys = {
            each.key for heading in grid.headings for each in vocabulary.meanings(heading) if each.is_own_name
        }
        fits = SIDE in keys if into is Into.ENCOUNTER else vocabulary.side_called(grid.title) is into.side
        return bool(grid.rows), _keys_named(grid, vocabulary) >= 2, fits, bool(grid.headings)

    if not any(grid.headings for grid in grids):
        raise BadInput("the file is empty")
    best = max(map(likelihood, grids))
    return [grid for grid in grids if likelihood(grid) == best]


def _keys_named(grid: Grid, vocabulary: Vocabulary) -> int:
    return sum(map(vocabulary.is_known, grid.headings)) if grid.rows else 0


def _worksheet_named(grids: Sequence[Grid], title: str) -> list[Grid]:
    if found := [grid for grid in grids if fold_name(grid.title) == fold_name(title)]:
        return found[:1]
    titles = [grid.title for grid in grids if grid.title]
    raise BadInput(f"there is no worksheet {quoted(title)}: {suggestion(title, titles)}")


def _column_named(grid: Grid, name: str) -> int:
    letters = [column_name(at) for at in range(len(grid.headings))]
    for names, fold in ((grid.headings, fold_name), (grid.headings, fold_heading), (letters, fold_name)):
        found = [at for at, each in enumerate(names) if fold(each) and fold(each) == fold(name)]
        if len(found) > 1:
            raise Ambiguous(
                f"columns {listing((letters[at] for at in found), 'and')} are each {quoted(name)}: give a letter"
            )
        if found:
            return found[0]
    choices = [heading or letter for heading, letter in zip(grid.headings, letters, strict=True)]
    raise BadInput(f"there is no column {quoted(name)}: {suggestion(name, choices)}")


def _key_named(vocabulary: Vocabulary, name: str) -> str | None:
    if name and not vocabulary.is_known(name):
        raise BadInput(f"unknown key {quoted(name)}: {suggestion(name, vocabulary.keys)}")
    return vocabulary.meanings(name)[0].key if name else None


class Reading:
    """A grid read for one system and destination. Its mistakes are kept, to be shown where they are."""

    def __init__(
        self, grid: Grid, ruleset: Ruleset, rules: Form, into: Into, chosen: Mapping[int, str | None]
    ) -> None:
        if len(grid.rows) > limits.ROWS_IN_A_LIST:
            raise BadInput(f"the list is past the limit of {limits.ROWS_IN_A_LIST:,} rows")
        self.grid, self.ruleset, self.rules, self.into = grid, ruleset, rules, into
        self.vocabulary = Vocabulary(ruleset.sheet, into is Into.BESTIARY)
        self.columns = match_columns(grid, self.vocabulary, chosen, self._fits)
        self._read = [column for column in self.columns if column.key]
        self._at = {column.key: column.at for column in self._read}
        self.rows = [read for row in grid.rows if (read := self._read_row(row))]

    @property
    def bad_rows(self) -> list[ReadRow]:
        return [row for row in self.rows if row.mistakes]

    @property
    def missing(self) -> list[str]:
        """The keys that every sheet needs, and that no column is read as."""
        return [
            key for key, each in self.vocabulary.fields.items() if each.is_required() and key not in self._at
        ]

    def roster(self, skip_bad: bool = False) -> Roster:
        self.require_columns()
        good = [row.fighter for row in self.rows if row.fighter and not row.mistakes]
        if self.bad_rows and not (skip_bad and good):
            mistakes = all_mistakes([line for row in self.bad_rows for line in self.mistakes_in(row)])
            raise (BadRows if good else BadInput)("\n".join([*self.summary(), str(mistakes)]))
        if not good:
            raise BadInput(
                "\n".join([*self.summary(), f"there are no fighters for the {self.into} in the list"])
            )
        skipped = [line for row in self.bad_rows[:NAMES_TOLD] for line in self.mistakes_in(row)[:1]]
        if self.bad_rows:
            skipped.append(f"left out for mistakes: {_rows(self.bad_rows, most=len(self.bad_rows))}")
        roster = Roster(self.ruleset, good, [*skipped, *self.summary()])
        if self.into is Into.ENCOUNTER:
            self._check_as_a_fight(roster)
        return roster

    def require_columns(self) -> None:
        problems = [f"no column is read as {listing(self.missing)}, which every fighter needs"] * bool(
            self.missing
        )
        earlier: dict[str | None, int] = {}
        for column in self.columns:
            other = column.rival if column.key not in self.vocabulary.fields else earlier.get(column.key)
            earlier[column.key] = column.at
            if other is not None:
                key = next(each.key for each in self.columns if each.at == other)
                problems.append(
                    f"columns {column_name(other)} and {column_name(column.at)} are both {key}: keep one"
                )
        if problems:
            raise BadColumns("\n".join([*self._about_columns(), *problems]))

    def mistakes_in(self, read: ReadRow) -> list[str]:
        name = read.row.cell(self._at["name"]) if "name" in self._at else ""
        place = f"row {read.row.number}" + (f", {quoted(name)}" if name else "")
        headings = {at: f"{heading or column_name(at)}: " for at, heading in enumerate(self.grid.headings)}
        return [f"{place}: {'' if at is None else headings[at]}{said}" for at, said in read.mistakes.items()]

    def summary(self) -> list[str]:
        """All that was not taken just as it stands."""
        passed_over: dict[str, list[ReadRow]] = {}
        for row in self.rows:
            if row.passed_over:
                passed_over.setdefault(row.passed_over, []).append(row)
        lines = [
            *self.grid.doubts,
            *(f"left out, as {why}: {_rows(rows)}" for why, rows in passed_over.items()),
        ]
        if self.into is Into.ENCOUNTER and SIDE not in self._at:
            lines.append(f"no column gives a side, so all are {self._usual_side}")
        return [*lines, *self._about_columns()]

    def _about_columns(self) -> Iterator[str]:
        if renamed := [
            each for each in self._read if fold_heading(each.heading) != fold_heading(each.key or "")
        ]:
            yield f"read {listing((f'{column.label} as {column.key}' for column in renamed), 'and')}"
        left_out = sorted((each for each in self.columns if not each.key), key=lambda each: not each.why_not)
        if left_out:
            labels = [each.label + (f" ({each.why_not})" if each.why_not else "") for each in left_out]
            yield f"left out: {_some(labels, most=5 * NAMES_TOLD)}"
            if defaults := list(self._defaults()):
                yield f"at their defaults: {_some(defaults, most=2 * NAMES_TOLD)}"

    def _defaults(self) -> Iterator[str]:
        for key, each in self.vocabulary.fields.items():
            if key not in (*self._at, "count", "secret", "prefers") and not each.is_required():
                default = None if left_out_means(each) else default_of(each)
                yield f"{key} {default}" if default and isinstance(default, int | str) else key

    @property
    def _usual_side(self) -> Side:
        titled = self.vocabulary.side_called(self.grid.title) if self.into is Into.ENCOUNTER else None
        return titled or self.into.side

    def _fits(self, key: str, cell: str) -> bool:
        if key not in self.vocabulary.fields:
            return key != SIDE or self.vocabulary.side_called(cell) is not None
        try:
            read_sheet(
                self.ruleset, self.rules, Side.ENEMIES, {key: read_cell(cell, self.vocabulary.fields[key])}
            )
        except BadForm as error:
            return not any(keys[:1] == (key,) for keys in error.by_keys)
        except BadInput:
            return False
        return True

    def _read_row(self, row: Row) -> ReadRow | None:
        fields = self.vocabulary.fields
        filled = [each for each in self._read if not is_blank(row.cell(each.at), fields.get(each.key or ""))]
        if not filled:
            return None
        cells = {column.key: row.cell(column.at) for column in filled}
        read, side = ReadRow(row), self.vocabulary.side_called(cells.get(SIDE, ""))
        if side is None and fold_heading(cells.get("name", "")) in _TOTALS:
            return ReadRow(row, passed_over="totals")
        if side and self.into is not Into.ENCOUNTER and side is not self.into.side:
            return ReadRow(row, passed_over=str(side))
        if any(row.cells[len(self.grid.headings) :]):
            read.mistakes[None] = (
                "it has more cells than the headings: put quotes around a cell with a separator"
            )
        elif list(cells) == ["name"] and len(self._read) > 2:
            read.mistakes[None] = "it has only a name: if it is no fighter, leave it out"
        elif side is None and (SIDE in cells or (SIDE in self._at and self.into is Into.ENCOUNTER)):
            found = f"not {quoted(cells[SIDE])}" if SIDE in cells else "and is empty"
            read.mistakes[self._at[SIDE]] = f"should be hero or enemy, {found}"
        else:
            side = side or self._usual_side
            sheet = self._sheet(side, [column for column in filled if column.key in fields], read)
            extras = [column for column in filled if column.key not in fields]
            tags = [tag for each in extras if each.key == TAGS for tag in _tags(each, row.cell(each.at))]
            notes = [read_text(row.cell(each.at)) for each in extras if each.key == NOTES]
            read.fighter = Listed(side, sheet, tuple(dict.fromkeys(tags)), "\n".join(notes))
        return read

    def _sheet(self, side: Side, columns: Sequence[Column], read: ReadRow) -> dict[str, Any]:
        typed: dict[str, Any] = {}
        for at, _, key, *_ in columns:
            assert key is not None
            try:
                typed[key] = read_cell(read.row.cell(at), self.vocabulary.fields[key])
            except BadInput as error:
                typed[key], read.mistakes[at] = read.row.cell(at), str(error)
        try:
            sheet = read_sheet(self.ruleset, self.rules, side, typed).stated()
        except BadForm as error:
            for keys, complaint in error.by_keys.items():
                key = str(keys[0]) if keys else None
                if key not in self.missing:
                    inner = [f"number {each + 1}" if isinstance(each, int) else each for each in keys[1:]]
                    said = (
                        "it is empty, and every fighter needs it" if key and key not in typed else complaint
                    )
                    read.mistakes.setdefault(self._at.get(key), ": ".join([*inner, said]))
        except BadInput:
            read.mistakes[self._at.get("secret")] = "only an enemy can be secret"
        else:
            return typed if read.mistakes else sheet
        return typed

    def require_room(self, fighters: Sequence[Listed]) -> None:
        """In one fight."""
        counts = (fighter.sheet.get("count", 1) for fighter in fighters)
        if (total := sum(count if isinstance(count, int) else 1 for count in counts)) > limits.FIGHTERS:
            raise TooManyFighters(
                f"{total:,} are too many fighters: the limit is {limits.FIGHTERS} in a fight, but a bestiary can hold them"
            )

    def _check_as_a_fight(self, roster: Roster) -> None:
        self.require_room(roster.fighters)
        if "enemies" in roster.tables:
            read_outline(self.ruleset, Outline(house_rules=self.rules.stated(), **roster.tables))
        else:
            roster.notes.append("there are no enemies: the encounter needs one before it can be fought")


def _tags(column: Column, cell: str) -> list[str]:
    """A figure keeps its heading, as in `CR 1/4`."""
    if fold_key(column.heading) == TAGS:
        return read_words(cell)
    words = read_words(cell) if cell[0].isalpha() or cell[0] in "[{" else [cell]
    return [word if word[0].isalpha() else f"{column.heading} {word}".strip() for word in words]


def _rows(rows: Sequence[ReadRow], most: int = NAMES_TOLD) -> str:
    return f"row{'s' * (len(rows) > 1)} {_some([str(each.row.number) for each in rows], most)}"


def _some(words: Sequence[str], most: int) -> str:
    return listing([*words[:most], f"{len(words) - most:,} more"] if len(words) > most else words, "and")
