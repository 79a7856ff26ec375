"""A form over a row of cells, and the page of a list beside such a form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QImageReader
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from dialogue.editing import add_picture
from dialogue.tables import MOST_CELL_CHARACTERS
from kiosk.console.desk import Desk
from kiosk.console.widgets import Page, across, button, confirmed, down, text

_KEY = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class Field:
    column: str
    name: str
    hint: str = ""
    lines: int | Literal["flag"] = 1


class Form(QWidget):
    edited = Signal()

    def __init__(self, fields: Sequence[Field]) -> None:
        super().__init__()
        self.boxes: dict[str, QLineEdit | QPlainTextEdit | QCheckBox] = {}
        self._shown: dict[str, str] = {}
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 6, 0)
        for field in fields:
            box: QLineEdit | QPlainTextEdit | QCheckBox
            if field.lines == "flag":
                box = QCheckBox(field.hint)
                box.toggled.connect(self.edited)
            elif field.lines == 1:
                box = QLineEdit(placeholderText=field.hint, maxLength=MOST_CELL_CHARACTERS)
                box.textChanged.connect(self.edited)
            else:
                box = QPlainTextEdit(placeholderText=field.hint, tabChangesFocus=True)
                box.setFixedHeight(12 + 20 * field.lines)
                box.textChanged.connect(self.edited)
            self.boxes[field.column] = box
            self.rows.addRow(field.name, box)

    def __getitem__(self, column: str) -> str:
        box = self.boxes[column]
        if isinstance(box, QCheckBox):
            return "yes" if box.isChecked() else ""
        return (box.text() if isinstance(box, QLineEdit) else box.toPlainText()).strip()

    def __setitem__(self, column: str, value: str) -> None:
        box = self.boxes[column]
        if isinstance(box, QCheckBox):
            box.setChecked(bool(value))
        elif isinstance(box, QLineEdit):
            box.setText(value)
            box.setCursorPosition(0)
        else:
            box.setPlainText(value)

    def display(self, cells: Mapping[str, str]) -> None:
        self.blockSignals(True)
        for column in self.boxes:
            self[column] = cells.get(column, "")
        self._shown = self.cells()
        self.blockSignals(False)
        self.edited.emit()

    def cells(self) -> dict[str, str]:
        return {column: self[column] for column in self.boxes}

    def changes(self) -> dict[str, str]:
        return {column: self[column] for column, shown in self._shown.items() if self[column] != shown}


class EditorPage(Page):
    """While the form holds changes, the list is locked, so that a stray click loses none."""

    edits_site = True

    def __init__(self, desk: Desk, title: str, lines: QTreeWidget, form: Form, adders: Sequence[QWidget]) -> None:
        super().__init__()
        self.desk, self.lines, self.form = desk, lines, form
        self.key: str | None = None  # of the row in the form; None for a new one
        self._adding = False
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.saver, self._discarder = button("Save", self.save, main=True), button("Discard changes", self._discard)
        self._remover = button("Remove…", self._confirm_removal)
        self._locked = (self.search, lines, *adders)
        self.tools = across(self.saver, self._discarder, None, self._remover)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(form)
        scroller.setStyleSheet("QScrollArea, Form { background: transparent; border: none; }")
        self.columns = across((down(self.search, lines), 2), (down(scroller, self.tools), 3))
        self.setLayout(down(across(text(title, "heading"), None, *adders), (self.columns, 1)))
        self.search.textChanged.connect(self._narrow)
        lines.currentItemChanged.connect(self._choose)
        form.edited.connect(self._lock)
        desk.site_read.connect(self.relist)

    def listing(self) -> list[tuple[str, Sequence[str]]]:
        """Each row's key and cells. Cells beyond the list's columns are only searched."""
        raise NotImplementedError

    def cells(self, key: str) -> Mapping[str, str]:
        raise NotImplementedError

    def save(self) -> None:
        raise NotImplementedError

    def remove(self, key: str) -> None:
        raise NotImplementedError

    def unfinished(self) -> str | None:
        return "changes that are not saved" if self.form.changes() else None

    def start_new(self, cells: Mapping[str, str]) -> None:
        self.lines.setCurrentIndex(QModelIndex())
        self.key, self._adding = None, True
        self.form.display(cells)
        next(iter(self.form.boxes.values())).setFocus()

    def saved(self, key: str | None) -> None:
        self.key, self._adding = key, False
        self.form.display(self.form.cells())

    def relist(self) -> None:
        self.lines.blockSignals(True)
        self.lines.clear()
        for key, cells in self.listing():
            line = QTreeWidgetItem(self.lines, list(cells))
            line.setData(0, _KEY, key)
            if not self._adding and (key == self.key or not self.lines.currentItem()):
                self.lines.setCurrentItem(line)
        self.lines.blockSignals(False)
        self._narrow()
        if not (self._adding or self.form.changes()):
            self._choose()

    def choose_picture(self) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(
            self, "Choose a picture", "", "Pictures (*.png *.jpg *.jpeg *.svg *.gif *.webp)"
        )
        return Path(name) if name else None

    def take_picture(self, source: Path | None) -> None:
        if source and not QImageReader(str(source)).canRead():
            self.desk.complain(f"{source.name} is not a picture that the kiosk can show.")
        elif source:
            self.desk.edit_site(lambda folder: add_picture(folder, source), self._pictured)

    def place_picture(self, name: str) -> None:
        raise NotImplementedError

    def _pictured(self, name: str) -> None:
        self.place_picture(name)
        self.desk.say("The picture is in the site. Press Save to use it.")

    def _choose(self) -> None:
        line = self.lines.currentItem()
        self.key, self._adding = line.data(0, _KEY) if line else None, False
        self.form.display(self.cells(self.key) if self.key else {})

    def _discard(self) -> None:
        self._adding = False
        self.form.display({})
        self.relist()

    def _narrow(self) -> None:
        words = self.search.text().lower()
        for line in filter(None, map(self.lines.topLevelItem, range(self.lines.topLevelItemCount()))):
            line.setHidden(not any(words in line.text(column).lower() for column in range(line.columnCount())))

    def _lock(self) -> None:
        changed = bool(self.form.changes())
        for widget in self._locked:
            widget.setEnabled(not changed)
        self.saver.setEnabled(changed)
        self._discarder.setEnabled(changed)
        self._remover.setEnabled(self.key is not None and not changed)

    def _confirm_removal(self) -> None:
        line = self.lines.currentItem()
        if self.key and line and confirmed(self, f"Remove “{line.text(0)}” from the site? This cannot be undone."):
            self.remove(self.key)
