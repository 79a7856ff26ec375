"""An order, or a call for the staff, as it stands on the board."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLayout

from dialogue.money import CURRENCIES
from kiosk.window import english
from kiosk.window.baskets import particulars, price
from kiosk.window.button import Button, Kind
from kiosk.window.icons import Icon
from kiosk.window.layout import Card, column, row
from kiosk.window.text import Label, Paragraph, capitalised
from kiosk.window.theme import ALARM, MUTED, WHITE, Theme
from logs_db.records import Alert, Line, Order, Status

_READY = QColor("#dff3df")
_MOVES: dict[Status, tuple[tuple[str, Status, Kind], ...]] = {
    "placed": ((english.VOID, "void", "danger"), (english.READY, "ready", "strong")),
    "ready": ((english.VOID, "void", "danger"), (english.COLLECTED, "collected", "highlight")),
    "collected": ((english.REOPEN, "ready", "plain"),),
    "void": ((english.REOPEN, "placed", "plain"),),
}


def _line(theme: Theme, line: Line) -> QLayout:
    count = Label(theme, f"{line.quantity}\N{MULTIPLICATION SIGN}", 32, bold=True, colour=theme.strong, height=44)
    count.setFixedWidth(theme.px(62))
    details = particulars(line)
    words = column(
        0,
        Paragraph(theme, capitalised(line.item), 32, bold=True),
        Paragraph(theme, details, 28) if details else None,
    )
    return row(0, column(0, count, 1), (words, 1))


class OrderCard(Card):
    def __init__(self, theme: Theme, order: Order, now: datetime, move: Callable[[Order, Status], None]) -> None:
        self.order = order
        state = column(
            0,
            Label(theme, english.STATUSES[order.status], 30, bold=True, height=40),
            Label(theme, english.age(order.placed_at, now), 26, colour=MUTED, height=34),
        )
        number = Label(theme, f"#{order.number}", 72, bold=True, colour=theme.strong, height=90)
        allergies = Paragraph(
            theme, english.ALLERGY.format(", ".join(order.allergies)).upper(), 30, bold=True, colour=WHITE
        )
        undelivered = order.delivery == "pending" and order.delivery_error
        gap = theme.px(10)
        moves = (
            (Button(theme, label, partial(move, order, status), kind=kind), int(status != "void"))
            for label, status, kind in _MOVES[order.status]
        )
        layout = column(
            gap,
            row(gap, (number, 1), (state, 1)),
            Card(theme, row(0, allergies), ALARM, 16) if order.allergies else None,
            *(_line(theme, line) for line in order.lines),
            1,
            Paragraph(theme, english.NOT_AT_TILL, 26, bold=True, colour=ALARM) if undelivered else None,
            Label(theme, price(CURRENCIES[order.currency], order.total), 30, colour=MUTED, height=40),
            row(gap, *moves),
        )
        super().__init__(theme, layout, _READY if order.status == "ready" else WHITE, 22, theme.line)
        self.setMinimumWidth(1)  # equal shares, whatever each holds


def banner(theme: Theme, text: str, *beside: Button) -> Card:
    words = Label(theme, text, 40, bold=True, colour=WHITE, height=88)
    return Card(theme, row(theme.px(20), Icon(theme, "warning", 64, WHITE), (words, 1), *beside), ALARM, 16)


def alert_banner(theme: Theme, alert: Alert, now: datetime, acknowledge: Callable[[str], None]) -> Card:
    seen = Button(theme, english.ACKNOWLEDGE, partial(acknowledge, alert.id), icon="tick")
    return banner(theme, f"{capitalised(english.age(alert.raised_at, now))}: {alert.message}", seen)
