"""The list of inputs to label, with its filters. It grows as its end comes near."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLineEdit, QTreeWidgetItem, QWidget

from audition.heard import Sound
from kiosk.console.desk import Desk
from kiosk.console.details import label_words
from kiosk.console.widgets import PERIODS, across, chooser, down, table
from kiosk.learning.queue import Why, ordered, similar
from logs_db.browsing import PAGE, Filter, Item, View, find_items, queue_pool
from logs_db.database import Database
from logs_db.labels import Label
from logs_db.records import Input, first_moment

QUEUE, EVERYTHING, ANY_SOUND, ALL_KIOSKS = "Most useful first", "Everything", "Any sound", "All kiosks"
VIEWS: dict[str, View | None] = {
    QUEUE: None,
    EVERYTHING: "all",
    "Not labelled": "unlabelled",
    "Labelled": "labelled",
    "Ignored": "ignored",
    "Not understood": "misunderstood",
    "Unsure": "doubtful",
}
_QUEUE_PAGE, _AHEAD = 50, 8
_KIOSK = 4  # its column
_ID = Qt.ItemDataRole.UserRole
_SELECT = QItemSelectionModel.SelectionFlag


@dataclass
class Row:
    entry: Input
    label: Label
    why: Why | None = None  # the queue's reason


def _fetch(database: Database, wanted: Filter | None, listed: frozenset[str]) -> tuple[list[Row], bool]:
    """The next rows, and whether more may follow."""
    if wanted:
        items = find_items(database, wanted)
        return [Row(*item) for item in items], len(items) == PAGE
    candidates, sample = ([entry for entry in part if entry.id not in listed] for part in queue_pool(database))
    # In a small log the sample is everything, and would leave nothing to put first.
    picks = ordered(
        candidates, sample[: min(_QUEUE_PAGE, len({entry.id for entry in (*candidates, *sample)}) + 4) // 5]
    )
    return [Row(pick.entry, Label(input_id=pick.entry.id), pick.why) for pick in picks[:_QUEUE_PAGE]], True


class InputList(QWidget):
    moved = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._rows: dict[str, Row] = {}
        self._lines: dict[str, QTreeWidgetItem] = {}
        self._categories: Sequence[str] = ()
        self._wanted: Filter | None = None
        self._playing: Row | None = None
        self._oldest: datetime | None = None
        self._more = self._fetching = False
        self._overtaken = False  # the operator has got past the last row
        self.view = chooser(list(VIEWS), self._view_chosen)
        self.kind = chooser([ANY_SOUND, *Sound], self._narrowed)
        self.period = chooser(list(PERIODS), self._narrowed)
        self.search = QLineEdit(placeholderText="Search what was said  ( / )", clearButtonEnabled=True, maxLength=200)
        self._typing = QTimer(self, singleShot=True, interval=200)
        self._typing.timeout.connect(self._narrowed)
        self.search.textEdited.connect(lambda _: self._typing.start())
        self.search.returnPressed.connect(self._searched)
        self.lines = table("When", "Sound", "Heard", "Your label", "Kiosk", stretch=2, widths=(108, 80, 0, 88, 96))
        self.lines.header().moveSection(_KIOSK, 1)
        self.lines.setColumnHidden(_KIOSK, not desk.database.central)
        self.kiosk = chooser([ALL_KIOSKS], self._narrowed)
        self.kiosk.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.kiosk.setMaximumWidth(200)
        desk.members_read.connect(self._name_kiosks)
        self.lines.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.lines.currentItemChanged.connect(lambda *_: self._arrived())
        self.lines.verticalScrollBar().valueChanged.connect(lambda _: self._grow_if_due())
        searching = across((self.search, 1), self.kiosk)
        self.setLayout(down(across(self.view, self.kind, self.period), searching, (self.lines, 1)))
        self.kiosk.setVisible(desk.database.central)

    @property
    def current(self) -> Row | None:
        line = self.lines.currentItem()
        return self._rows[line.data(0, _ID)] if line else None

    @property
    def selected(self) -> list[Row]:
        lines = sorted(self.lines.selectedItems(), key=self.lines.indexOfTopLevelItem)
        rows = [self._rows[line.data(0, _ID)] for line in lines]
        return rows or ([self.current] if self.current else [])

    def offer_categories(self, categories: Sequence[str]) -> None:
        self._categories = categories

    def reload(self) -> None:
        view = VIEWS[self.view.currentText()]
        kind = self.kind.currentText() if self.kind.currentIndex() else None
        since = first_moment(PERIODS[self.period.currentText()])
        words, kiosk_id = self.search.text().strip(), self.kiosk.currentData()
        self._wanted = Filter(view, kind, words, since, kiosk_id=kiosk_id) if view else None
        self._fetch(self._wanted, anew=True)

    def seek(self, words: str) -> None:
        self.view.setCurrentText(EVERYTHING)
        self.period.setCurrentIndex(0)
        self.kind.setCurrentIndex(0)
        self.kiosk.setCurrentIndex(0)
        self.search.setText(words)
        self._view_chosen()

    def advance(self) -> None:
        """To the next input that is not selected; in the queue, to the next without a label."""
        passed = {row.entry.id for row in self.selected}
        line = self._lines[self.selected[0].entry.id] if passed else None
        while line and (
            line.data(0, _ID) in passed or (not self._wanted and self._rows[line.data(0, _ID)].label.category)
        ):
            line = self.lines.itemBelow(line)
        if line:
            self.lines.setCurrentItem(line, 0, _SELECT.ClearAndSelect | _SELECT.Rows)
        else:
            self._overtaken = True
            self.lines.setCurrentIndex(QModelIndex())
            self.lines.clearSelection()
            self._grow_if_due()

    def mark_playing(self, row: Row | None) -> None:
        for marked, mark in ((self._playing, ""), (row, "▶ ")):
            if marked and (line := self._lines.get(marked.entry.id)):
                line.setText(1, f"{mark}{marked.entry.sound or marked.entry.source}")
        self._playing = row

    def update_items(self, items: Sequence[Item]) -> None:
        for entry, label in items:
            if entry.id in self._rows:
                self._rows[entry.id].label = label
                self._lines[entry.id].setText(3, label_words(label))

    def gather(self, items: Sequence[Item], below: str | None = None) -> None:
        """Select these together: where they stand, or brought under one input."""
        lines = [self._lines.get(entry.id) or self._add(Row(entry, label)) for entry, label in items]
        if below:
            for line in reversed(lines):
                self.lines.takeTopLevelItem(self.lines.indexOfTopLevelItem(line))
                self.lines.insertTopLevelItem(self.lines.indexOfTopLevelItem(self._lines[below]) + 1, line)
            lines.insert(0, self._lines[below])
        self.lines.setCurrentItem(min(lines, key=self.lines.indexOfTopLevelItem), 0, _SELECT.Clear)
        for line in lines:
            line.setSelected(True)

    def gather_similar(self) -> None:
        if not ((row := self.current) and row.entry.scores):
            self._desk.say("This input has no scores to compare others by.")
            return
        listed = [other.entry for other in self._rows.values() if not other.label.category and other.entry.audio]

        def find() -> list[Item]:
            newest = find_items(self._desk.database, Filter("unlabelled", row.entry.sound))
            pool = [*listed, *(entry for entry, _ in newest), *queue_pool(self._desk.database)[0]]
            return [(entry, Label(input_id=entry.id)) for entry in similar(row.entry, pool)]

        def found(items: list[Item]) -> None:
            if self.current is not row:
                return
            if not items:
                self._desk.say("No unlabelled input sounds like this one.")
                return
            self.gather(items, below=row.entry.id)
            self._desk.say(
                f"{len(items) + 1} similar sounds. Listen, Ctrl-click any that differ, and one key labels the rest."
            )
            self.moved.emit()

        self._desk.log.run(find, found, topic="similar")

    def _name_kiosks(self) -> None:
        for member in self._desk.members.values():
            if (place := self.kiosk.findData(member.id)) < 0:
                self.kiosk.addItem(member.name, member.id)
            elif self.kiosk.itemText(place) != member.name:
                self.kiosk.setItemText(place, member.name)
            else:
                continue
            for row in (row for row in self._rows.values() if row.entry.kiosk_id == member.id):
                self._lines[row.entry.id].setText(_KIOSK, member.name)

    def _view_chosen(self) -> None:
        kind, labelled = self.kind.currentText(), VIEWS[self.view.currentText()] == "labelled"
        self.kind.clear()
        self.kind.addItems([ANY_SOUND, *(self._categories if labelled else Sound)])
        if self.view.currentText() == QUEUE:
            self.search.clear()
            self.kiosk.setCurrentIndex(0)
            self.period.setCurrentIndex(0)
        else:
            self.kind.setCurrentText(kind)
        self.reload()
        self.lines.setFocus()

    def _narrowed(self) -> None:
        if self.view.currentText() == QUEUE:
            self.view.setCurrentText(EVERYTHING)
        self.reload()
        if not self.search.hasFocus():
            self.lines.setFocus()

    def _searched(self) -> None:
        self._typing.stop()
        self.lines.setFocus()
        self._narrowed()

    def _arrived(self) -> None:
        self._overtaken = self._overtaken and not self.current
        self.moved.emit()
        self._grow_if_due()

    def _grow_if_due(self) -> None:
        bar, place = self.lines.verticalScrollBar(), self.lines.currentIndex().row()
        near = self._overtaken or place >= len(self._rows) - _AHEAD or 0 < bar.maximum() == bar.value()
        if near and self._more and not self._fetching and self._rows:
            self._fetch(self._wanted and replace(self._wanted, until=self._oldest), anew=False)

    def _fetch(self, wanted: Filter | None, anew: bool) -> None:
        listed = frozenset(() if anew else self._rows)

        def fetched(result: tuple[list[Row], bool]) -> None:
            rows, more = result
            if anew:
                self.lines.clear()
                self._rows, self._lines = {}, {}
            added = [self._add(row) for row in rows if row.entry.id not in self._rows]
            self._more, self._oldest = more and bool(added), rows[-1].entry.logged_at if rows else None
            self._fetching = False
            if added and (anew or self._overtaken):
                self.lines.setCurrentItem(added[0])
            elif not self.current:
                self.moved.emit()

        self._fetching = True
        self._desk.log.run(lambda: _fetch(self._desk.database, wanted, listed), fetched, topic="list")

    def _add(self, row: Row) -> QTreeWidgetItem:
        entry = row.entry
        when, words = f"{entry.logged_at.astimezone():%d %b %H:%M}", entry.text or row.label.transcript or ""
        line = QTreeWidgetItem(
            self.lines, [when, entry.sound or entry.source, " ".join(words.split()), label_words(row.label)]
        )
        line.setText(_KIOSK, self._desk.kiosk_name(entry.kiosk_id))
        line.setData(0, _ID, entry.id)
        self._rows[entry.id], self._lines[entry.id] = row, line
        return line
