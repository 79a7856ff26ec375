"""What the visitor's window and the order board share: starting Qt, and a window that fits any screen."""

import os
import sys

from PySide6.QtCore import QMessageLogContext, QSize, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QWidget

from kiosk.errors import KioskError
from kiosk.output import warn

_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def application() -> QApplication:
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        raise KioskError("there is no screen to open a window on: DISPLAY is not set")
    said: list[str] = []

    def explain(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        said.append(message.splitlines()[0])
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns
            warn(f"cannot open a window: {said[0]}")
            os._exit(1)

    qInstallMessageHandler(explain)
    started = QApplication(["kiosk"])
    qInstallMessageHandler(None)
    return started


def present(window: QWidget, fullscreen: bool) -> None:
    screen = window.screen().geometry().size()
    window.setMinimumSize(QSize(480, 480))
    # Without a window manager, nothing else would size a full-screen window.
    window.resize(screen if fullscreen else screen * 0.85)
    if fullscreen:
        window.showFullScreen()
    else:
        window.show()
