"""The visible worksheets of an xlsx, ods or xls file."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers.expat import ExpatError

import xlrd
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from affray.errors import BadInput
from affray.rosters.ods import read_ods
from affray.rosters.worksheets import (
    Merged,
    Worksheet,
    as_text,
    fill_down,
    require_few_cells,
    require_unpacked_size,
)
from affray.rosters.xlsx_survey import require_readable_xlsx

_DAMAGE = (
    CalamineError,
    xlrd.XLRDError,
    xlrd.compdoc.CompDocError,
    xlrd.formula.FormulaError,
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    ExpatError,
    ArithmeticError,
    AssertionError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def read_worksheets(content: bytes) -> list[Worksheet]:
    try:
        if not content.startswith(b"PK"):
            return list(_read_xls(content))
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            require_unpacked_size(sum(part.file_size for part in archive.infolist()))
            if "content.xml" in archive.namelist():
                return read_ods(archive.read("content.xml"))
            if "xl/workbook.bin" in archive.namelist():
                raise BadInput("this workbook is xlsb: save it as xlsx or CSV")
            require_readable_xlsx(archive)
        return list(_read_xlsx(content))
    except BadInput:
        raise
    except _DAMAGE as error:
        raise BadInput(
            f"this is no workbook, or a damaged one, or one with a password ({error}): save it again"
        ) from None


def _read_xlsx(content: bytes) -> Iterator[Worksheet]:
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
                rows = [
                    [value.value if isinstance(value, CellError) else as_text(value) for value in row]
                    for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
                ]
                merged = (
                    Merged(top, bottom, column) for (top, column), (bottom, _) in sheet.merged_cell_ranges
                )
                yield Worksheet(about.name, fill_down(rows, merged))


def _read_xls(content: bytes) -> Iterator[Worksheet]:
    """Not with calamine, which ends the whole program on some damaged files."""
    book = xlrd.open_workbook(
        file_contents=content, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
    )
    cells = 0
    for sheet in book.sheets():
        if not sheet.visibility:
            rows = []
            for number, row in enumerate(sheet.get_rows(), 1):
                while row and row[-1].value == "":
                    row.pop()
                require_few_cells(cells := cells + len(row), number, len(row))
                rows.append([_xls_text(cell, book.datemode) for cell in row])
            merged = (Merged(top, end - 1, column) for top, end, column, _ in sheet.merged_cells)
            yield Worksheet(sheet.name, fill_down(rows, merged))


def _xls_text(cell: xlrd.sheet.Cell, date_mode: int) -> str:
    match cell.ctype:
        case xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        case xlrd.XL_CELL_BOOLEAN:
            return str(bool(cell.value))
        case xlrd.XL_CELL_DATE:  # such as a spreadsheet makes of 3/4, and which must not pass for a number
            return str(xlrd.xldate_as_datetime(cell.value, date_mode).date())
    return as_text(cell.value)
