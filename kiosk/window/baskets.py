"""The open orders, side by side as their talkers stand, and the ticket of a placed one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Protocol

from PySide6.QtWidgets import QLayout, QWidget

from dialogue import taps
from dialogue.money import Currency
from dialogue.turn import Basket, OrderLine
from kiosk.window import english
from kiosk.window.button import Button
from kiosk.window.layout import Card, column, row
from kiosk.window.scrolling import Arrows, keep_place, scrolling
from kiosk.window.text import Label, Paragraph, capitalised
from kiosk.window.theme import ALARM, MUTED, WHITE, Theme


@dataclass(frozen=True)
class Counter:
    """What a basket needs of the rest of the screen. The number is the basket's talker."""

    currency: Currency
    tap: Callable[[str, int], None]
    add_more: Callable[[int], None]


class Particulars(Protocol):
    @property
    def options(self) -> Mapping[str, str]: ...

    @property
    def without(self) -> Sequence[str]: ...


def particulars(line: Particulars) -> str:
    """The options of a line, and what is to be left out."""
    return ", ".join([*line.options.values(), *(english.WITHOUT.format(name) for name in line.without)])


def price(currency: Currency, amount: Decimal | None) -> str:
    return "" if amount is None else currency.format(amount)


def stepper(theme: Theme, count: Label, change: Callable[[int], None]) -> QLayout:
    count.setFixedWidth(theme.px(56))
    fewer = Button(theme, english.FEWER, partial(change, -1), icon="minus", shape="icon")
    more = Button(theme, english.ONE_MORE, partial(change, 1), icon="plus", shape="icon")
    return row(0, fewer, count, more)


class BasketCard(Card):
    def __init__(self, theme: Theme, basket: Basket, title: str, counter: Counter, narrow: bool) -> None:
        self._theme, self._counter, self._narrow = theme, counter, narrow
        self.basket = basket
        gap = theme.px(10)
        area = scrolling(column(gap, *(self._line(index, line) for index, line in enumerate(basket.lines)), 1))
        self.bar = area.verticalScrollBar()
        total = "" if basket.total is None else english.TOTAL.format(counter.currency.format(basket.total))
        sum_up = row(gap, (Label(theme, total, 40, bold=True, height=80), 1), Arrows(theme, area))
        add_more = partial(counter.add_more, basket.talker)
        actions = row(
            gap,
            Button(theme, english.ADD_MORE, add_more, icon="plus", shape="icon" if narrow else "pill"),
            None if narrow else Button(theme, english.UNDO, partial(self._tap, taps.phrase("undo"))),
            (Button(theme, english.FINISH, partial(self._tap, taps.phrase("finish")), kind="strong"), 1),
        )
        allergies = english.ALLERGY.format(", ".join(basket.allergies))
        layout = column(
            gap,
            Label(theme, title, 36 if narrow else 44, bold=True, colour=theme.strong, height=56),
            Paragraph(theme, allergies, 28, bold=True, colour=ALARM) if basket.allergies else None,
            (area, 1),
            column(gap, sum_up, actions) if narrow else row(gap, (sum_up, 1), actions),
        )
        super().__init__(theme, layout, WHITE, 14 if narrow else 26, theme.line)

    def _tap(self, text: str) -> None:
        self._counter.tap(text, self.basket.talker)

    def _line(self, index: int, line: OrderLine) -> QWidget:
        theme, details = self._theme, capitalised(particulars(line))
        words = column(
            0,
            1,
            Paragraph(theme, capitalised(line.item), 32, bold=True),
            Paragraph(theme, details, 26, colour=MUTED) if details else None,
            1,
        )
        count = Label(theme, str(line.quantity), 34, bold=True, centred=True)
        steps = stepper(theme, count, lambda by: self._tap(taps.set_quantity(index, line.quantity + by)))
        cost = Label(theme, price(self._counter.currency, line.price), 32, bold=True, centred=True)
        if self._narrow:
            if theme.portrait:  # no room for the price beside the buttons
                words.addWidget(Paragraph(theme, cost.text(), 28, bold=True))
            below = row(0, steps, 1 if theme.portrait else (cost, 1))
            return Card(theme, column(theme.px(6), words, below), theme.paper, 12)
        cost.setFixedWidth(theme.px(160))
        remove = Button(
            theme,
            english.REMOVE,
            partial(self._tap, taps.set_quantity(index, 0)),
            kind="danger",
            icon="cross",
            shape="icon",
        )
        words.setContentsMargins(theme.px(12), 0, 0, 0)
        return Card(theme, row(theme.px(12), (words, 1), steps, cost, remove), theme.paper, 12)

    def resume(self, earlier: BasketCard) -> None:
        """Keep the visitor's place in a long order, or show the line that was just added."""
        place = earlier.bar.value() if len(self.basket.lines) <= len(earlier.basket.lines) else 10**6
        keep_place(self.bar, place)


class Baskets(QWidget):
    def __init__(self, theme: Theme, baskets: Sequence[Basket], counter: Counter, earlier: QWidget | None) -> None:
        super().__init__()
        titles = english.PLACES.get(len(baskets)) or (english.ORDER,) * len(baskets)
        self.cards: dict[int, BasketCard] = {}
        for basket, title in zip(sorted(baskets, key=lambda basket: basket.azimuth or 0.0), titles, strict=True):
            card = self.cards[basket.talker] = BasketCard(theme, basket, title, counter, narrow=len(baskets) > 1)
            card.setMinimumWidth(1)  # equal shares, whatever each holds
            if isinstance(earlier, Baskets) and basket.talker in earlier.cards:
                card.resume(earlier.cards[basket.talker])
        cards = row(theme.px(14), *((card, 1) for card in self.cards.values()))
        join = partial(counter.tap, taps.phrase("together"), baskets[0].talker)
        together = Button(theme, english.TOGETHER, join, kind="soft") if len(baskets) > 1 else None
        self.setLayout(column(theme.px(12), (cards, 1), together))


class Ticket(Card):
    def __init__(self, theme: Theme, number: int, total: str, how_to_pay: str | None) -> None:
        digits = Card(theme, row(0, Label(theme, str(number), 230, bold=True, centred=True)), theme.highlight, 10)
        digits.setFixedSize(theme.px(520), theme.px(310))
        lines = column(
            theme.px(24),
            1,
            Label(theme, english.ORDER_NUMBER, 52, bold=True, colour=theme.strong, centred=True, height=70),
            row(0, 1, digits, 1),
            Label(theme, english.TOTAL.format(total), 44, bold=True, centred=True, height=60) if total else None,
            Label(theme, how_to_pay, 36, centred=True, height=100) if how_to_pay else None,
            1,
        )
        super().__init__(theme, lines, WHITE, 36, theme.line)
