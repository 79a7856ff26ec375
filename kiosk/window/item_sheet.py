"""One menu item: choose its options and how many, and add it."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QLayout, QSizePolicy

from dialogue import taps
from dialogue.menu import Group, Item, Option
from dialogue.site import Site
from kiosk.window import english
from kiosk.window.baskets import stepper
from kiosk.window.button import Button
from kiosk.window.layout import Card, column, grid, row
from kiosk.window.pictures import load_picture
from kiosk.window.scrolling import Arrows, scrolling
from kiosk.window.text import Label, Paragraph, capitalised
from kiosk.window.theme import ALARM, MUTED, WHITE, Theme

_COLUMNS = 4


class ItemSheet(Card):
    def __init__(
        self,
        theme: Theme,
        site: Site,
        item: Item,
        sold_out: frozenset[str],
        tap: Callable[[str], None],
        back: Callable[[], None],
    ) -> None:
        self._theme, self._site, self._item, self._sold_out = theme, site, item, sold_out
        self._quantity, self._buttons = 1, dict[Option, Button]()
        self._count = Label(theme, "", 36, bold=True, centred=True)
        self._allergens = Paragraph(theme, "", 26, bold=True, colour=ALARM)
        self._add = Button(theme, "", partial(self._order, tap), kind="highlight", size=34)
        gap = theme.px(12)
        words = column(
            0,
            Label(theme, capitalised(item.name), 44, bold=True, colour=theme.strong, height=56),
            Paragraph(theme, item.description, 28, colour=MUTED) if item.description else None,
            self._allergens,
        )
        area = scrolling(column(gap, *map(self._group, site.menu.groups_for(item)), 1))
        foot = row(
            2 * gap,
            Button(theme, english.BACK, back, icon="left"),
            stepper(theme, self._count, self._change_quantity),
            (self._add, 1),
            Arrows(theme, area),
        )
        super().__init__(
            theme, column(gap, row(gap, (words, 1), self._picture()), (area, 1), foot), WHITE, 26, theme.line
        )
        self._refresh()

    def _picture(self) -> QLabel | None:
        picture = load_picture(self._site.folder, self._item.picture, QSize(220, 150) * self._theme.scale)
        return QLabel(pixmap=QPixmap.fromImage(picture)) if picture else None

    def _group(self, group: Group) -> QLayout:
        gap = self._theme.px(8)
        name = Label(self._theme, capitalised(group.name), 28, bold=True, height=80)
        name.setFixedWidth(self._theme.px(140))
        buttons = (self._option(group, option) for option in group.options)
        return row(gap, column(0, name, 1), (grid(gap, _COLUMNS, buttons), 1))

    def _option(self, group: Group, option: Option) -> Button:
        button = Button(self._theme, capitalised(option.name), partial(self._toggled, group, option), size=28)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        button.setCheckable(True)
        button.setEnabled(option.name not in self._sold_out)
        button.setChecked(option.default and button.isEnabled())
        if not button.isEnabled():
            button.detail = english.SOLD_OUT
        elif option.price:
            button.detail = "+" * (option.price > 0) + self._site.currency.format(option.price)
        self._buttons[option] = button
        return button

    def _chosen(self) -> list[Option]:
        return [option for option, button in self._buttons.items() if button.isChecked()]

    def _order(self, tap: Callable[[str], None]) -> None:
        tap(taps.add(self._item, self._quantity, self._chosen()))
        # The dialogue fills in default extras, so those that were turned off are taken back in words.
        for group in self._site.menu.groups_for(self._item):
            for option in group.options:
                if group.multiple and option.default and not self._buttons[option].isChecked():
                    tap(english.LEAVE_OUT.format(option.name, self._item.name))

    def _toggled(self, group: Group, option: Option) -> None:
        if not group.multiple:
            # With nothing chosen the dialogue would fill in the default, so the sheet shows that.
            chosen = self._buttons[option].isChecked()
            for other in group.options:
                button = self._buttons[other]
                button.setChecked(other is option if chosen else other.default and button.isEnabled())
        self._refresh()

    def _change_quantity(self, by: int) -> None:
        self._quantity = max(1, min(self._site.settings.max_quantity, self._quantity + by))
        self._refresh()

    def _refresh(self) -> None:
        parts = [self._item, *self._chosen()]
        total = self._quantity * max(Decimal(0), sum((part.price for part in parts if part.price), Decimal(0)))
        self._count.set_text(str(self._quantity))
        self._add.setText(
            english.ADD if self._item.price is None else f"{english.ADD} · {self._site.currency.format(total)}"
        )
        listed = ", ".join(dict.fromkeys(allergen for part in parts for allergen in part.allergens or ()))
        unknown = any(part.allergens is None for part in parts)
        notes = [english.CONTAINS.format(listed) if listed else "", english.ALLERGENS_UNKNOWN if unknown else ""]
        self._allergens.setText(" ".join(filter(None, notes)) or english.NO_ALLERGENS)
