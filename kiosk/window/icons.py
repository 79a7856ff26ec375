"""Line icons on a grid of 24 by 24."""

from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from kiosk.window.theme import Theme

_RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
_PATHS = {
    "microphone": "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21M9 21h6",
    "talk": "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-4.5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
    "topics": "M12 6.5C10 4.8 6.5 4.5 3 5v13c3.5-.5 7-.2 9 1.5c2-1.7 5.5-2 9-1.5V5c-3.5-.5-7-.2-9 1.5v13",
    "menu": "M4 10h13v5a5 5 0 0 1-5 5H9a5 5 0 0 1-5-5zM17 11.5h1a2.75 2.75 0 0 1 0 5.5h-1.5M8 3.5v3M13 3.5v3",
    "keyboard": "M2.5 6h19v12h-19zM6.5 10h.1M10.2 10h.1M13.8 10h.1M17.5 10h.1M8 14.3h8",
    "home": "M3 11.5L12 3.5l9 8M5.5 10v10h4.5v-5.5h4V20h4.5V10",
    "person": "M8 7.5a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 20.5c.5-4 3.5-6 7.5-6s7 2 7.5 6",
    "help": _RING + "M9.3 9.5a2.7 2.7 0 1 1 4 2.4c-.9.5-1.3 1-1.3 1.8M12 17v.1",
    "again": "M4.5 14a8 8 0 1 0 .8-6.2M4.5 3.5v5h5",
    "left": "M15 5l-7 7l7 7",
    "right": "M9 5l7 7l-7 7",
    "up": "M5 15l7-7l7 7",
    "down": "M5 9l7 7l7-7",
    "plus": "M12 5v14M5 12h14",
    "minus": "M5 12h14",
    "cross": "M6.5 6.5l11 11M17.5 6.5l-11 11",
    "tick": "M4.5 12.5l5 5l10-11",
    "erase": "M9 5h12v14H9l-6.5-7zM12 9.5l5 5M17 9.5l-5 5",
    "basket": "M3 10h18l-2.5 10h-13zM7.5 10L10 4M16.5 10L14 4M10 14v2.5M14 14v2.5",
    "warning": "M12 3.5L22 20H2zM12 10v4M12 17v.1",
    "pause": "M8.5 5v14M15.5 5v14",
    "record": _RING + "M10 12a2 2 0 1 0 4 0a2 2 0 1 0-4 0M12 12h.1",
}


@lru_cache(maxsize=128)
def _renderer(name: str, colour: str) -> QSvgRenderer:
    pen = f'fill="none" stroke="{colour}" stroke-width="2.2" stroke-linecap="round" stroke-linejoin="round"'
    return QSvgRenderer(f'<svg viewBox="0 0 24 24"><path d="{_PATHS[name]}" {pen}/></svg>'.encode())


def draw_icon(painter: QPainter, name: str, colour: QColor, box: QRectF) -> None:
    _renderer(name, colour.name()).render(painter, box)


class Icon(QWidget):
    def __init__(self, theme: Theme, name: str, side: int, colour: QColor) -> None:
        super().__init__()
        self._name, self._colour = name, colour
        self.setFixedSize(theme.px(side), theme.px(side))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_icon(painter, self._name, self._colour, QRectF(self.rect()))
