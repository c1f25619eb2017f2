"""Telling of all that was not taken from a list just as it stands."""

from collections.abc import Iterator, Sequence

from affray.kit import Sheet
from affray.plugins.manual import default_of, left_out_means
from affray.rosters.columns import Column
from affray.rosters.headings import Vocabulary, fold_heading
from affray.rosters.rows import Listed, ReadRow
from affray.spelling import fold_name, listing

ROWS_TOLD, COLUMNS_TOLD, KEYS_TOLD = 12, 60, 24
COLUMNS_LEFT_OUT = "left out: "


def about_rows(rows: Sequence[ReadRow]) -> Iterator[str]:
    for why in dict.fromkeys(row.passed_over for row in rows if row.passed_over):
        yield f"left out, {why}: {row_numbers([row for row in rows if row.passed_over == why])}"
    if bare := [
        row for row in rows if row.fighter and not row.mistakes and list(row.fighter.sheet) == ["name"]
    ]:
        yield f"taken with only a name: {row_numbers(bare)}"


def about_namesakes(rows: Sequence[ReadRow]) -> Iterator[str]:
    first: dict[str, Listed] = {}
    if later := [
        row
        for row in rows
        if row.fighter
        and not row.mistakes
        and first.setdefault(fold_name(row.fighter.sheet.get("name", "")), row.fighter) != row.fighter
    ]:
        yield f"numbered, as an earlier row has the same name: {row_numbers(later)}"


def about_empty_cells(
    rows: Sequence[ReadRow], columns: Sequence[Column], vocabulary: Vocabulary
) -> Iterator[str]:
    """Only where the default is a figure that nobody would take an empty cell for."""
    figures = default_figures(vocabulary)
    for key in (column.key for column in columns if column.key and figures.get(column.key)):
        if empty := [row for row in rows if row.fighter and key not in row.fighter.sheet]:
            yield f"empty, so {key} {figures[key]}: {row_numbers(empty)}"


def about_columns(columns: Sequence[Column], vocabulary: Vocabulary) -> Iterator[str]:
    renamed = [each for each in columns if each.key and fold_heading(each.heading) != fold_heading(each.key)]
    if renamed:
        yield f"read {listing((f'{column.label} as {column.key}' for column in renamed), 'and')}"
    if left_out := sorted((each for each in columns if not each.key), key=lambda each: not each.why_not):
        labels = [each.label + (f" ({each.why_not})" if each.why_not else "") for each in left_out]
        yield COLUMNS_LEFT_OUT + listing(labels, "and", COLUMNS_TOLD)
        read = {column.key for column in columns}
        defaults = [
            f"{key} {figure}".strip()
            for key, figure in default_figures(vocabulary).items()
            if key not in read
        ]
        if defaults:
            yield f"at their defaults: {listing(defaults, 'and', KEYS_TOLD)}"


def row_numbers(rows: Sequence[ReadRow], most: int = ROWS_TOLD) -> str:
    return f"row{'s' * (len(rows) > 1)} {listing((str(each.row.number) for each in rows), 'and', most)}"


def default_figures(vocabulary: Vocabulary) -> dict[str, str]:
    """The system's own keys that have a default, each with its figure unless that is nothing."""
    defaults = {
        key: None if left_out_means(field) else default_of(field)
        for key, field in vocabulary.fields.items()
        if not field.is_required() and (key == "hp" or key not in Sheet.model_fields)
    }
    return {
        key: str(value) if value and isinstance(value, int | str) and value != "none" else ""
        for key, value in defaults.items()
    }
