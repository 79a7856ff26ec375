"""The page on which the kiosk is retrained, and an earlier version is brought back."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QPlainTextEdit, QTreeWidgetItem

from kiosk.console.desk import Desk
from kiosk.console.jobs import Command
from kiosk.console.labelling import KEYS
from kiosk.console.widgets import Page, across, button, down, table, text, waiting, when
from kiosk.fleet.models import approve, approved_version, roll_back_fleet
from kiosk.learning.versions import Version, list_versions, roll_back, use_version
from logs_db.browsing import count_labels
from logs_db.categories import CATEGORIES, OPTIONAL, read_extra_classes, set_extra_class, trained_class
from logs_db.database import Database

_ABOUT = (
    "The kiosk learns from your labels while it goes on working. The new version takes over only if it makes fewer "
    "mistakes on visits that it did not learn from, and is no worse for children or for adults."
)
_ABOUT_FLEET = (
    "This computer learns from the labels of all kiosks, and keeps a new version only if it makes fewer mistakes on "
    "visits that it did not learn from. No kiosk uses it until you approve it."
)
_LONGEST_NAME = 24


def _read_versions(database: Database) -> tuple[str | None, list[Version]]:
    if database.central:
        return approved_version(database), list_versions(database.folder)
    found = list_versions(database.folder)
    return next(version.name for version in found if version.current), found


class RetrainingPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._versions: list[Version] = []
        self._central = desk.database.central
        self._in_use: str | None = None  # centrally, the approved version
        self._extras: Sequence[str] = ()
        self.command = Command(self)
        self.starter, self._stopper = button("Retrain now", self._retrain, main=True), button("Stop", self._stop)
        self.roller = button("Roll back", self._roll_back)
        self.user = button("Approve for all kiosks" if self._central else "Use this version", self._use)
        self.tester = button("Test it on the labels", self._evaluate)
        self.versions = table("Version", "Made", "", "Outcome", stretch=3, widths=(150, 140, 80))
        self.classes = table("Label", "Inputs", "Teaches", stretch=0, widths=(0, 60, 90))
        self.classes.setFixedWidth(320)
        self.outcome = QPlainTextEdit(readOnly=True)
        self.outcome.setStyleSheet('font-family: "DejaVu Sans Mono", monospace; font-size: 13px;')  # it holds tables
        self._progress, self._waiting = text(kind="note"), waiting()
        versions = down(
            text("Versions", "section"),
            (self.versions, 2),
            across(self.roller, self.user, self.tester, None),
            text("Report", "section"),
            (self.outcome, 3),
        )
        hint = text("Tick a label to make it a class of its own, which the kiosk learns to ignore.", "note")
        classes = down(text("Labels so far", "section"), (self.classes, 1), hint, button("New class…", self._ask_class))
        running = across(self.starter, self._stopper, self._waiting, (self._progress, 1))
        about = text(_ABOUT_FLEET if self._central else _ABOUT, "note")
        self.setLayout(down(text("Retrain", "heading"), about, running, (across((versions, 1), classes), 1)))
        self.versions.currentItemChanged.connect(self._chosen)
        self.classes.itemChanged.connect(self._ticked)
        self.command.running.connect(self._enable)
        self.command.progressed.connect(self._progress.setText)
        self.command.succeeded.connect(self._finished)
        self.command.failed.connect(self._failed)
        self._enable()

    def unfinished(self) -> str | None:
        return "retraining or a test that is still running" if self.command.busy else None

    def refresh(self) -> None:
        database = self._desk.database
        self._desk.content.run(lambda: _read_versions(database), self._list, topic="versions")
        self._desk.log.run(lambda: (count_labels(database), read_extra_classes(database)), self._count, topic="classes")

    def add_class(self, name: str) -> None:
        name = " ".join(name.lower().split())
        if len({*CATEGORIES, *self._extras, name}) > len(KEYS):
            self._desk.complain(f"There are keys for only {len(KEYS) - len(CATEGORIES)} classes of your own.")
        elif len(name) > _LONGEST_NAME:
            self._desk.complain(f"A class's name can have {_LONGEST_NAME} letters at most.")
        elif name:
            self._set_class(name, True)

    def _ask_class(self) -> None:
        name, given = QInputDialog.getText(
            self, "New class", "A sound that the kiosk should ignore, such as “door chime”:"
        )
        if given:
            self.add_class(name)

    def _ticked(self, line: QTreeWidgetItem) -> None:
        self._set_class(line.text(0), line.checkState(0) == Qt.CheckState.Checked)

    def _set_class(self, name: str, wanted: bool) -> None:
        self._desk.log.run(lambda: set_extra_class(self._desk.database, name, wanted), lambda _: self.refresh())

    def _count(self, found: tuple[dict[str, int], Sequence[str]]) -> None:
        counts, self._extras = found
        self.classes.clear()
        for name in dict.fromkeys((*CATEGORIES, *self._extras, *counts)):
            taught = "itself" if name in self._extras else trained_class(name, ()) or "nothing"
            line = QTreeWidgetItem([name, f"{counts.get(name, 0):,}", taught])
            if name in OPTIONAL or name not in CATEGORIES:
                line.setCheckState(0, Qt.CheckState.Checked if name in self._extras else Qt.CheckState.Unchecked)
            self.classes.addTopLevelItem(line)

    def _list(self, found: tuple[str | None, list[Version]]) -> None:
        self.versions.blockSignals(True)  # the report of a run that has just ended stays
        self.versions.clear()
        self._in_use, self._versions = found
        for version in self._versions:
            mark = ("approved" if self._central else "in use") * (version.name == self._in_use)
            line = QTreeWidgetItem(self.versions, [version.name, when(version.made), mark, version.summary])
            if version.current:
                self.versions.setCurrentItem(line)
        self.versions.blockSignals(False)
        self._enable()
        if not self.outcome.toPlainText():
            self._chosen()

    def _version(self) -> Version | None:
        place = self.versions.currentIndex().row()
        return self._versions[place] if place >= 0 else None

    def _chosen(self) -> None:
        if version := self._version():
            self.outcome.setPlainText("\n".join(version.lines) or version.summary)
        self._enable()

    def _enable(self, running: bool | None = None) -> None:
        busy, version = self.command.busy if running is None else running, self._version()
        self.starter.setEnabled(not busy)
        self._stopper.setVisible(busy)
        self._waiting.setVisible(busy)
        self.roller.setEnabled(not busy and any(v.name == self._in_use and v.previous for v in self._versions))
        self.user.setEnabled(not busy and version is not None and version.name != self._in_use)
        self.tester.setEnabled(not busy and version is not None)

    def _start(self, *words: str) -> None:
        desk = self._desk
        self._progress.setText("Starting…")
        # After the labels that are still on their way to the disk.
        desk.log.run(
            lambda: None,
            lambda _: self.command.start(*words, *desk.log_options, "--site", desk.site_folder),
        )

    def _retrain(self) -> None:
        self._start("retrain")

    def _evaluate(self) -> None:
        if version := self._version():
            self._start("evaluate", version.name)

    def _stop(self) -> None:
        self.command.stop()
        self._progress.setText("Stopped.")
        self.refresh()

    def _finished(self, result: dict[str, Any]) -> None:
        self._progress.setText(result.get("summary", ""))
        self._desk.say(result.get("summary", "The test has finished."))
        self.outcome.setPlainText("\n".join(result["lines"]))
        self.refresh()

    def _failed(self, why: str) -> None:
        self._progress.clear()
        self._desk.complain(why)

    def _use(self) -> None:
        database, author = self._desk.database, self._desk.author
        if (version := self._version()) is None:
            return
        if self._central:
            self._switch(lambda: approve(database, version.name, author))
        else:
            self._switch(lambda: use_version(database.folder, version.name))

    def _roll_back(self) -> None:
        database, author = self._desk.database, self._desk.author
        self._switch(lambda: roll_back_fleet(database, author) if self._central else roll_back(database.folder))

    def _switch(self, change: Callable[[], Version]) -> None:
        def switched(version: Version) -> None:
            if self._central:
                self._desk.say(f"Version {version.name} is approved. Each kiosk changes over when it next syncs.")
            else:
                self._desk.say(f"Version {version.name} is in use. A running kiosk changes over between utterances.")
            self._progress.clear()
            self.outcome.clear()
            self.refresh()

        self._desk.content.run(change, switched)
