"""The page for making a backup, bringing one back, and forgetting a span of time."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QLineEdit

from kiosk.console.dashboard import DashboardPage
from kiosk.console.desk import Desk
from kiosk.console.inputs import InputList
from kiosk.console.jobs import Command
from kiosk.console.widgets import Page, across, button, confirmed, down, text, waiting
from kiosk.privacy.plan import Plan, plan_erasure
from kiosk.privacy.spans import read_span
from kiosk.settings import KioskSettings, load_settings
from logs_db.records import now

_BACKUP = (
    "One file with the log, its sound, the models, the settings and the site. The kiosk can go on running. "
    "It holds what visitors said, and forgetting does not reach it: keep it safe, and no longer than you need it."
)
_RESTORE = "Stop the kiosk first. What is here now is set aside, not deleted, and what was forgotten stays forgotten."
_FORGET = (
    "Erases the sound, words and labels of that time for good. Orders stay. The last day or minute is included. "
    "You see how much it is before anything is erased."
)
_CENTRAL = "Back up the central database with PostgreSQL's pg_dump, and each kiosk from its own console."


class SafekeepingPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.command, self._bar, self.policy = Command(self), waiting(), text(kind="note")
        self.start = QLineEdit(placeholderText="14:00, or yesterday 2pm", maxLength=100)
        self.end = QLineEdit(placeholderText="now", maxLength=100)
        self.saver, self.restorer = button("Back up to…", self._back_up, main=True), button("Restore…", self._restore)
        self.eraser = button("Forget…", self._plan)
        span = across(text("From", wrap=False), self.start, text("to", wrap=False), self.end, self.eraser, None)
        sections = {"Back up": (_CENTRAL, across())} if desk.database.central else {
            "Back up": (_BACKUP, across(self.saver, None)),
            "Restore": (_RESTORE, across(self.restorer, None)),
        }  # fmt: skip
        layout = down(across(text("Backup and privacy", "heading", wrap=False), self._bar, None))
        for title, (about, controls) in (sections | {"Forget a span of time": (_FORGET, span)}).items():
            layout.addSpacing(14)
            layout.addLayout(down(text(title, "section"), text(about, "note"), controls))
        layout.addSpacing(14)
        layout.addLayout(down(text("What is kept", "section"), self.policy))
        layout.addStretch(1)
        self.setLayout(layout)
        for field in (self.start, self.end):
            field.setFixedWidth(220)
            field.returnPressed.connect(self.eraser.click)
        self.command.running.connect(self._working)
        self.command.progressed.connect(desk.say)
        self.command.succeeded.connect(self._finished)
        self.command.failed.connect(desk.complain)

    def refresh(self) -> None:
        self._desk.content.run(lambda: load_settings(self._desk.data), self._show_policy)

    def unfinished(self) -> str | None:
        return "a backup or restore that is still running" if self.command.busy else None

    def _show_policy(self, settings: KioskSettings) -> None:
        days = settings.retention_days
        kept = f"Inputs are erased when they are {days} days old." if days else "Nothing is erased for its age."
        sound = "Their sound is logged." if settings.log_audio else "Their sound is not logged."
        central = "Each kiosk erases its inputs here too, after its own retention period."
        self.policy.setText(central if self._desk.database.central else f"{kept} {sound} Change this with kiosk setup.")

    def _working(self, busy: bool) -> None:
        self._bar.setVisible(busy)
        for starter in (self.saver, self.restorer, self.eraser):
            starter.setDisabled(busy)

    def _back_up(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a folder on another disk", str(Path.home())):
            site = [] if self._desk.bundled else ["--site", self._desk.site_folder]
            self.command.start("backup", folder, "--data", self._desk.data, *site)

    def _restore(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Choose a backup", str(Path.home()), "Backups (*.tar);;All (*)")
        if name and confirmed(self, f"Put {Path(name).name} in the place of the present log?"):
            self.command.start("restore", name, "--data", self._desk.data)

    def _finished(self, result: dict[str, Any]) -> None:
        self._show_afresh()
        self._desk.say(result["summary"])

    def _show_afresh(self) -> None:
        """Other pages may still hold what is no longer in the log."""
        for inputs in self.window().findChildren(InputList):
            inputs.reload()
        for dashboard in self.window().findChildren(DashboardPage):
            dashboard.refresh()

    def _plan(self) -> None:
        desk, start, end = self._desk, self.start.text().strip() or None, self.end.text().strip() or None
        if not (start or end):
            return desk.complain("Say from when, until when, or both.")
        kiosk_id = None if desk.database.central else desk.database.kiosk_id
        self._working(True)
        return desk.log.run(
            lambda: plan_erasure(desk.database, read_span(start, end, None, now()), kiosk_id, desk.author),
            self._ask,
            self._failed,
        )

    def _ask(self, plan: Plan) -> None:
        def erase() -> None:
            from kiosk.privacy.forgetting import forget  # slow to import

            forget(self._desk.database, plan.erasure)

        def erased(_: None) -> None:
            self._working(False)
            self._show_afresh()
            self._desk.say(plan.summary)

        if confirmed(self, "\n\n".join([*plan.lines, "Erase them for good?"])):
            self._desk.say("Erasing…")
            self._desk.log.run(erase, erased, self._failed)
        else:
            self._working(False)

    def _failed(self, why: str) -> None:
        self._working(False)
        self._desk.complain(why)
