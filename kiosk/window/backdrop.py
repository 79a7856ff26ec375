"""What cage shows behind the kiosk: while that starts, and when it cannot. The screen's systemd unit runs it."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QWidget

from dialogue.settings import Colours
from kiosk.window import english
from kiosk.window.application import application, present
from kiosk.window.layout import Slot, column, holding
from kiosk.window.staff.door import StaffDoor
from kiosk.window.text import Label
from kiosk.window.theme import MUTED, Theme


class Backdrop(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._words = Slot(QWidget())
        self.setLayout(column(0, self._words))
        paper = Theme(Colours()).paper
        self.setPalette(QPalette(paper, paper))

    def resizeEvent(self, event: QResizeEvent) -> None:
        theme = Theme.fitted(Colours(), self.size())
        title = Label(theme, english.STARTING, 72, bold=True, colour=theme.strong, centred=True, height=120)
        advice = Label(theme, english.NOT_STARTING, 36, colour=MUTED, centred=True, height=100)
        self._words.put(holding(column(0, 1, title, advice, 1)))


def main(data: Path, link: Path) -> None:
    """Makes `link` lead to the compositor once the backdrop is up, since cage puts the newest window on top."""
    running = application()
    backdrop = Backdrop()
    present(backdrop, fullscreen=True)
    StaffDoor(backdrop, data, None, leave=None)  # a site that stops the kiosk is mended in the console

    def announce() -> None:
        if backdrop.windowHandle().isExposed():
            waiting.stop()
            link.symlink_to(Path(os.environ["XDG_RUNTIME_DIR"], os.environ["WAYLAND_DISPLAY"]))

    waiting = QTimer(interval=200)
    waiting.timeout.connect(announce)
    waiting.start()
    running.exec()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
