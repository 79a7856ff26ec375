"""The staff's way in: hold the top right corner, give the PIN, and choose the console or the exit."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from dialogue.settings import Colours
from kiosk.errors import KioskError
from kiosk.output import warn
from kiosk.pin import Attempts
from kiosk.settings import load_settings
from kiosk.window import english
from kiosk.window.button import Button
from kiosk.window.layout import Card, Slot, column, row
from kiosk.window.staff.console_link import ConsoleLink
from kiosk.window.staff.keypad import Keypad
from kiosk.window.text import Label, Paragraph
from kiosk.window.theme import BLACK, Theme, blend

HOLD_MS = 3000
IDLE_MS = 20_000  # after which the keypad or the choice goes away
_CORNER = (360, 120)  # where the clock is


class StaffDoor(QWidget):
    """Covers its window while it is open. Make it once the window is shown."""

    console_shown = Signal(bool)

    def __init__(self, window: QWidget, data: Path, site: Path | None, leave: Callable[[], None] | None) -> None:
        """With no `site`, the console opens on the one in the settings."""
        super().__init__(window)
        self._window, self._data, self._leave = window, data, leave
        self._attempts = Attempts(data)
        self._keypad: Keypad | None = None
        self._slot = Slot()
        self.setLayout(column(0, 1, row(0, 1, self._slot, 1), 1))
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()
        self.console = ConsoleLink(self, data, site)
        self.console.gone.connect(self._console_gone)
        self._holding, self._idle = (QTimer(self, singleShot=True, interval=ms) for ms in (HOLD_MS, IDLE_MS))
        self._holding.timeout.connect(self._ask)
        self._idle.timeout.connect(self._shut)
        window.windowHandle().installEventFilter(self)

    @property
    def _theme(self) -> Theme:
        return Theme.fitted(Colours(), self._window.size())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Resize:
            self.resize(self._window.windowHandle().size())
        elif isinstance(event, QMouseEvent):
            self._follow_finger(event)
        if kind in (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress) and self._idle.isActive():
            self._idle.start()
        if kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self.isVisible():
            if self._keypad:
                self._keypad.press(event)
            return True  # a PIN must never reach the visitor's keyboard, and from there the log
        return False

    def _follow_finger(self, event: QMouseEvent) -> None:
        width, height = map(self._theme.px, _CORNER)
        in_corner = QRectF(self._window.width() - width, 0, width, height).contains(event.position())
        if not (in_corner and event.buttons()):
            self._holding.stop()
        elif event.type() != QEvent.Type.MouseMove and not self.isVisible():
            self._holding.start()

    def _pin_hash(self) -> str | None:
        """Read each time, so that a new PIN holds at once."""
        try:
            return load_settings(self._data).pin_hash
        except KioskError as error:
            warn(str(error))
            return None

    def _ask(self, words: str = english.ASK_PIN) -> None:
        if not self._pin_hash():
            self._shut()
            return
        keypad = Keypad(self._theme, self._check)
        if seconds := self._attempts.seconds_to_wait():
            words = english.locked_out(seconds)
            keypad.setEnabled(False)
        self._show(words, keypad)
        self._keypad = keypad

    def _check(self, pin: str) -> None:
        pin_hash, theme = self._pin_hash(), self._theme
        if not (pin_hash and self._attempts.attempt(pin, pin_hash)):
            self._ask(english.WRONG_PIN)
            return
        choices = [Button(theme, english.OPEN_CONSOLE, self._open_console, kind="strong", size=34)]
        if self._leave:
            choices.append(Button(theme, english.STOP_KIOSK, self._leave, kind="danger", size=34))
        self._show(english.STAFF, *choices)

    def _open_console(self) -> None:
        self._show(english.OPENING_CONSOLE)
        self._idle.stop()
        self.console_shown.emit(True)
        self.console.show()

    def _console_gone(self, problem: str) -> None:
        self.console_shown.emit(False)
        if problem:
            self._show(english.NO_CONSOLE, Paragraph(self._theme, problem, 26))
        else:
            self._shut()

    def _show(self, heading: str, *parts: QWidget) -> None:
        theme = self._theme
        back = Button(theme, english.BACK_TO_KIOSK, self._shut, icon="left")
        title = Label(theme, heading, 40, bold=True, centred=True, height=100)
        card = Card(theme, column(theme.px(22), title, *parts, back), theme.paper, 36)
        card.setFixedWidth(theme.px(640))
        self._keypad = None
        self._slot.put(card)
        self.resize(self._window.size())
        self.raise_()
        self.show()
        self._idle.start()

    def _shut(self) -> None:
        self._keypad = None
        self._idle.stop()
        self._slot.put(None)
        self.hide()
        self.console.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shade = blend(self._theme.strong, BLACK, 0.7)
            shade.setAlpha(225)
            painter.fillRect(self.rect(), shade)
