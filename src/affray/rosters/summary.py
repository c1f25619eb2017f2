"""Telling of all that was not taken from a list just as it stands."""

from collections.abc import Iterator, Sequence

from affray.kit import Sheet
from affray.plugins.manual import default_of, left_out_means
from affray.rosters.columns import Column
from affray.rosters.headings import Vocabulary, fold_heading
from affray.rosters.rows import ReadRow
from affray.spelling import listing

ROWS_TOLD, COLUMNS_TOLD, KEYS_TOLD = 12, 60, 24
COLUMNS_LEFT_OUT = "left out: "


def about_rows(rows: Sequence[ReadRow]) -> Iterator[str]:
    for why in dict.fromkeys(row.passed_over for row in rows if row.passed_over):
        yield f"left out, {why}: {row_numbers([row for row in rows if row.passed_over == why])}"


def about_columns(columns: Sequence[Column], vocabulary: Vocabulary) -> Iterator[str]:
    renamed = [each for each in columns if each.key and fold_heading(each.heading) != fold_heading(each.key)]
    if renamed:
        yield f"read {listing((f'{column.label} as {column.key}' for column in renamed), 'and')}"
    if left_out := sorted((each for each in columns if not each.key), key=lambda each: not each.why_not):
        labels = [each.label + (f" ({each.why_not})" if each.why_not else "") for each in left_out]
        yield COLUMNS_LEFT_OUT + _some(labels, COLUMNS_TOLD)
        if defaults := list(_defaults(vocabulary, {column.key for column in columns})):
            yield f"at their defaults: {_some(defaults, KEYS_TOLD)}"


def row_numbers(rows: Sequence[ReadRow], most: int = ROWS_TOLD) -> str:
    return f"row{'s' * (len(rows) > 1)} {_some([str(each.row.number) for each in rows], most)}"


def _defaults(vocabulary: Vocabulary, read: set[str | None]) -> Iterator[str]:
    """Of the system's own keys, each with its figure unless that is nothing."""
    for key, field in vocabulary.fields.items():
        if key not in read and not field.is_required() and (key == "hp" or key not in Sheet.model_fields):
            default = None if left_out_means(field) else default_of(field)
            yield f"{key} {default}" if default and isinstance(default, int | str) else key


def _some(words: Sequence[str], most: int) -> str:
    return listing([*words[:most], f"{len(words) - most:,} more"] if len(words) > most else words, "and")
