"""Tables as spreadsheets really save them: CSV or XLSX, under a title, with blank rows, in any letter case."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

from dialogue.errors import SiteError

DELIMITERS = ",;\t|"
MOST_BYTES = 50_000_000
MOST_CELL_CHARACTERS = 5_000
_HEADER_ROWS = 30
_MOST_COLUMNS = 100
_MOST_BLANK_ROWS = 10_000  # a formatted sheet can claim a million rows
_FLAGS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0", ""), False)


@dataclass(frozen=True)
class Row:
    path: Path
    number: int  # as a spreadsheet counts
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, cause: str) -> SiteError:
        return SiteError(self.path, cause, self.number)

    def required(self, column: str) -> str:
        if not self[column]:
            raise self.error(f"the {column} is empty")
        return self[column]

    def listed(self, column: str) -> tuple[str, ...]:
        return tuple(part.strip() for part in re.split("[,;|]", self[column]) if part.strip())

    def flag(self, column: str) -> bool:
        if self[column].lower() not in _FLAGS:
            raise self.error(f'{column} is "{self[column]}"; write yes or no, or leave it empty')
        return _FLAGS[self[column].lower()]

    def day(self, column: str) -> date | None:
        if not self[column]:
            return None
        readings = set()
        for form in ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"):
            try:
                readings.add(datetime.strptime(self[column], form).date())
            except ValueError:
                continue
        if len(readings) != 1:
            trouble = "could be read two ways" if readings else "is not a date"
            raise self.error(f'{column} "{self[column]}" {trouble}; write year-month-day, as in 2030-12-25')
        return readings.pop()


@dataclass(frozen=True)
class Table:
    reading: int  # which sheet of a workbook, or which of the delimiters
    header_row: int
    header: list[str]
    rows: list[Row]


def find_table(folder: Path, name: str) -> Path | None:
    found = sorted(path for path in folder.iterdir() if path.stem.lower() == name)
    readable = [path for path in found if path.suffix.lower() in (".csv", ".xlsx")]
    if len(readable) > 1:
        raise SiteError(readable[0], f"{readable[1].name} is there too; keep only one of them")
    if not readable and (other := [path for path in found if path.suffix.lower() in (".ods", ".xls", ".numbers")]):
        raise SiteError(other[0], "save it as XLSX or CSV")
    return readable[0] if readable else None


def read_table(path: Path, columns: Sequence[str], most_rows: int) -> list[Row]:
    return locate_table(path, columns, most_rows).rows


def locate_table(path: Path, columns: Sequence[str], most_rows: int) -> Table:
    """The rows below the first one that names all of `columns`. Header names become `lower_case`."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise SiteError(path, f"larger than the limit of {MOST_BYTES // 10**6} MB")
        readings = _sheets(path) if path.suffix.lower() == ".xlsx" else _csv_readings(path)
        nearest: list[str] = []
        for index, reading in enumerate(readings):
            lines = enumerate(reading, 1)
            for number, cells in islice(lines, _HEADER_ROWS):
                header = [re.sub(r"[\s-]+", "_", _tidy(cell).lower()) for cell in cells]
                if set(columns) <= set(header):
                    if twice := [name for name in header if name and header.count(name) > 1]:
                        raise SiteError(path, f"two columns are called {twice[0]}", number)
                    return Table(index, number, header, _rows(path, header, lines, most_rows))
                nearest = max(nearest, [name for name in columns if name in header], key=len)
    except OSError as error:
        raise SiteError(path, error.strerror or str(error)) from None
    missing = ", ".join(name for name in columns if name not in nearest)
    raise SiteError(path, f"no column called {missing}; the header row needs {', '.join(columns)}")


def _rows(path: Path, header: list[str], lines: Iterable[tuple[int, list[str]]], most_rows: int) -> list[Row]:
    rows: list[Row] = []
    for number, raw in lines:
        cells = [_tidy(cell) for cell in raw]
        if not any(cells):
            if number - (rows[-1].number if rows else 0) > _MOST_BLANK_ROWS:
                break
            continue
        if [cell.lower().replace(" ", "_") for cell in cells] == header:
            continue
        if path.suffix.lower() == ".csv" and any(cells[len(header) :]):
            raise SiteError(path, "more cells than the header has; put quotes around text that holds a comma", number)
        if max(map(len, cells)) > MOST_CELL_CHARACTERS:
            raise SiteError(path, f"a cell is longer than the limit of {MOST_CELL_CHARACTERS:,} characters", number)
        if len(rows) == most_rows:
            raise SiteError(path, f"more than the limit of {most_rows:,} rows", number)
        rows.append(Row(path, number, dict(zip(header, cells, strict=False))))
    return rows


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())


def _csv_readings(path: Path) -> Iterator[Iterator[list[str]]]:
    """The file split by each delimiter in turn; the right one is that which yields the header."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SiteError(path, 'not UTF-8 text; save it as "CSV UTF-8" or as XLSX') from None
    for delimiter in DELIMITERS:
        yield _csv_lines(path, text, delimiter)


def _csv_lines(path: Path, text: str, delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            # An open quote swallows the rows below it, delimiters and all.
            if any("\n" in cell and re.search(rf"\n[^\s{delimiter}]*[{delimiter}]\S", cell) for cell in cells):
                raise SiteError(path, "a quotation mark is opened and not closed", number)
            yield cells
    except csv.Error:
        raise SiteError(path, "a quotation mark is opened and not closed", number + 1) from None


def _sheets(path: Path) -> Iterator[Iterator[list[str]]]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # of Excel features that hold no cell
        try:
            content = io.BytesIO(path.read_bytes())
            if sum(part.file_size for part in ZipFile(content).infolist()) > 4 * MOST_BYTES:
                raise ValueError(f"it unpacks to more than {4 * MOST_BYTES // 10**6} MB")
            book = load_workbook(content, read_only=True, data_only=True)
        except Exception as error:  # openpyxl lets through whatever its ZIP and XML readers raise
            raise SiteError(path, f"not a readable XLSX file ({error})") from None
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        yield _sheet_lines(path, sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True))


def _sheet_lines(path: Path, rows: Iterable[Sequence[object]]) -> Iterator[list[str]]:
    try:
        for values in rows:
            filled = max((index for index, value in enumerate(values, 1) if value is not None), default=0)
            yield [_cell_text(value) for value in values[:filled]]
    except Exception as error:  # sheets are parsed as they are read
        raise SiteError(path, f"not a readable XLSX file ({error})") from None


def _cell_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value)
