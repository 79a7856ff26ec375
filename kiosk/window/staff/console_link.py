"""The kiosk's end of the console that opens on its screen. That is a process of its own, so its memory comes back."""

import sys
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Signal

SHOW, HIDE, HIDDEN = b"show\n", b"hide\n", b"hidden\n"
_CLOSING_MS = 3000


class ConsoleLink(QObject):
    gone = Signal(str)  # from the screen; with the reason, if it failed

    def __init__(self, parent: QObject, data: Path, site: Path | None) -> None:
        super().__init__(parent)
        self._wanted = False
        self._process = QProcess(self)
        self._process.setProgram(sys.executable)
        self._process.setArguments(["-m", "kiosk.window.staff.hall_console", str(data), *([str(site)] if site else [])])
        self._process.readyReadStandardOutput.connect(self._listen)
        self._process.finished.connect(self._ended)
        self._process.errorOccurred.connect(self._not_started)

    def show(self) -> None:
        """One that was hidden with unfinished work comes back as it was."""
        self._wanted = True
        if self._process.state() == QProcess.ProcessState.NotRunning:
            self._process.start()
        self._process.write(SHOW)

    def hide(self) -> None:
        if self._wanted:
            self._process.write(HIDE)
            self._went("")

    def close(self) -> None:
        self._wanted = False
        self._process.closeWriteChannel()
        if not self._process.waitForFinished(_CLOSING_MS):
            self._process.kill()
            self._process.waitForFinished(_CLOSING_MS)

    def _listen(self) -> None:
        if HIDDEN.decode() in self._process.readAllStandardOutput().toStdString():
            self._went("")

    def _ended(self, code: int) -> None:
        said = self._process.readAllStandardError().toStdString()
        sys.stderr.write(said)
        last = said.strip().rpartition("\n")[2].removeprefix("kiosk: ")
        self._went((last or f"It ended with status {code}.") if code else "")

    def _not_started(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._went(self._process.errorString())

    def _went(self, problem: str) -> None:
        if self._wanted:
            self._wanted = False
            self.gone.emit(problem)
