"""The visible worksheets of an xlsx file."""

import io
import zipfile
import zlib
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from affray.errors import BadInput
from affray.rosters.workbook_survey import require_readable_workbook

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
)


def read_worksheets(content: bytes) -> list[tuple[str, list[list[str]]]]:
    """Each with its name, and its rows from cell A1."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if {"content.xml", "xl/workbook.bin"} & set(archive.namelist()):
                raise BadInput("this workbook is ods or xlsb: save it as xlsx or CSV")
            require_readable_workbook(archive)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            return [
                (sheet.name, _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)))
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
    except BadInput:
        raise
    except _DAMAGE as error:
        raise BadInput(f"this is no xlsx workbook, or a damaged one ({error}): save it again") from None


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[value if isinstance(value, str) else _as_text(value) for value in row] for row in values]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        # A cell that is merged down several rows speaks for each of them.
        for below in range(top + 1, min(bottom + 1, len(rows))):
            if column >= len(rows[top]) or not rows[top][column] or rows[below][column]:
                break
            rows[below][column] = rows[top][column]
    return rows


def _as_text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet keeps: 0.1 * 3 * 10 is 3 there
    return str(value)
