"""The lists that a visitor taps through: suggestions, topics, the menu and help."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from dialogue import taps
from dialogue.answers import Answer
from dialogue.menu import Item
from dialogue.site import Site
from kiosk.events import Availability
from kiosk.window import english
from kiosk.window.baskets import price
from kiosk.window.button import Button
from kiosk.window.item_sheet import ItemSheet
from kiosk.window.pictures import load_picture
from kiosk.window.text import capitalised
from kiosk.window.theme import Theme
from kiosk.window.tiles import Tile, Tiles

_WIDE, _NARROW = (480, 104), (310, 130)
_SUGGESTED = 6
_HELP_ICONS = {
    "help": "person",
    "abilities": "help",
    "repeat": "again",
    "stop": "pause",
    "louder": "plus",
    "quieter": "minus",
    "slower": "left",
    "faster": "right",
}


@dataclass
class Browser:
    """Each method builds one view; its buttons `tap` the dialogue or `show` the next view."""

    theme: Theme
    site: Site
    tap: Callable[[str], None]
    show: Callable[[QWidget], None]
    availability: Availability = field(default_factory=Availability)

    def suggestions(self, turn: int) -> QWidget:
        """Each `turn` of the attract loop brings on the next few."""
        every = self.site.suggestions
        start = turn * _SUGGESTED if len(every) > _SUGGESTED else 0
        shown = [every[(start + index) % len(every)] for index in range(min(_SUGGESTED, len(every)))]
        if not shown:
            return self.menu() if self.site.menu.items else self.help()
        tiles = [
            Tile(english.QUOTED.format(capitalised(words)), partial(self.tap, words), icon="talk") for words in shown
        ]
        return Tiles(self.theme, english.SUGGESTIONS, tiles, (480, 130))

    def related(self, answer_id: str) -> QWidget:
        """Other questions on the topic of an answer."""
        topic = next((answer.topic for answer in self.site.answers if answer.id == answer_id), "")
        others = [answer for answer in self._current(self.site.topics.get(topic, ())) if answer.id != answer_id]
        return self._answers(english.RELATED, others) if topic and others else self.suggestions(0)

    def topics(self) -> QWidget:
        topics = {name: now for name, answers in self.site.topics.items() if (now := self._current(answers))}
        if len(topics) == 1:
            return self._answers(english.QUESTIONS, next(iter(topics.values())))
        tiles = []
        for name, answers in topics.items():
            title = capitalised(name) or english.OTHER
            listed = self._opening(self._answers, title, answers, self.topics)
            tiles.append(Tile(title, listed, english.questions(len(answers)), kind="soft"))
        return Tiles(self.theme, english.WHICH_TOPIC, tiles, _NARROW)

    def menu(self) -> QWidget:
        categories = self.site.menu.categories
        if len(categories) == 1:
            return self._items(english.TABS["menu"], self.site.menu.items, None)
        tiles = []
        for name, items in categories.items():
            title = capitalised(name) or english.OTHER
            listed = self._opening(self._items, title, items, self.menu)
            picture = partial(self._picture, items)
            tiles.append(Tile(title, listed, english.choices(len(items)), kind="soft", picture=picture))
        return Tiles(self.theme, self._menu_title(english.WHICH_CATEGORY), tiles, _NARROW, self._menu_tools(None))

    def help(self) -> QWidget:
        tiles = [
            Tile(
                english.HELP[key],
                partial(self.tap, taps.phrase(key)),
                icon=icon,
                kind="highlight" if key == "help" else "plain",
            )
            for key, icon in _HELP_ICONS.items()
        ]
        return Tiles(self.theme, english.WHICH_HELP, tiles, _WIDE)

    def _opening(self, build: Callable[..., QWidget], *arguments: object) -> Callable[[], None]:
        return lambda: self.show(build(*arguments))

    def _back(self, to: Callable[[], QWidget] | None) -> list[QWidget]:
        return [Button(self.theme, english.BACK, self._opening(to), icon="left")] if to else []

    @staticmethod
    def _current(answers: Sequence[Answer]) -> list[Answer]:
        today = date.today()
        return [answer for answer in answers if answer.holds_on(today)]

    def _answers(self, title: str, answers: Sequence[Answer], back: Callable[[], QWidget] | None = None) -> QWidget:
        tiles = [Tile(capitalised(answer.title), partial(self._ask, answer)) for answer in answers]
        return Tiles(self.theme, title, tiles, _WIDE, self._back(back))

    def _ask(self, answer: Answer) -> None:
        self.tap(taps.answer(answer))

    def _menu_title(self, title: str) -> str:
        return english.PAUSED if self.availability.paused else title

    def _menu_tools(self, back: Callable[[], QWidget] | None) -> list[QWidget]:
        allergy = Button(
            self.theme, english.HAVE_ALLERGY, self._opening(self._allergies), kind="danger", icon="warning"
        )
        return [*self._back(back), allergy]

    def _allergies(self) -> QWidget:
        tiles = [Tile(capitalised(name), partial(self.tap, taps.allergy(name))) for name in self.site.menu.allergens]
        tiles.append(Tile(english.OTHER_ALLERGY, partial(self.tap, taps.phrase("help")), kind="highlight"))
        return Tiles(self.theme, english.WHICH_ALLERGY, tiles, (310, 96), self._back(self.menu))

    def _items(self, title: str, items: Sequence[Item], back: Callable[[], QWidget] | None, page: int = 0) -> QWidget:
        def choose(item: Item) -> None:
            here = self._opening(self._items, title, items, back, view.page)
            self.show(ItemSheet(self.theme, self.site, item, self.availability.sold_out, self.tap, here))

        tiles = [self._item(item, partial(choose, item)) for item in items]
        view = Tiles(self.theme, self._menu_title(title), tiles, _NARROW, self._menu_tools(back))
        view.page = page
        return view

    def _item(self, item: Item, choose: Callable[[], None]) -> Tile:
        gone = item.name in self.availability.sold_out
        return Tile(
            capitalised(item.name),
            None if gone or self.availability.paused else choose,
            english.SOLD_OUT if gone else price(self.site.currency, item.price),
            picture=partial(self._picture, [item]),
        )

    def _picture(self, items: Sequence[Item]) -> QImage | None:
        name = next((item.picture for item in items if item.picture), None)
        return load_picture(self.site.folder, name, QSize(1, 1) * self.theme.px(240))
