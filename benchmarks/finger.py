"""Taps on a window, as a finger would."""

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from kiosk.window.button import Button


def settle() -> None:
    """Let queued events, the layouts that they ask for, and the painting after those, all happen."""
    for _ in range(4):
        QCoreApplication.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def buttons(within: QWidget, label: str = "") -> list[Button]:
    """Those on screen whose text starts with `label`, an exact match first."""
    shown = [button for button in within.findChildren(Button) if button.isVisible()]
    matches = [button for button in shown if button.text().lower().startswith(label.lower())]
    return sorted(matches, key=lambda button: button.text().lower() != label.lower())


def press(within: QWidget, label: str) -> None:
    """Taps the glass where the button is, so one that is covered or scrolled away does nothing."""
    button, window = buttons(within, label)[0], within.window()
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=button.mapTo(window, button.rect().center()))
    settle()
