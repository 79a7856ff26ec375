"""The console on the kiosk's own screen, where anybody could walk up to it. `console_link` starts it."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSocketNotifier, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from kiosk.commands.chosen_site import chosen_site
from kiosk.console.desk import Desk
from kiosk.console.sound import Loudspeaker
from kiosk.console.widgets import Page, across, button, down, dress, text
from kiosk.console.window import ConsoleWindow
from kiosk.errors import KioskError
from kiosk.output import warn
from kiosk.window import english
from kiosk.window.application import application, present
from kiosk.window.staff.console_link import HIDDEN, SHOW
from logs_db.database import Database
from logs_db.errors import LogError

IDLE_MS = 120_000
_USE = (QEvent.Type.MouseButtonPress, QEvent.Type.TouchBegin, QEvent.Type.KeyPress, QEvent.Type.Wheel)


class HallConsole(QWidget):
    """Leaves the screen when nobody uses it. It ends then too, unless an edit or a retraining would be lost."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.console = ConsoleWindow(desk)
        self.setObjectName("console")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        dress(self, desk.theme)
        edge = f"QDialog {{ border: 3px solid {desk.theme.strong.name()}; }}"  # cage draws no frames
        self.setStyleSheet(self.styleSheet() + edge)
        back = button(english.BACK_TO_KIOSK, self.withdraw)
        back.setMinimumHeight(44)
        bar = across((text(english.CONSOLE_CLOSES.format(IDLE_MS // 60_000), "note"), 1), back)
        bar.setContentsMargins(12, 0, 16, 8)
        self.setLayout(down((self.console, 1), bar))
        self._idle, self._ending = QTimer(self, interval=IDLE_MS), QTimer(self, interval=500)
        self._idle.timeout.connect(self.withdraw)
        self._ending.timeout.connect(self._end_if_done)
        self._ending.start()  # also lets Python run its signal handlers
        application().installEventFilter(self)

    def appear(self) -> None:
        self._idle.start()
        present(self, fullscreen=True)
        self.activateWindow()
        self.console.page.setFocus()

    def withdraw(self) -> None:
        self._idle.stop()
        for other in QApplication.topLevelWidgets():  # a file dialog would stay open to visitors
            if isinstance(other, QDialog):
                other.reject()
            elif other is not self:
                other.hide()
        self.console.page.setFocus()  # stores a transcript that was being typed
        self.console.desk.loudspeaker.stop()
        self.hide()
        os.write(1, HIDDEN)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.withdraw()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _USE and self._idle.isActive():
            self._idle.start()
        return False

    def _end_if_done(self) -> None:
        if self.isHidden() and not any(page.unfinished() for page in self.findChildren(Page)):
            QApplication.exit()


def main(data: Path, site: Path | None = None) -> None:
    running = application()
    running.setStyle("Fusion")
    running.setQuitOnLastWindowClosed(False)
    running.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)  # we could neither watch nor close those
    window = HallConsole(Desk(Database(data), chosen_site(site, data), Loudspeaker()))

    def obey() -> None:
        if not (said := os.read(0, 4096)):  # the kiosk has ended
            running.exit()
        elif said.endswith(SHOW):
            window.appear()
        else:
            window.withdraw()

    QSocketNotifier(0, QSocketNotifier.Type.Read, window).activated.connect(obey)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: running.exit())
    gc.freeze()  # a sweep through all that was imported would hold up a key
    running.exec()
    window.console.release()


if __name__ == "__main__":
    try:
        main(*map(Path, sys.argv[1:]))
    except (LogError, KioskError) as error:
        warn(str(error))
        sys.exit(1)
