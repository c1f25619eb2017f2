"""A roster: a list with a fighter in each row, and the keys of a sheet as headings."""

from collections.abc import Collection, Mapping, Sequence
from enum import auto
from typing import Any, NamedTuple

from affray import limits
from affray.encounters.forms import all_mistakes
from affray.encounters.reading import Outline, read_outline
from affray.errors import Ambiguous, BadInput
from affray.kit import Choice, Form, Ruleset, Side
from affray.rosters.columns import match_columns
from affray.rosters.grids import Grid, read_grids
from affray.rosters.headings import SIDE, Vocabulary, fold_heading
from affray.rosters.rows import Listed, ReadRow, RowReader
from affray.rosters.summary import (
    ROWS_TOLD,
    about_columns,
    about_empty_cells,
    about_namesakes,
    about_rows,
    row_numbers,
)
from affray.rosters.worksheets import column_name
from affray.spelling import fold_name, listing, quoted, suggestion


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
        self,
        grid: Grid,
        ruleset: Ruleset,
        rules: Form,
        into: Into,
        chosen: Mapping[int, str | None],
        dropped: Collection[int] = (),
    ) -> None:
        if len(grid.rows) > limits.ROWS_IN_A_LIST:
            raise BadInput(f"the list is past the limit of {limits.ROWS_IN_A_LIST:,} rows")
        self.grid, self.ruleset, self.rules, self.into = grid, ruleset, rules, into
        self.vocabulary = Vocabulary(ruleset.sheet, into is Into.BESTIARY)
        is_a_fight = into is Into.ENCOUNTER
        self._usual_side = (is_a_fight and self.vocabulary.side_called(grid.title)) or into.side
        reader = RowReader(ruleset, rules, self.vocabulary, self._usual_side, is_a_fight)
        self.columns = match_columns(grid, self.vocabulary, chosen, reader.fits)
        read = [column for column in self.columns if column.key]
        self._places = {column.key: column.at for column in read}
        rows = (
            ReadRow(row, passed_over="by choice")
            if row.number in dropped
            else reader.read(row, read, len(grid.headings))
            for row in grid.rows
        )
        self.rows = [row for row in rows if row] or [ReadRow(row) for row in grid.rows]
        self.bad_rows = [row for row in self.rows if row.mistakes]
        self.fighters = [row.fighter for row in self.rows if row.fighter and not row.mistakes]

    def roster(self, skip_bad: bool = False) -> Roster:
        if problems := self._problems_with_columns():
            raise BadColumns("\n".join([*about_columns(self.columns, self.vocabulary), *problems]))
        if self.bad_rows and not (skip_bad and self.fighters):
            mistakes = all_mistakes([line for row in self.bad_rows for line in self._placed_mistakes(row)])
            raise (BadRows if self.fighters else BadInput)("\n".join([*self.summary(), str(mistakes)]))
        if problem := self._problem_with(self.fighters):
            raise (TooManyFighters if self.fighters else BadInput)("\n".join([*self.summary(), problem]))
        roster = self._roster_without(self.bad_rows, self.fighters)
        if self.into is Into.ENCOUNTER and "enemies" in roster.tables:
            read_outline(self.ruleset, Outline(house_rules=self.rules.stated(), **roster.tables))
        elif self.into is Into.ENCOUNTER:
            roster.notes.append("there are no enemies: the encounter needs one before it can be fought")
        return roster

    def draft(self) -> Roster:
        """With the fighters whose cells have mistakes, for these to be mended in the encounter."""
        if problems := self.problems():
            raise BadInput("\n".join(problems))
        return self._roster_without([row for row in self.bad_rows if not row.fighter], self._drafted)

    def problems(self) -> list[str]:
        """What keeps even the good rows from being taken."""
        problem = self._problem_with(self._drafted if self.into is Into.ENCOUNTER else self.fighters)
        return self._problems_with_columns() or [problem] * bool(problem)

    def summary(self) -> list[str]:
        lines = [
            *self.grid.doubts,
            *about_rows(self.rows),
            *about_empty_cells(self.rows, self.columns, self.vocabulary),
        ]
        if self.into is not Into.ENCOUNTER:
            lines += about_namesakes(self.rows)
        elif SIDE not in self._places:
            lines.append(f"no column gives a side, so all are {self._usual_side}")
        return [*lines, *about_columns(self.columns, self.vocabulary)]

    def mistakes_in(self, read: ReadRow) -> list[str]:
        return [
            said if at is None else f"{self.grid.headings[at] or column_name(at)}: {said}"
            for at, said in read.mistakes.items()
        ]

    @property
    def _drafted(self) -> list[Listed]:
        return [row.fighter for row in self.rows if row.fighter]

    def _placed_mistakes(self, read: ReadRow) -> list[str]:
        name = read.row.cell(self._places["name"]) if "name" in self._places else ""
        place = f"row {read.row.number}" + (f", {quoted(name)}" if name else "")
        return [f"{place}: {mistake}" for mistake in self.mistakes_in(read)]

    def _roster_without(self, skipped: Sequence[ReadRow], fighters: list[Listed]) -> Roster:
        notes = [self._placed_mistakes(row)[0] for row in skipped[:ROWS_TOLD]]
        if skipped:
            notes.append(f"left out for mistakes: {row_numbers(skipped, most=len(skipped))}")
        return Roster(self.ruleset, fighters, [*notes, *self.summary()])

    def _problems_with_columns(self) -> list[str]:
        fields = self.vocabulary.fields
        missing = [key for key, field in fields.items() if field.is_required() and key not in self._places]
        keys = {column.at: column.key for column in self.columns}
        return [f"no column is read as {listing(missing)}, which every fighter needs"] * bool(missing) + [
            f"columns {column_name(each.rival)} and {column_name(each.at)} are both {keys[each.rival]}: keep one"
            for each in self.columns
            if each.rival is not None
        ]

    def _problem_with(self, fighters: Sequence[Listed]) -> str:
        counts = (fighter.sheet.get("count", 1) for fighter in fighters)
        total = sum(count if isinstance(count, int) else 1 for count in counts)
        if self.into is Into.ENCOUNTER and total > limits.FIGHTERS:
            return (
                f"{total:,} are too many fighters: the limit is {limits.FIGHTERS} in a fight, "
                "but the bestiary can hold them"
            )
        return "" if fighters else f"there are no fighters for the {self.into} in the list"
