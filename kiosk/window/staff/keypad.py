"""Where the PIN is typed. Keys of a real keyboard land here too."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from kiosk.pin import LONGEST, SHORTEST
from kiosk.window import english
from kiosk.window.button import Button
from kiosk.window.layout import Card, column, grid, row
from kiosk.window.text import Label
from kiosk.window.theme import WHITE, Theme


class Keypad(QWidget):
    def __init__(self, theme: Theme, enter: Callable[[str], None]) -> None:
        super().__init__()
        self._enter, self._typed = enter, ""
        self._dots = Label(theme, "", 56, bold=True, centred=True, height=72)
        *digits, zero = (
            Button(theme, digit, partial(self._append, digit), shape="key", size=48) for digit in "1234567890"
        )
        erase = Button(theme, english.ERASE, self._erase, kind="soft", icon="erase", shape="stack", size=24)
        self._done = Button(theme, english.ENTER, self._finish, kind="highlight", icon="tick", shape="stack", size=24)
        keys = [*digits, erase, zero, self._done]
        for key in keys:
            key.setFixedHeight(theme.px(112))
        gap = theme.px(14)
        self.setLayout(column(gap, Card(theme, row(0, self._dots), WHITE, 12, theme.strong), grid(gap, 3, keys)))
        self._show("")

    def press(self, event: QKeyEvent) -> None:
        if not self.isEnabled():
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._done.click()
        elif event.key() == Qt.Key.Key_Backspace:
            self._erase()
        elif event.text().isascii() and event.text().isdigit():
            self._append(event.text())

    def _append(self, digit: str) -> None:
        self._show((self._typed + digit)[:LONGEST])

    def _erase(self) -> None:
        self._show(self._typed[:-1])

    def _finish(self) -> None:
        typed = self._typed
        self._show("")
        self._enter(typed)

    def _show(self, typed: str) -> None:
        self._typed = typed
        self._dots.set_text(" ".join("•" * len(typed)))
        self._done.setEnabled(len(typed) >= SHORTEST)  # so that a stray tap costs no attempt
