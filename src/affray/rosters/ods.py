"""An OpenDocument spreadsheet.

Calamine reads these too, but gives no merged cells, takes #DIV/0! for an empty cell, and lays out
every repeat of a row, of which a small file can ask for billions.
"""

from xml.parsers import expat

from affray.rosters.worksheets import (
    Merged,
    Worksheet,
    as_text,
    fill_down,
    no_saved_value,
    require_few_cells,
    require_unpacked_size,
)

_NO_PART_OF_THE_TEXT = ("annotation", "shapes", "frame", "custom-shape", "dde-links", "tracked-changes")


def read_ods(xml: bytes) -> list[Worksheet]:
    reader = _Reader()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = reader.text, _refuse_doctype
    parser.Parse(xml, True)
    return reader.worksheets


def _refuse_doctype(*_: object) -> None:
    raise ValueError("it declares a document type")


class _Reader:
    """Empty rows and cells are only counted, until something comes after them."""

    def __init__(self) -> None:
        self.worksheets: list[Worksheet] = []
        self.hidden_styles: set[str] = set()
        self.open: dict[str, dict[str, str]] = {}
        """The attributes of each element that has begun and not ended."""
        self.passing_over = self.cells = self.characters = 0
        self.rows: list[list[str]] = []
        self.merged: list[Merged] = []
        self.row: list[str] = []
        self.paragraphs: list[list[str]] = []
        self.height = self.width = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if self.passing_over or name in _NO_PART_OF_THE_TEXT:
            self.passing_over += 1
            return
        self.open[name] = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        match name:
            case "table-properties" if self.open[name].get("display") == "false":
                self.hidden_styles.add(self.open["style"]["name"])
            case "p":
                self.paragraphs.append([])
            case "s" | "tab":
                self.text(" ")
            case "line-break":
                self.text("\n")

    def text(self, text: str) -> None:
        if "p" in self.open and not self.passing_over:
            self.paragraphs[-1].append(text)

    def end(self, tag: str) -> None:
        if self.passing_over:
            self.passing_over -= 1
            return
        name = tag.rpartition(":")[2]
        attributes = self.open.pop(name, {})
        match name:
            case "table-cell" | "covered-table-cell":
                self._end_cell(attributes)
            case "table-row":
                self._end_row(_count(attributes, "number-rows-repeated"))
            case "table":
                if attributes.get("style-name") not in self.hidden_styles:
                    self.worksheets.append(
                        Worksheet(attributes.get("name", ""), fill_down(self.rows, self.merged))
                    )
                self.rows, self.merged, self.height = [], [], 0

    def _end_cell(self, attributes: dict[str, str]) -> None:
        repeats, column = _count(attributes, "number-columns-repeated"), self.width
        self.width += repeats
        if "formula" in attributes and not self.paragraphs and "value-type" not in attributes:
            raise no_saved_value(self.height + 1, column + 1)
        text, self.paragraphs = _shown(attributes, "\n".join(map("".join, self.paragraphs))), []
        if text:
            require_few_cells(self.cells + self.width, self.height + 1, self.width)
            self.row += [""] * (column - len(self.row)) + [text] * repeats
            if below := _count(attributes, "number-rows-spanned") - 1:
                self.merged.append(Merged(self.height, self.height + below, column))

    def _end_row(self, repeats: int) -> None:
        if self.row:
            skipped = self.height - len(self.rows)
            self.cells += skipped + repeats * len(self.row)
            self.characters += repeats * sum(map(len, self.row))
            require_few_cells(self.cells, self.height + repeats, len(self.row))
            require_unpacked_size(self.characters)
            self.rows += [[] for _ in range(skipped)] + [self.row.copy() for _ in range(repeats)]
        self.height, self.row, self.width = self.height + repeats, [], 0


def _count(attributes: dict[str, str], name: str) -> int:
    return max(1, int(attributes.get(name, 1)))


def _shown(attributes: dict[str, str], text: str) -> str:
    """A number's text has been rounded, grouped and translated for the screen, so its value is taken."""
    match attributes.get("value-type"):
        case "float" | "percentage" | "currency":
            return as_text(float(attributes["value"]))
        case "boolean":
            return str(attributes["boolean-value"] == "true")
        case "date":
            return attributes["date-value"]
    return text or attributes.get("string-value", "")
