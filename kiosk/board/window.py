"""The board's window. It reads the log twice a second, and draws again only what has changed."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QLayout, QScrollBar, QSizePolicy, QWidget

from dialogue.errors import SiteError
from dialogue.site import Site, load_site
from kiosk.board.cards import OrderCard, alert_banner, banner
from kiosk.board.chime import ALERT, NEW_ORDER
from kiosk.console.jobs import Lane
from kiosk.window import english
from kiosk.window.button import Button, Kind
from kiosk.window.layout import column, grid, holding, row
from kiosk.window.scrolling import Arrows, keep_place, scrolling
from kiosk.window.text import Label, capitalised
from kiosk.window.theme import MUTED, Theme
from kiosk.window.tiles import Tile, Tiles
from logs_db.board import Board
from logs_db.errors import LogError
from logs_db.records import Alert, Order, Status, now

type View = Literal["open", "finished", "stock"]
REMINDER = 20.0  # seconds between chimes while an alert waits
_POLL_MS = 500
_ALERTS_SHOWN = 2
_FINISHED_SHOWN = 24
_CARD_WIDTH = 440


@dataclass(frozen=True)
class Reading:
    open: tuple[Order, ...] = ()
    finished: tuple[Order, ...] = ()
    alerts: tuple[Alert, ...] = ()
    sold_out: frozenset[str] = frozenset()
    paused: bool = False
    ages: tuple[str, ...] = ()  # so that a reading differs when an age has moved on
    trouble: str = ""


def _read(board: Board) -> Reading:
    orders, alerts = board.orders(), board.alerts()
    waiting = [order for order in orders if order.status in ("placed", "ready")]
    finished = [order for order in reversed(orders) if order.status not in ("placed", "ready")][:_FINISHED_SHOWN]
    times = [*(order.placed_at for order in waiting), *(alert.raised_at for alert in alerts)]
    ages = tuple(english.age(since, now()) for since in times)
    return Reading(tuple(waiting), tuple(finished), tuple(alerts), board.sold_out(), board.paused(), ages)


class BoardWindow(QWidget):
    def __init__(self, site: Site, board: Board, chime: Callable[[Sequence[float]], None]) -> None:
        super().__init__()
        self._site, self._board, self._chime = site, board, chime
        self._view: View = "open"
        self._reading = _read(board)
        self._known = {order.id for order in self._reading.open}
        self._reminded = -math.inf
        self._undoable: tuple[Order, Status] | None = None
        self._refusal = ""  # why the last tap was not stored
        self.writes = Lane(self._written)
        self._content: QWidget | None = None
        self._bar: QScrollBar | None = None
        self._tiles: Tiles | None = None
        self.setWindowTitle(english.BOARD_TITLE.format(site.name))
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll_unless_pressed)
        self._timer.start()

    def poll(self, redraw: bool = False) -> None:
        try:
            reading = _read(self._board)
        except LogError as error:
            reading = replace(self._reading, trouble=english.NOT_READ.format(error))
        if self.writes.pending and not reading.trouble:
            reading = replace(reading, trouble=english.SAVING)
        if set(reading.alerts) - set(self._reading.alerts) or (
            reading.alerts and time.monotonic() > self._reminded + REMINDER
        ):
            self._reminded = time.monotonic()
            self._chime(ALERT)
        elif any(order.id not in self._known for order in reading.open):
            self._chime(NEW_ORDER)
        self._known = {order.id for order in reading.open + reading.finished}
        if redraw or reading != self._reading:
            self._reading = reading
            self._draw()

    def _poll_unless_pressed(self) -> None:
        """Drawing again under a finger would lose its tap."""
        if not any(button.isDown() for button in self.findChildren(Button)):
            self.poll()

    def _write(self, change: Callable[..., None], *arguments: object) -> None:
        """Off this thread, since the log may be locked or the disk slow."""
        self.writes.run(lambda: change(*arguments), lambda _: self._written(""))

    def _written(self, problem: str) -> None:
        self._refusal = problem and english.NOT_SAVED.format(problem)
        if problem:
            self._undoable = None
        self.poll(redraw=True)

    def _move(self, order: Order, status: Status) -> None:
        self._undoable = order, status
        self._write(self._board.set_status, order.id, status)

    def _undo(self, order: Order) -> None:
        self._undoable = None
        self._write(self._board.set_status, order.id, order.status)

    def _open(self, view: View) -> None:
        if view == "stock":
            with suppress(SiteError):  # the kiosk reports a broken edit, and also keeps the last good menu
                self._site = load_site(self._site.folder)
        self._view, self._bar, self._tiles = view, None, None
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        theme, reading = Theme.fitted(self._site.settings.colours, self.size()), self._reading
        acknowledge = partial(self._write, self._board.clear_alert)
        gap = theme.px(14)
        body = self._stock(theme) if self._view == "stock" else self._orders(theme)
        body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = column(
            gap,
            self._head(theme),
            *(banner(theme, trouble) for trouble in (reading.trouble, self._refusal) if trouble),
            *(alert_banner(theme, alert, now(), acknowledge) for alert in reading.alerts[::-1][:_ALERTS_SHOWN]),
            (body, 1),
        )
        layout.setContentsMargins(*[theme.px(24)] * 4)
        old, self._content = self._content, holding(layout)
        self._content.setPalette(QPalette(theme.paper, theme.paper))
        self._content.setAutoFillBackground(True)
        self._content.setParent(self)
        self._content.resize(self.size())
        self._content.show()
        if old:
            old.hide()
            old.deleteLater()

    def _head(self, theme: Theme) -> QLayout:
        reading, gap = self._reading, theme.px(12)
        counts: dict[View, int] = {"open": len(reading.open), "finished": 0, "stock": len(reading.sold_out)}
        tabs = []
        for view, count in counts.items():
            kind: Kind = "strong" if view == self._view else "plain"
            name = english.VIEWS[view]
            tabs.append(Button(theme, f"{name} ({count})" if count else name, partial(self._open, view), kind=kind))
        pause = Button(
            theme,
            english.RESUME if reading.paused else english.PAUSE,
            partial(self._write, self._board.set_paused, not reading.paused),
            kind="highlight" if reading.paused else "plain",
            icon="pause",
        )
        undo = None
        if self._undoable:
            order, status = self._undoable
            undo = Button(
                theme,
                f"{english.UNDO}: #{order.number} {english.STATUSES[status].lower()}",
                partial(self._undo, order),
                icon="again",
            )
        if theme.portrait:
            return column(gap, row(gap, *tabs), row(gap, undo, 1, pause))
        return row(gap, *tabs, 1, undo, pause)

    def _orders(self, theme: Theme) -> QWidget:
        orders = self._reading.open if self._view == "open" else self._reading.finished
        if not orders:
            self._bar = None
            words = english.NONE_WAITING if self._view == "open" else english.NONE_FINISHED
            return Label(theme, words, 52, colour=MUTED, centred=True)
        columns = max(1, (self.width() - theme.px(130)) // theme.px(_CARD_WIDTH))
        cards = (OrderCard(theme, order, now(), self._move) for order in orders)
        area = scrolling(column(0, grid(theme.px(14), columns, cards), 1))
        keep_place(area.verticalScrollBar(), self._bar.value() if self._bar else 0)
        self._bar = area.verticalScrollBar()
        return holding(row(theme.px(12), (area, 1), column(0, 1, Arrows(theme, area, upright=True))))

    def _stock(self, theme: Theme) -> QWidget:
        menu, gone = self._site.menu, self._reading.sold_out
        # A name that has left the menu stays here until it is put back on sale.
        names = sorted({entry.name for entry in (*menu.items, *menu.options)} | gone, key=str.casefold)
        tiles = [
            Tile(
                capitalised(name),
                partial(self._write, self._board.set_sold_out, name, name not in gone),
                english.SOLD_OUT if name in gone else "",
                kind="highlight" if name in gone else "plain",
            )
            for name in names
        ]
        page = self._tiles.page if self._tiles else 0
        self._tiles = Tiles(theme, english.WHICH_SOLD_OUT, tiles, (280, 88))
        self._tiles.page = page
        return self._tiles
