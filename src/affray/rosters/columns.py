"""Which key each column of a list is read as, or why it is left out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from affray.rosters.cells import is_blank
from affray.rosters.grids import Grid
from affray.rosters.headings import SIDE, Meaning, Vocabulary
from affray.rosters.worksheets import column_name
from affray.spelling import quoted

CELLS_TRIED = 40
FEWEST_TO_GIVE_UP_ON = 5

Fits = Callable[[str, str], bool]
"""Whether a key can hold a cell."""


class Column(NamedTuple):
    at: int
    heading: str
    key: str | None = None
    why_not: str = ""
    """For one that is left out though its heading is known, or nearly."""
    rival: int | None = None
    """An earlier column that is read, and has no better claim to the key."""

    @property
    def label(self) -> str:
        return quoted(self.heading) if self.heading else f"column {column_name(self.at)}"


def match_columns(
    grid: Grid, vocabulary: Vocabulary, chosen: Mapping[int, str | None], fits: Fits
) -> list[Column]:
    """Each column that has a heading or a cell. `chosen` has the keys that the user has given to some."""
    columns: dict[int, Column] = {}
    claims: list[tuple[Meaning, Column, list[str]]] = []
    for at, heading in enumerate(grid.headings):
        cells = [row.cell(at) for row in grid.rows]
        if at in chosen:
            key = chosen[at]
            rivals = (
                each.at for each in columns.values() if each.key == key and _has_one_column(key, vocabulary)
            )
            columns[at] = Column(at, heading, key, rival=next(rivals, None))
        elif heading or any(cells):
            meaning, why_not = _meaning_of(heading, cells, vocabulary, fits)
            columns[at] = Column(at, heading, why_not=why_not)
            claims += [(meaning, columns[at], cells)] if meaning else []
    taken = {column.key: (column, -1) for column in columns.values()}
    for (key, doubt, _), column, cells in sorted(
        claims, key=lambda claim: (not any(claim[2]), claim[0].doubt)
    ):
        if key not in taken or not _has_one_column(key, vocabulary):
            taken[key] = column, doubt
            columns[column.at] = column._replace(key=key)
        else:
            other, its_doubt = taken[key]
            is_tied = doubt == its_doubt and any(cells) and cells != [row.cell(other.at) for row in grid.rows]
            why_not = f"{other.label} is read as {key}"
            columns[column.at] = column._replace(why_not=why_not, rival=other.at if is_tied else None)
    return list(_with_hints(list(columns.values()), vocabulary, chosen))


def _has_one_column(key: str | None, vocabulary: Vocabulary) -> bool:
    return key == SIDE or key in vocabulary.fields


def _meaning_of(
    heading: str, cells: list[str], vocabulary: Vocabulary, fits: Fits
) -> tuple[Meaning | None, str]:
    """A heading is not enough where the cells say otherwise: `Attacks` may be prose, and `No.` an index."""
    why_not = ""
    for meaning in vocabulary.meanings(heading):
        key, field = meaning.key, vocabulary.fields.get(meaning.key)
        filled = [cell for cell in cells if not is_blank(cell, field)]
        tried = filled[:: len(filled) // CELLS_TRIED + 1]
        misfits = [cell for cell in tried if not fits(key, cell)]
        if key == SIDE and not meaning.is_own_name:
            if 2 * len(misfits) >= len(tried):
                continue
        elif key == "count" and not meaning.is_own_name and _number_the_rows(filled):
            why_not = "it numbers the rows"
            continue
        elif (
            field and not field.is_required() and len(misfits) >= max(FEWEST_TO_GIVE_UP_ON, 0.8 * len(tried))
        ):
            why_not = f"{key} cannot be {quoted(misfits[0][:30])}"
            continue
        return meaning, ""
    return None, why_not


def _number_the_rows(cells: Sequence[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    is_long_and_all_differ = len(numbers) >= 20 and len(set(numbers)) == len(numbers)
    return is_long_and_all_differ or (len(numbers) >= 3 and numbers == list(range(1, len(numbers) + 1)))


def _with_hints(
    columns: list[Column], vocabulary: Vocabulary, chosen: Mapping[int, str | None]
) -> Iterator[Column]:
    read = {column.key for column in columns}
    for column in columns:
        is_unknown = column.at not in chosen and not vocabulary.is_known(column.heading)
        key = vocabulary.misspelt(column.heading) if is_unknown else None
        yield column._replace(why_not=f"did you mean {key}?") if key and key not in read else column
