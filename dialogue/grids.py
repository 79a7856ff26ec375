"""Changes cells of a CSV or XLSX file, and leaves all else as it was. Rows count from 1, and columns from 0."""

import codecs
import csv
import io
import posixpath
import re
from pathlib import Path
from xml.dom.minidom import Element, parseString
from zipfile import ZIP_DEFLATED, ZipFile

from dialogue.errors import SiteError
from dialogue.tables import DELIMITERS

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})(\.\d{1,4})?")


class CsvGrid:
    """A row that is not changed keeps its bytes."""

    def __init__(self, content: bytes, reading: int) -> None:
        self._mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        self._delimiter = DELIMITERS[reading]
        lines = list(io.StringIO(content.decode("utf-8-sig"), newline=""))
        self._ending = lines[0].removeprefix(lines[0].rstrip("\r\n")) or "\n"
        reader, read = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True), 0
        self._cells: list[list[str]] = []
        self._written: dict[int, str] = {}
        for number, cells in enumerate(reader, 1):
            self._cells.append(cells)
            self._written[number], read = "".join(lines[read : reader.line_num]), reader.line_num
        self.width, self.height = max(map(len, self._cells)), len(self._cells)

    def set(self, row: int, column: int, text: str, numeric: bool) -> None:
        self._cells += [[""] * self.width for _ in range(row - len(self._cells))]
        cells = self._cells[row - 1]
        cells += [""] * (column + 1 - len(cells))
        cells[column] = text
        self._written.pop(row, None)

    def remove(self, row: int) -> None:
        self._written[row] = ""

    def content(self) -> bytes:
        text = io.StringIO(newline="")
        writer = csv.writer(text, delimiter=self._delimiter, lineterminator=self._ending)
        for number, cells in enumerate(self._cells, 1):
            if (written := self._written.get(number)) is None:
                writer.writerow(cells)
            elif written:
                unended = number < len(self._cells) and not written.endswith(("\r", "\n"))
                text.write(written + self._ending * unended)
        return self._mark + text.getvalue().encode()


class SheetGrid:
    """Edits the sheet's XML: openpyxl would save the workbook without its drawings and the results of its formulas.

    No row ever moves, so formulas, merged cells and formats keep pointing at the right ones.
    """

    def __init__(self, content: bytes, reading: int, path: Path) -> None:
        self._path = path
        with ZipFile(io.BytesIO(content)) as archive:
            self._parts = {name: archive.read(name) for name in archive.namelist()}
        self._part = self._worksheets()[reading]
        self._document = parseString(self._parts[self._part])
        [self._data] = self._document.getElementsByTagNameNS("*", "sheetData")
        for hint in self._document.getElementsByTagNameNS("*", "dimension"):
            self._document.documentElement.removeChild(hint)  # type: ignore[union-attr]
        self._rows = _numbered(self._data, "row")
        filled = [(r, c) for r, row in self._rows.items() for c, cell in _numbered(row, "c").items() if cell.childNodes]
        self.height, self.width = map(max, zip(*filled, strict=True))

    def _worksheets(self) -> list[str]:
        def elements(part: str, name: str) -> list[Element]:
            return list(parseString(self._parts[part]).getElementsByTagNameNS("*", name))

        targets = {
            link.getAttribute("Id"): posixpath.join("/xl", link.getAttribute("Target")).lstrip("/")
            for link in elements("xl/_rels/workbook.xml.rels", "Relationship")
            if link.getAttribute("Type").endswith("/worksheet")
        }
        named = (
            value
            for sheet in elements("xl/workbook.xml", "sheet")
            for name, value in sheet.attributes.items()
            if name.endswith(":id")
        )
        return [targets[link] for link in named if link in targets]

    def set(self, row: int, column: int, text: str, numeric: bool) -> None:
        from openpyxl.utils import get_column_letter

        line = self._rows[row] = self._child(self._data, self._rows, "row", row, str(row))
        if line.hasAttribute("spans"):
            line.removeAttribute("spans")
        cell = self._child(line, _numbered(line, "c"), "c", column + 1, f"{get_column_letter(column + 1)}{row}")
        self._empty(cell, row)
        if numeric and _NUMBER.fullmatch(text):
            self._add(cell, "v").appendChild(self._document.createTextNode(text))
        elif text:
            cell.setAttribute("t", "inlineStr")
            self._add(self._add(cell, "is"), "t").appendChild(self._document.createTextNode(text))

    def remove(self, row: int) -> None:
        for cell in _numbered(self._rows[row], "c").values():
            self._empty(cell, row)

    def content(self) -> bytes:
        content = io.BytesIO()
        with ZipFile(content, "w", ZIP_DEFLATED) as archive:
            for name, part in self._parts.items():
                archive.writestr(name, self._document.toxml("UTF-8") if name == self._part else part)
        return content.getvalue()

    def _empty(self, cell: Element, row: int) -> None:
        if cell.getElementsByTagNameNS("*", "f"):
            raise SiteError(
                self._path, f"cell {cell.getAttribute('r')} holds a formula; change it in the spreadsheet", row
            )
        for child in list(cell.childNodes):
            cell.removeChild(child)
        if cell.hasAttribute("t"):
            cell.removeAttribute("t")

    def _child(self, parent: Element, children: dict[int, Element], name: str, number: int, reference: str) -> Element:
        if number in children:
            return children[number]
        following = min((other for other in children if other > number), default=0)
        child = self._add(parent, name, children.get(following))
        child.setAttribute("r", reference)
        return child

    def _add(self, parent: Element, name: str, before: Element | None = None) -> Element:
        child = self._document.createElementNS(
            parent.namespaceURI, f"{parent.prefix}:{name}" if parent.prefix else name
        )
        parent.insertBefore(child, before)
        return child


def _numbered(parent: Element, name: str) -> dict[int, Element]:
    """Rows or cells, from 1. One with no reference follows the one before it."""
    from openpyxl.utils import coordinate_to_tuple

    children: dict[int, Element] = {}
    number = 0
    for child in parent.childNodes:
        if isinstance(child, Element) and child.localName == name:
            reference = child.getAttribute("r") or str(number + 1)
            number = int(reference) if reference.isdecimal() else coordinate_to_tuple(reference)[1]
            children[number] = child
    return children
