"""Edits to a site's files. A file is replaced in one step, and only by one that loads."""

import codecs
import filecmp
import os
import re
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import tomlkit

from dialogue.answers import MOST_ROWS, Answer, group_rows, load_answers, read_page
from dialogue.english.text import normalise
from dialogue.errors import SiteError
from dialogue.grids import CsvGrid, SheetGrid
from dialogue.menu import load_menu
from dialogue.money import CURRENCIES
from dialogue.settings import load_settings
from dialogue.tables import Row, Table, find_table, locate_table

MOST_PICTURE_BYTES = 30_000_000
_COLUMNS = {"answers": ("id", "question", "answer"), "menu": ("group", "name", "price")}
_ID_WORDS = 5


@dataclass(frozen=True)
class AnswerEdit:
    """Only what differs, so that it cannot undo what someone else changed meanwhile."""

    id: str | None  # None for a new answer
    cells: Mapping[str, str]  # by column
    added: Sequence[str] = ()  # example questions
    removed: Sequence[str] = ()
    page: str | None = None  # its Markdown


class _Draft:
    """One of the site's tables, as it stands on the disk now. A missing one is started."""

    def __init__(self, folder: Path, name: str) -> None:
        self.path = find_table(folder, name) or folder / f"{name}.csv"
        self._grid: CsvGrid | SheetGrid
        if self.path.exists():
            self.table = locate_table(self.path, _COLUMNS[name], MOST_ROWS)
            content = self.path.read_bytes()
        else:
            self.table = Table(0, 1, list(_COLUMNS[name]), [])
            content = f"{','.join(_COLUMNS[name])}\n".encode("utf-8-sig")
        if self.path.suffix.lower() == ".xlsx":
            self._grid = SheetGrid(content, self.table.reading, self.path)
        else:
            self._grid = CsvGrid(content, self.table.reading)
        self._columns = {column: index for index, column in enumerate(self.table.header)}
        self.remove = self._grid.remove

    def set(self, row: int, cells: Mapping[str, str]) -> None:
        for column, text in cells.items():
            if text and column not in self._columns:
                self._columns[column] = self._grid.width
                self._grid.width += 1
                self._grid.set(self.table.header_row, self._columns[column], column, numeric=False)
            if column in self._columns:
                self._grid.set(row, self._columns[column], _one_line(text), numeric=column == "price")

    def append(self, cells: Mapping[str, str]) -> None:
        self._grid.height += 1
        self.set(self._grid.height, cells)

    def save(self, load: Callable[[Path], object]) -> None:
        if any(self.path.with_name(lock.format(self.path.name)).exists() for lock in ("~${}", ".~lock.{}#")):
            raise SiteError(self.path, "is open in a spreadsheet, which would save over this change; close it first")
        _replace(self.path, self._grid.content(), load)


def save_answer(folder: Path, edit: AnswerEdit) -> str:
    """Returns the answer's id."""
    draft = _Draft(folder, "answers")
    groups = group_rows(draft.table.rows)
    rows = _rows_of(draft, groups, edit.id) if edit.id else []
    kept = {normalise(row["question"]) for row in rows if row["question"] not in edit.removed}
    # A visitor's words must not become a formula when the table is next opened in a spreadsheet.
    asked = {normalise(question): _one_line(question).lstrip("=+-@ ") for question in edit.added}
    added = [question for plain, question in asked.items() if plain and plain not in kept]
    if not (rows or added):
        raise SiteError(draft.path, "an answer needs at least one example question")
    identifier = rows[0]["id"] if rows else _unused(_slug(edit.cells.get("title") or added[0]), groups.__contains__)
    cells, page = dict(edit.cells), next((row["page"] for row in rows if row["page"]), "")
    if edit.page is not None and not edit.page.strip():
        cells["page"] = ""
    elif edit.page and page:
        read_page(folder, page)  # refuses one outside the site
    elif edit.page:
        name = _unused(_slug(identifier), lambda name: (folder / f"pages/{name}.md").exists())
        page = cells["page"] = f"pages/{name}.md"
    if not rows:
        draft.append({"id": identifier, "question": added.pop(0), **cells})
    for column, text in cells.items():
        for row in [row for row in rows if row[column]] or rows[:1]:
            draft.set(row.number, {column: text})
    for row in rows:
        if row["question"] in edit.removed:
            _take_question(draft, row, rows, added)
    for question in added:
        draft.append({"id": identifier, "question": question})

    def check(path: Path) -> None:
        _check_others(draft.path, path, identifier)
        if edit.page and edit.page.strip():  # once the table is known to load, and before it names the page
            _save_page(folder, page, edit.page)

    draft.save(check)
    return identifier


