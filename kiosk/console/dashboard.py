"""The dashboard: the very file that `kiosk report` writes, made in a process of its own."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QFileDialog, QTextBrowser

from kiosk.console.desk import Desk
from kiosk.console.jobs import Command
from kiosk.console.widgets import PERIODS, Page, across, button, chooser, down, text, waiting
from kiosk.output import drafted


class DashboardPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._scratch = TemporaryDirectory(prefix="kiosk-report-")
        self._file = Path(self._scratch.name, "report.html")
        self._html = ""
        self.period = chooser(list(PERIODS), self.refresh, "Last 30 days")
        self.report = QTextBrowser(openLinks=False)
        self.report.document().setDocumentMargin(16)
        self.command, bar, saver = Command(self), waiting(), button("Save as a file…", self._save)
        self.command.running.connect(bar.setVisible)
        self.command.running.connect(lambda _: saver.setEnabled(False))
        self.command.succeeded.connect(lambda _: saver.setEnabled(True))
        self.command.succeeded.connect(lambda _: self._show())
        self.command.failed.connect(desk.complain)
        self.setLayout(down(across(text("Dashboard", "heading"), bar, None, self.period, saver), (self.report, 1)))

    def refresh(self) -> None:
        days = PERIODS[self.period.currentText()]
        self.command.start("report", self._file, *self._desk.log_options, *(("--days", days) if days else ()))

    def release(self) -> None:
        self._scratch.cleanup()

    def _show(self) -> None:
        """The file goes at once: it quotes visitors, and no erasure would reach one that a power cut had left."""
        self._html = self._file.read_text(encoding="utf-8")
        self._file.unlink()
        self.report.setHtml(self._html)

    def _write(self, target: Path) -> None:
        with drafted(target) as draft:
            draft.write_text(self._html, encoding="utf-8")

    def _save(self) -> None:
        name, _ = QFileDialog.getSaveFileName(
            self, "Save the report", f"kiosk-report-{date.today()}.html", "Web page (*.html)"
        )
        if name:
            self._desk.content.run(lambda: self._write(Path(name)), lambda _: self._desk.say(f"Saved as {name}."))
