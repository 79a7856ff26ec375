import shutil
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path

import pytest

from dialogue.manager import Dialogue
from dialogue.site import load_site
from dialogue.turn import Kitchen, PlaceOrder, Words
from kiosk import paths

WEDNESDAY_NOON = datetime(2030, 6, 5, 12)
BURGER_MENU = Path(__file__).with_name("burger_menu.csv")
COFFEE_MENU = "group,name,price\n" + "".join(
    f"{group},{name},{'3' if group == 'item' else ''}\n"
    for group, names in {
        "item": ["latte", "mocha", "iced mocha", "coffee", "house coffee"],
        "size": ["small", "medium", "large", "eight ounce", "twenty ounce"],
        "roast": ["medium roast", "dark roast"],
        "milk": ["milk", "some milk", "soy milk", "skim milk", "a lot of soy milk", "a lot of skim milk"],
        "sugar": ["sugar", "a bit of sugar", "brown sugar"],
    }.items()
    for name in names
)


class Chat:
    """One visit, turn by turn, five seconds apart."""

    def __init__(self, dialogue):
        self.dialogue, self.visit = dialogue, dialogue.start()
        self.at, self.now, self.kitchen, self.placed = 0.0, WEDNESDAY_NOON, Kitchen(), []

    def hear(self, *alternatives, source="voice", after=5, **more):
        self.at += after
        words = Words(alternatives, self.at, self.now, source=source, kitchen=self.kitchen, **more)
        self.visit, reply = self.dialogue.step(self.visit, words)
        self.placed += [effect.basket for effect in reply.effects if isinstance(effect, PlaceOrder)]
        return reply

    def say(self, conversation, source="typed", **more):
        """Turns are joined by " > ". Gives the last reply."""
        return [self.hear((text, 1.0), source=source, **more) for text in conversation.split(" > ")][-1]

    def tap(self, text, talker=0):
        return self.hear((text, 1.0), source="tap", talker=talker)

    def wait(self, seconds):
        self.at += seconds
        self.visit, reply = self.dialogue.tick(self.visit, self.at, self.now)
        return reply

    def basket(self, index=0):
        baskets = self.visit.baskets()
        return "; ".join(
            ", ".join([f"{line.quantity} {line.item}", *line.options.values(), *(f"no {n}" for n in line.without)])
            for line in (baskets[index].lines if baskets else ())
        )


def write_site(folder, settings="", **tables):
    folder.mkdir(exist_ok=True)
    (folder / "site.toml").write_text(f'name = "Test"\nsentence_encoder = "none"\n{settings}', encoding="utf-8")
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def site_folder(tmp_path):
    return lambda settings="", **tables: write_site(tmp_path / "site", settings, **tables)


@pytest.fixture
def chat_on(site_folder, tmp_path):
    return lambda settings="", **tables: Chat(Dialogue(load_site(site_folder(settings, **tables)), tmp_path))


@pytest.fixture(scope="session")
def chat(tmp_path_factory):
    """A new visit to "cafe" (the demo's menu alone), "burgers", "coffee" or "demo" (with the sentence encoder)."""

    @cache
    def dialogue(name):
        if name in ("demo", "cafe"):
            site = load_site(paths.DEMO_SITE)
            return Dialogue(site if name == "demo" else replace(site, answers=()), paths.cache())
        folder = write_site(
            tmp_path_factory.mktemp(name), 'currency = "EUR"\norder_openers = ["brew"]', menu=COFFEE_MENU
        )
        if name == "burgers":
            shutil.copyfile(BURGER_MENU, folder / "menu.csv")
        return Dialogue(load_site(folder), folder)

    return lambda name: Chat(dialogue(name))
