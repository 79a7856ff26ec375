"""A list of any length as pages of buttons. Only the page in view is built."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from kiosk.window import english
from kiosk.window.button import Button, Kind
from kiosk.window.layout import Slot, column, grid, holding, row
from kiosk.window.text import Label
from kiosk.window.theme import MUTED, Theme


@dataclass(frozen=True)
class Tile:
    title: str
    action: Callable[[], object] | None  # None greys it out
    detail: str = ""
    icon: str | None = None
    kind: Kind = "plain"
    picture: Callable[[], QImage | None] | None = None


def _button(theme: Theme, tile: Tile, size: int, index: int) -> Button:
    button = Button(theme, tile.title, tile.action, kind=tile.kind, icon=tile.icon, shape="tile", size=size)
    button.detail, button.tint = tile.detail, theme.pastel(index)
    button.picture = tile.picture() if tile.picture else None
    button.setEnabled(tile.action is not None)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return button


class Tiles(QWidget):
    """`cell` is the least width and height of a button. `tools` stand beside the arrows, within reach."""

    def __init__(
        self, theme: Theme, title: str, tiles: Sequence[Tile], cell: tuple[int, int], tools: Sequence[QWidget] = ()
    ) -> None:
        super().__init__()
        self._theme, self._tiles, self._cell = theme, tiles, cell
        self._shape, self.page = (0, 0), 0
        self._grid = Slot(QWidget())
        self._grid.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._count = Label(theme, "", 28, colour=MUTED, centred=True)
        self._count.setFixedWidth(theme.px(140))
        self._previous = Button(theme, english.PREVIOUS, lambda: self.turn_to(self.page - 1), icon="left", shape="icon")
        self._next = Button(theme, english.MORE, lambda: self.turn_to(self.page + 1), kind="highlight", icon="right")
        self._pager = holding(row(theme.px(8), self._previous, self._count, self._next))
        self._pager.hide()
        heading = Label(theme, title, 44, bold=True, colour=theme.strong, height=60)
        self._has_tools = bool(tools)
        self.setLayout(column(theme.px(14), heading, (self._grid, 1), row(theme.px(12), *tools, 1, self._pager)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        px = self._theme.px
        width, height = (px(length + 14) for length in self._cell)
        columns = max(1, (self.width() + px(14)) // width)
        rows = max(1, (self.height() - px(60)) // height)
        if self._has_tools or len(self._tiles) > columns * rows:
            rows = max(1, (self.height() - px(154)) // height)
        columns = min(columns, max(2, math.ceil(math.sqrt(len(self._tiles)))))  # four stand two by two
        if (columns, rows) != self._shape:
            self._shape = columns, rows
            self.turn_to(self.page)

    def turn_to(self, page: int) -> None:
        columns, rows = self._shape
        per_page = columns * rows
        pages = max(1, math.ceil(len(self._tiles) / per_page))
        self.page = page % pages
        # A short list has fewer rows of taller buttons, with larger type.
        filled = max(rows // 2, min(rows, math.ceil(len(self._tiles) / columns)))
        size = 38 if self._cell[1] * rows / filled > 160 and columns <= 2 else 32
        shown = self._tiles[self.page * per_page :][:per_page]
        buttons = (_button(self._theme, tile, size, index) for index, tile in enumerate(shown))
        cells = grid(self._theme.px(14), columns, buttons)
        for index in range(filled):
            cells.setRowStretch(index, 1)
        self._grid.put(holding(cells))
        self._count.set_text(english.PAGE_OF.format(self.page + 1, pages))
        self._pager.setVisible(pages > 1)
