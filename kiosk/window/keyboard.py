"""Typing on screen. Keys of a real keyboard land here too."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QWidget

from kiosk.window import english
from kiosk.window.button import Button
from kiosk.window.layout import Card, Cell, column, row
from kiosk.window.text import Label
from kiosk.window.theme import MUTED, WHITE, Theme

MAX_LENGTH = 200


class Keyboard(QWidget):
    def __init__(self, theme: Theme, send: Callable[[str], None]) -> None:
        super().__init__()
        self._theme, self._send = theme, send
        self.typed = ""
        self._field = Label(theme, english.TYPE_HERE, 40, colour=MUTED, height=90)
        gap = theme.px(10)
        keys: list[list[Cell]] = [
            [(Button(theme, key, partial(self.append, key), shape="key", size=42), 1) for key in line]
            for line in english.KEYS
        ]
        erase = Button(theme, english.ERASE, self._erase, kind="soft", icon="erase", shape="icon")
        erase.setAutoRepeat(True)
        keys[-1].append((erase, 1))
        space = Button(theme, english.SPACE, partial(self.append, " "), kind="soft")
        enter = Button(theme, english.SEND, self._enter, kind="highlight", icon="tick", size=34)
        keys.append([(space, 7), (enter, 3)])
        lines: list[tuple[QLayout, int]] = [(row(gap, *line), 1) for line in keys]
        self.setLayout(column(gap, Card(theme, row(0, self._field), WHITE, 18, theme.strong), *lines))

    def append(self, characters: str) -> None:
        self._show((self.typed + characters).lstrip()[:MAX_LENGTH])

    def press(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter()
        elif event.key() == Qt.Key.Key_Backspace:
            self._erase()
        elif event.text().isprintable():
            self.append(event.text())

    def clear(self) -> None:
        self._show("")

    def _erase(self) -> None:
        self._show(self.typed[:-1])

    def _enter(self) -> None:
        text = self.typed.strip()
        if text:
            self.clear()
            self._send(text)

    def _show(self, typed: str) -> None:
        self.typed = typed
        self._field.colour = self._theme.ink if typed else MUTED
        self._field.set_text(f"{typed}|" if typed else english.TYPE_HERE)
