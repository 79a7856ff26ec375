"""Small builders for rows, columns and the surfaces that they stand on."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QLayout, QWidget

from kiosk.window.theme import Theme

# A widget or layout, one with its share of the spare room, or a number for that share of empty space.
type Cell = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None


def _box(direction: QBoxLayout.Direction, gap: int, cells: tuple[Cell, ...]) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(0, 0, 0, 0)
    for cell in cells:
        part, share = cell if isinstance(cell, tuple) else (cell, 0)
        if isinstance(part, int):
            box.addStretch(part)
        elif isinstance(part, QWidget):
            box.addWidget(part, share)
        elif part is not None:
            box.addLayout(part, share)
    return box


def row(gap: int, *cells: Cell) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, gap, cells)


def column(gap: int, *cells: Cell) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, gap, cells)


def grid(gap: int, columns: int, widgets: Iterable[QWidget]) -> QGridLayout:
    """Columns of equal width, filled row by row."""
    cells = QGridLayout()
    cells.setSpacing(gap)
    cells.setContentsMargins(0, 0, 0, 0)
    for index, widget in enumerate(widgets):
        cells.addWidget(widget, *divmod(index, columns))
    for index in range(columns):
        cells.setColumnStretch(index, 1)
    return cells


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Slot(QWidget):
    """Holds one widget at a time, and takes no room while it holds none."""

    def __init__(self, content: QWidget | None = None) -> None:
        super().__init__()
        self.content: QWidget | None = None
        self._box = column(0)
        self.setLayout(self._box)
        self.put(content)

    def put(self, content: QWidget | None) -> None:
        if self.content:
            self._box.removeWidget(self.content)
            self.content.hide()
            self.content.deleteLater()  # not now: it may be the button whose tap brought us here
        self.content = content
        if content:
            self._box.addWidget(content)
        if self.parent() or not content:
            self.setVisible(content is not None)


class Card(QWidget):
    """A rounded surface."""

    def __init__(self, theme: Theme, layout: QLayout, surface: QColor, margin: int, edge: QColor | None = None) -> None:
        super().__init__()
        self._theme, self._surface, self._edge = theme, surface, edge
        layout.setContentsMargins(*[theme.px(margin)] * 4)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        px = self._theme.px
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(self._surface)
            painter.setPen(QPen(self._edge or self._surface, px(2)))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(px(1), px(1), -px(1), -px(1)), px(28), px(28))
