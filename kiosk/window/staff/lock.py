"""Holds a full-screen window in place on a desktop. Under cage there is nothing behind it anyway."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

_CHECK_MS = 1000


class Lock(QObject):
    """Make it once the window is shown. The program itself can still close the window."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._timer = QTimer(self, interval=_CHECK_MS)
        self._timer.timeout.connect(self._restore)
        window.installEventFilter(self)
        self.hold(True)

    def hold(self, held: bool) -> None:
        """Let go while the console needs the screen and the keyboard."""
        if held:
            self._timer.start()
            self._restore()
        else:
            self._timer.stop()
            self._grab_keyboard(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close and event.spontaneous():
            event.ignore()
            return True
        if event.type() == QEvent.Type.WindowActivate and self._timer.isActive():
            self._grab_keyboard(True)
        return False

    def _restore(self) -> None:
        window = self._window
        if not window.isVisible():
            return
        if window.windowState() != Qt.WindowState.WindowFullScreen:
            window.showFullScreen()
        if _on_x11() and not window.isActiveWindow():
            window.raise_()
            window.activateWindow()
        self._grab_keyboard(True)  # again and again: it fails while the window is not yet on the screen

    def _grab_keyboard(self, grabbed: bool) -> None:
        """The window manager then sees none of its shortcuts. Wayland offers no such thing to a window."""
        if _on_x11():
            self._window.windowHandle().setKeyboardGrabEnabled(grabbed)


def _on_x11() -> bool:
    return QGuiApplication.platformName() == "xcb"
