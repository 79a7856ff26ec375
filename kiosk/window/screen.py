"""The whole screen, laid out for one site and one size, and which view its panel shows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Literal, get_args

from PySide6.QtCore import QSize
from PySide6.QtGui import QPalette, QPixmap
from PySide6.QtWidgets import QLabel, QLayout, QSizePolicy, QWidget

from dialogue import taps
from dialogue.site import Site
from dialogue.turn import Basket, Choice, PlaceOrder
from kiosk.events import Availability, Controls, Replied
from kiosk.window import english
from kiosk.window.baskets import Baskets, Counter, Ticket, price
from kiosk.window.browsing import Browser
from kiosk.window.button import Button, HeldButton
from kiosk.window.choices import Choices
from kiosk.window.icons import Icon
from kiosk.window.keyboard import Keyboard
from kiosk.window.layout import Card, Slot, column, row
from kiosk.window.motion import Motion
from kiosk.window.page import Page, as_markdown
from kiosk.window.pictures import load_picture
from kiosk.window.stage import Stage
from kiosk.window.text import Label, Paragraph
from kiosk.window.theme import MUTED, Theme

type Tab = Literal["home", "topics", "menu", "basket", "keyboard", "help"]  # each is also an icon


@dataclass
class Visit:
    """What the visitor has done so far. It outlives a screen that is rebuilt for an edit or a new size."""

    replied: Replied | None = None
    baskets: tuple[Basket, ...] = ()
    choices: tuple[Choice, ...] = ()
    talker: int = 0  # whose basket the menu adds to; 0 is whoever spoke last

    def close(self) -> None:
        self.baskets, self.choices, self.talker = (), (), 0


class Screen(QWidget):
    def __init__(self, theme: Theme, site: Site, controls: Controls, motion: Motion, visit: Visit) -> None:
        super().__init__()
        self.theme, self.site, self._controls, self._visit = theme, site, controls, visit
        self.tab: Tab | None = None
        self.stage = Stage(theme, site, motion)
        self.panel, self._choices, self._notices = Slot(QWidget()), Choices(theme, controls.tap), Slot()
        self.panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._browser = Browser(theme, site, lambda text: controls.tap(text, visit.talker), self.panel.put)
        self._clock = Label(theme, "", 30, colour=MUTED, centred=True)
        self._tabs: dict[Tab, Button] = {
            tab: Button(theme, english.TABS[tab], partial(self.open, tab), icon=tab, shape="stack", size=26)
            for tab in get_args(Tab.__value__)
            if {"topics": site.answers, "menu": site.menu.items, "basket": site.menu.items}.get(tab, True)
        }
        self.keeping = Paragraph(theme, "", 24, bold=True, colour=MUTED)
        self.start_over = Button(theme, english.START_OVER, kind="danger", icon="again", shape="stack", size=26)
        self.talk = HeldButton(theme, english.HOLD_TO_TALK, kind="highlight", icon="microphone", size=40)
        self.talk.pressed.connect(lambda: controls.hold_to_talk(True))
        self.talk.released.connect(lambda: controls.hold_to_talk(False))
        self.setPalette(QPalette(theme.paper, theme.paper))
        self.setAutoFillBackground(True)
        self.setLayout(self._arranged())

    def _arranged(self) -> QLayout:
        theme, px = self.theme, self.theme.px
        gap = px(18)
        for button in self._tabs.values():
            button.setCheckable(True)
        for button in (*self._tabs.values(), self.start_over, self.talk):
            button.setFixedHeight(px(108))
        self._clock.setFixedWidth(px(330))
        logo = load_picture(self.site.folder, self.site.settings.logo, QSize(px(260), px(72)))
        name = Label(theme, self.site.name, 40, bold=True, height=72)
        head = row(gap, QLabel(pixmap=QPixmap.fromImage(logo)) if logo else None, (name, 1), self._clock)
        # Two labels, so that a long notice of the site's never cuts off how long things are kept.
        notice = Label(
            theme, self.site.settings.recording_notice, 24, colour=MUTED, height=56 if theme.portrait else 32
        )
        self.keeping.setWordWrap(False)
        lines = column(0, notice, self.keeping) if theme.portrait else row(px(18), (notice, 1), self.keeping)
        foot = row(px(10), Icon(theme, "record", 28, MUTED), (lines, 1))
        tabs = [(button, 1) for button in self._tabs.values()]
        if theme.portrait:
            self.stage.setFixedHeight(px(580))
            controls = column(px(12), row(px(12), *tabs), row(px(12), (self.talk, len(tabs) - 1), (self.start_over, 1)))
            layout = column(gap, head, self.stage, self._notices, (self.panel, 1), self._choices, controls, foot)
        else:
            self.stage.setFixedWidth(px(640))
            dock = row(px(12), *tabs, (self.start_over, 1))
            right = column(gap, head, self._notices, (self.panel, 1), self._choices, dock)
            layout = column(px(10), (row(px(28), column(gap, (self.stage, 1), self.talk), (right, 1)), 1), foot)
        layout.setContentsMargins(px(28), px(24), px(28), px(12))
        return layout

    @property
    def keyboard(self) -> Keyboard | None:
        return self.panel.content if isinstance(self.panel.content, Keyboard) else None

    def open(self, tab: Tab) -> None:
        browser = self._browser
        views: dict[Tab, Callable[[], QWidget]] = {
            "home": partial(browser.suggestions, 0),
            "topics": browser.topics,
            "menu": browser.menu,
            "basket": self._baskets,
            "keyboard": partial(Keyboard, self.theme, self._controls.type_text),
            "help": browser.help,
        }
        self._show(views[tab](), tab)

    def take_over_from(self, old: Screen) -> None:
        """Leave the visitor where they were."""
        if old.talk.isDown():
            self._controls.hold_to_talk(False)
        if old.tab in self._tabs and old.tab != "home":
            self.open(old.tab)
        if self.keyboard and old.keyboard:
            self.keyboard.append(old.keyboard.typed)

    def attract(self, turn: int) -> None:
        """The welcome and one suggestion take turns in the bubble."""
        site, settings = self.site, self.site.settings
        said = settings.welcome or english.welcome(settings.agent_name, bool(site.answers), bool(site.menu.items))
        if turn % 2 and site.suggestions and self.talk.isEnabled():  # nobody is asked to talk to a deaf kiosk
            said = english.TRY_SAYING.format(site.suggestions[turn // 2 % len(site.suggestions)])
        self.stage.bubble.say(said)
        self._show(self._browser.suggestions(turn), "home")

    def show_reply(self, replied: Replied, baskets_changed: bool) -> None:
        """The panel follows the conversation, but stays where it is for small talk and "louder"."""
        reply, baskets = replied.reply, self._visit.baskets
        self.stage.bubble.say(reply.text or "", reply.caption or "")
        self._show_choices()
        ordering = baskets and (baskets_changed or reply.order or (reply.choices and self.tab in (None, "home")))
        too_long = not (ordering or self.stage.bubble.holds_it_all())
        if replied.order_number is not None and not baskets:
            placed = next((effect.basket.total for effect in reply.effects if isinstance(effect, PlaceOrder)), None)
            total = price(self.site.currency, placed)
            self._show(Ticket(self.theme, replied.order_number, total, self.site.settings.how_to_pay), None)
        elif reply.page or reply.link or too_long:
            markdown = reply.page or as_markdown(reply.text or "")
            self._show(Page(self.theme, markdown, reply.link, self.site.folder), None)
        elif ordering:
            self.open("basket")
        elif reply.offer_touch:
            self.open("topics" if self.site.answers and not baskets else "menu")
        elif reply.answer and self.tab != "topics":
            self._show(self._browser.related(reply.answer), None)
        elif (self.tab == "basket" and not baskets) or isinstance(self.panel.content, Ticket):
            self.open("home")

    def show_baskets(self) -> None:
        """After they changed with nothing said."""
        if self.tab == "basket":
            self.open("basket" if self._visit.baskets else "home")
        self._show_choices()

    def _show_choices(self) -> None:
        if order := self._tabs.get("basket"):
            order.setEnabled(bool(self._visit.baskets))
        # A basket has its own button to finish, and beside the menu it would be taken for "add".
        finish = taps.phrase("finish") if self.tab else None
        self._choices.offer([choice for choice in self._visit.choices if choice.text != finish])

    def show_notices(self, notices: Mapping[str, str]) -> None:
        theme = self.theme
        words = Paragraph(theme, "\n".join(notices.values()), 26, bold=True)
        banner = row(theme.px(16), Icon(theme, "warning", 44, theme.ink), (words, 1))
        self._notices.put(Card(theme, banner, theme.highlight, 12) if notices else None)

    def show_availability(self, availability: Availability) -> None:
        self._browser.availability = availability
        if self.tab == "menu":
            self.open("menu")

    def show_time(self, now: datetime) -> None:
        self._clock.set_text(english.clock(now))

    def _baskets(self) -> QWidget:
        counter = Counter(self.site.currency, self._controls.tap, self._add_more)
        return Baskets(self.theme, self._visit.baskets, counter, self.panel.content)

    def _add_more(self, talker: int) -> None:
        self._visit.talker = talker
        self.open("menu")

    def _show(self, view: QWidget, tab: Tab | None) -> None:
        self.tab = tab
        self.panel.put(view)
        self._show_choices()
        for name, button in self._tabs.items():
            button.setChecked(name == tab)
