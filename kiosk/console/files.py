"""The page for what goes into the log and out of it."""

from datetime import date
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFileDialog

from kiosk.console.desk import Desk
from kiosk.console.icon import install_icon
from kiosk.console.jobs import Command
from kiosk.console.widgets import Page, across, button, down, text, waiting

_IMPORTING = (
    "Choose a table (CSV or XLSX) with the columns path and label, and transcript if you have one. Each path leads "
    "from the table to a recording. Recordings that are in the log already are passed over."
)
_EXPORTING = "What visitors said is personal: keep these files as safe as the kiosk itself."
_FORMATS = {
    "csv": ("For a spreadsheet…", ".csv", "CSV (*.csv)"),
    "jsonl": ("As JSON Lines…", ".jsonl", "JSON Lines (*.jsonl)"),
    "kaldi": ("As a Kaldi folder, with the sound…", "", "A new folder (*)"),
}


class FilesPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.command, bar = Command(self), waiting()
        self._labelled = QCheckBox("Only labelled inputs")
        importer = button("Import a table…", self._choose_table)
        exporters = [button(name, partial(self._choose_target, kind)) for kind, (name, *_) in _FORMATS.items()]
        layout = down(across(text("Import and export", "heading", wrap=False), bar, None))
        sections = {
            "Add labelled recordings": (_IMPORTING, across(importer, None)),
            "Export the log": (_EXPORTING, across(*exporters, self._labelled, None)),
            "Desktop icon": (
                "It opens the console on this site and this log.",
                across(button("Put an icon on the desktop", self._install_icon), None),
            ),
        }
        if desk.database.central:
            sections["Add labelled recordings"] = "Import them on a kiosk: they come here with its next sync.", across()
        for title, (about, buttons) in sections.items():
            layout.addSpacing(14)
            layout.addLayout(down(text(title, "section"), text(about, "note"), buttons))
        layout.addStretch(1)
        self.setLayout(layout)
        self.command.running.connect(bar.setVisible)
        for starter in (importer, *exporters):
            self.command.running.connect(starter.setDisabled)
        self.command.succeeded.connect(self._finished)
        self.command.failed.connect(desk.complain)

    def unfinished(self) -> str | None:
        return "an import or export that is still running" if self.command.busy else None

    def _choose_table(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Import a table", "", "Tables (*.csv *.xlsx)")
        if name:
            self.command.start("import", name, "--data", self._desk.database.folder, f"--author={self._desk.author}")

    def _choose_target(self, kind: str) -> None:
        _, ending, names = _FORMATS[kind]
        name, _ = QFileDialog.getSaveFileName(self, "Export the log", f"kiosk-log-{date.today()}{ending}", names)
        if name:  # the dialog has asked before replacing a file
            only = ["--labelled"] * self._labelled.isChecked()
            self.command.start("export", name, *self._desk.log_options, "--format", kind, "--replace", *only)

    def _finished(self, result: dict[str, Any]) -> None:
        self._desk.say(result["summary"])

    def _install_icon(self) -> None:
        desk = self._desk
        desk.content.run(
            lambda: install_icon(desk.site_folder, desk.data, desk.database.central),
            lambda paths: desk.say(f"The icon is in {' and '.join(str(path.parent) for path in paths)}."),
        )