def _take_question(draft: _Draft, row: Row, rows: list[Row], added: list[str]) -> None:
    """A new question takes its place. Its row stays if it holds more, or the rows below lean on its id."""
    holds_more = any(text for column, text in row.cells.items() if column not in ("id", "question"))
    if added or holds_more or row is rows[0] or not all(other["id"] for other in rows):
        draft.set(row.number, {"question": added.pop(0) if added else ""})
    else:
        draft.remove(row.number)


def remove_answer(folder: Path, identifier: str) -> None:
    """Its page and pictures stay, since other answers may show them."""
    draft = _Draft(folder, "answers")
    for row in _rows_of(draft, group_rows(draft.table.rows), identifier):
        draft.remove(row.number)
    draft.save(lambda path: _check_others(draft.path, path, identifier))


def _rows_of(draft: _Draft, groups: Mapping[str, list[Row]], identifier: str) -> list[Row]:
    if identifier.lower() not in groups:
        raise SiteError(draft.path, f'the answer "{identifier}" is no longer there')
    return groups[identifier.lower()]


def _check_others(before: Path, after: Path, edited: str) -> None:
    def others(path: Path) -> list[Answer]:
        answers = load_answers(path) if path.exists() else ()
        return [replace(answer, rows=()) for answer in answers if answer.id.lower() != edited.lower()]

    if others(after) != others(before):
        raise SiteError(after, "this change would alter another answer too; make it in the spreadsheet")


def read_menu_rows(folder: Path) -> list[Row]:
    path = find_table(folder, "menu")
    return locate_table(path, _COLUMNS["menu"], MOST_ROWS).rows if path else []


def save_menu_row(folder: Path, old: Row | None, cells: Mapping[str, str] | None) -> None:
    """With no `old` the row is added, and with no `cells` it is removed."""
    draft = _Draft(folder, "menu")
    key = ("group", "name", "applies_to")
    same = (row for row in draft.table.rows if old and all(row[column] == old[column] for column in key))
    row = next(same, None)
    if old is None:
        draft.append(cells or {})
    elif row is None:
        raise SiteError(draft.path, f'"{old["name"]}" is no longer there')
    elif cells is None:
        draft.remove(row.number)
    else:
        draft.set(row.number, {column: text for column, text in cells.items() if text != old[column]})
    currency = CURRENCIES[load_settings(folder / "site.toml").currency]
    draft.save(lambda path: load_menu(path, currency))


def save_hours(folder: Path, hours: Mapping[str, str]) -> None:
    """Comments, and every other setting, stay as they are written."""
    path = folder / "site.toml"
    load_settings(path)
    content = path.read_bytes()
    text = content.decode("utf-8-sig")
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    table = document.setdefault("hours", tomlkit.table())
    for day in [day for day in table if day not in hours]:
        del table[day]
    for day, spans in hours.items():
        if table.get(day) != spans:
            table[day] = spans
    written = document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")
    _replace(path, written.encode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"), load_settings)


def add_picture(folder: Path, source: Path) -> str:
    """Copies it into the site, under a name that replaces no other picture, which is returned."""
    if source.stat().st_size > MOST_PICTURE_BYTES:
        raise SiteError(source, f"larger than the limit of {MOST_PICTURE_BYTES // 10**6} MB")

    def named(name: str) -> Path:
        return folder / "pictures" / f"{name}{source.suffix.lower()}"

    target = named(
        _unused(_slug(source.stem), lambda n: named(n).exists() and not filecmp.cmp(source, named(n), False))
    )
    _replace(target, source.read_bytes())
    return target.relative_to(folder).as_posix()


def _save_page(folder: Path, page: str, markdown: str) -> None:
    content = f"{markdown.strip()}\n".encode()
    _replace(folder / page.replace("\\", "/"), content, lambda path: read_page(path.parent, path.name))


def _replace(path: Path, content: bytes, check: Callable[[Path], object] = lambda _: None) -> None:
    target = path.resolve()
    draft = target.with_name(f".{os.getpid()}.{target.name}")  # hidden from a running kiosk
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        check(draft)
        draft.replace(target)
    except SiteError as error:
        raise SiteError(path if error.path == draft else error.path, error.cause, error.row) from None
    except OSError as error:
        raise SiteError(path, error.strerror or str(error)) from None
    finally:
        if draft.exists():
            draft.unlink()


def _one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower())[:_ID_WORDS])[:60] or "new"


def _unused(name: str, taken: Callable[[str], bool]) -> str:
    names: Iterable[str] = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(name for name in names if not taken(name))
