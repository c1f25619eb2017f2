"""What the xlsx reader does not guard against, looked for before it runs.

The reader lays a worksheet out as a full rectangle, and gives each cell its own copy of a shared
text. So a small file with one far-away cell can ask for more memory than there is. It also takes
a formula that was never worked out for an empty cell.
"""

import re
from collections import Counter
from xml.parsers import expat
from zipfile import ZipFile

from affray.rosters.worksheets import no_saved_value, require_few_cells, require_unpacked_size


def require_readable_xlsx(archive: ZipFile) -> None:
    unpacked = sum(part.file_size for part in archive.infolist())
    survey = _Survey()
    for part in archive.infolist():
        content = archive.read(part)  # which fails if the part is not of the size that it claims
        if part.filename.lower().endswith(".xml"):
            survey.take_in(content)
    require_unpacked_size(unpacked + survey.repeated_text())


class _Survey:
    def __init__(self) -> None:
        self.cells = 0
        self.text_lengths: list[int] = []
        self.text_uses: Counter[int] = Counter()

    def take_in(self, xml: bytes) -> None:
        self.row = self.column = self.height = self.width = 0
        self.kind = ""
        self.in_cells = self.awaits_value = self.in_value = self.in_shared_texts = False
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._element, self._text
        parser.StartDoctypeDeclHandler = self._doctype
        parser.Parse(xml, True)
        self._require_value()
        self.cells += self.height * self.width

    def repeated_text(self) -> int:
        return sum(length * max(self.text_uses[at] - 1, 0) for at, length in enumerate(self.text_lengths))

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        self.in_value = name == "v"
        match name:
            case "sheetData":
                self.in_cells = True
            case "extLst":  # validations and formats there have formulas too
                self.in_cells = False
            case "f" if self.in_cells:
                self.awaits_value = self.kind != "str"  # which may rightly be empty
            case "c":
                self._require_value()
                self.kind = attributes.get("t", "")
                self.column += 1
                if place := re.fullmatch(r"([A-Z]{1,7})(\d+)", attributes.get("r", "").upper()):
                    self.row, self.column = int(place[2]), 0
                    for letter in place[1]:
                        self.column = self.column * 26 + ord(letter) - ord("A") + 1
            case "v" | "is" if self.column:
                self._reach_this_cell()
            case "row":
                self._require_value()
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            case "si":
                self.in_shared_texts = True
                self.text_lengths.append(0)

    def _reach_this_cell(self) -> None:
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        require_few_cells(self.cells + self.height * self.width, self.row, self.column)

    def _require_value(self) -> None:
        if self.awaits_value:
            raise no_saved_value(self.row, self.column)

    def _text(self, text: str) -> None:
        self.awaits_value &= not (self.in_value and text.strip())
        if self.in_shared_texts:
            self.text_lengths[-1] += len(text)
        elif self.kind == "s" and text.strip().isdecimal():
            self.text_uses[int(text)] += 1

    def _doctype(self, *_: object) -> None:
        raise ValueError("a part of it declares a document type")
