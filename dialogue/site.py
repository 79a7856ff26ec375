"""A site: the folder of settings, tables and pages that staff write."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from dialogue.answers import MOST_ROWS, Answer, load_answers
from dialogue.english.phrases import PHRASES
from dialogue.errors import SiteError
from dialogue.hours import Hours
from dialogue.menu import Menu, load_menu
from dialogue.money import CURRENCIES, Currency
from dialogue.phrasebook import Phrase, load_phrases
from dialogue.settings import Settings, load_settings
from dialogue.tables import find_table, read_table

TABLES = ("answers", "menu", "phrases", "pronunciations")
_SUGGESTIONS = 8


@dataclass(frozen=True)
class Site:
    folder: Path
    version: str  # a hash of the settings and tables
    settings: Settings
    answers: tuple[Answer, ...]
    menu: Menu
    phrases: Mapping[str, Phrase]  # the built-in ones, with the site's edits
    pronunciations: Mapping[str, str]  # as written -> "say it as"
    off_topic: tuple[str, ...] = ()  # normalised questions to which, staff have said, no answer is right
    learnt: tuple[str, ...] = ()  # those, and the answers' questions, that are visitors' own words

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def currency(self) -> Currency:
        return CURRENCIES[self.settings.currency]

    @cached_property
    def hours(self) -> Hours:
        return Hours.parse(self.settings.hours)

    @cached_property
    def topics(self) -> dict[str, list[Answer]]:
        """The answers under each heading; those with none are under ""."""
        topics: dict[str, list[Answer]] = {}
        for answer in self.answers:
            topics.setdefault(answer.topic, []).append(answer)
        return topics

    @property
    def suggestions(self) -> tuple[str, ...]:
        """Things to say, for the attract loop."""
        lasting = [answer.questions[0] for answer in self.answers if not (answer.first_day or answer.last_day)]
        return self.settings.suggestions or tuple(lasting[:_SUGGESTIONS])


def load_site(folder: Path, with_pictures: bool = True) -> Site:
    if not folder.is_dir():
        raise SiteError(folder, "no such folder; `kiosk init FOLDER` starts a site")
    settings = load_settings(folder / "site.toml", with_pictures)
    try:
        answers, menu, phrases, pronunciations = (find_table(folder, name) for name in TABLES)
        return Site(
            folder=folder,
            settings=settings,
            answers=load_answers(answers) if answers else (),
            menu=load_menu(menu, CURRENCIES[settings.currency]) if menu else Menu(),
            phrases=load_phrases(phrases, PHRASES) if phrases else PHRASES,
            pronunciations=_load_pronunciations(pronunciations) if pronunciations else {},
            version=version_of(defining_files(folder)),
        )
    except OSError as error:
        raise SiteError(Path(error.filename or folder), error.strerror or str(error)) from None


def _load_pronunciations(path: Path) -> dict[str, str]:
    rows = read_table(path, ("word", "say_it_as"), MOST_ROWS)
    return {row.required("word"): row.required("say_it_as") for row in rows}


def defining_files(folder: Path) -> dict[str, bytes]:
    """The settings and the tables, by name."""
    paths = [folder / "site.toml", *filter(None, (find_table(folder, name) for name in TABLES))]
    return {path.name: path.read_bytes() for path in paths}


def version_of(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(b"\0".join(files.values())).hexdigest()[:12]
