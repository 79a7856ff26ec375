"""Finds what would trip visitors up in a site that loads."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

from dialogue.answers import FIELD, FIELDS, Answer, read_page
from dialogue.encoder import load_encoder
from dialogue.english.text import normalise, sound_key
from dialogue.errors import SiteError, located
from dialogue.lexicon import names_of
from dialogue.matcher import Matcher
from dialogue.menu import Entry, Item, Option
from dialogue.site import Site
from dialogue.tables import find_table

_SPELT_ALIKE = 0.6  # sound keys ignore vowels, so alone they would take "cookie" for "cocoa"


def check_site(site: Site, cache: Path) -> Iterator[str]:
    """One line for each problem, with its file and row."""
    if path := find_table(site.folder, "answers"):
        problems = [*_duplicates(site), *_confusable(site, cache)]
        problems += [(answer.rows[0], cause) for answer in site.answers for cause in _answer_faults(site, answer)]
        yield from (located(path, cause, row) for row, cause in sorted(problems))
    if site.menu.path:
        yield from (located(site.menu.path, cause, row) for row, cause in sorted([*_alike(site), *_menu_faults(site)]))
    if not (site.answers or site.menu.items):
        yield located(site.folder, "has no answers and no menu, so the kiosk can only make small talk")


def _take_turns(first: Answer, second: Answer) -> bool:
    """One overrides the other on its days, or their days do not meet."""
    dated = [answer for answer in (first, second) if answer.first_day or answer.last_day]
    starts, ends = [a.first_day for a in dated if a.first_day], [a.last_day for a in dated if a.last_day]
    return len(dated) == 1 or bool(starts and ends and max(starts) > min(ends))


def _duplicates(site: Site) -> Iterator[tuple[int, str]]:
    seen: dict[str, tuple[Answer, int]] = {}
    for answer in site.answers:
        for question, row in zip(answer.questions, answer.rows, strict=True):
            first, first_row = seen.setdefault(normalise(question), (answer, row))
            if first_row != row and not _take_turns(first, answer):
                whose = "" if first is answer else f', under the id "{first.id}"'
                yield row, f'the question "{question}" is already on row {first_row}{whose}'


def _confusable(site: Site, cache: Path) -> Iterator[tuple[int, str]]:
    encoder = load_encoder(site.settings.sentence_encoder, site.folder, cache)
    for pair in Matcher([answer.questions for answer in site.answers], encoder).confusions():
        (text, answer), (other_text, other) = ((text, site.answers[index]) for text, index in pair)
        if text != other_text and not _take_turns(answer, other):
            (question, row), (like, other_row) = _source(answer, text), _source(other, other_text)
            yield row, f'"{question}" is easily confused with "{like}" (row {other_row}, id "{other.id}")'


def _source(answer: Answer, text: str) -> tuple[str, int]:
    return next(pair for pair in zip(answer.questions, answer.rows, strict=True) if normalise(pair[0]) == text)


def _answer_faults(site: Site, answer: Answer) -> Iterator[str]:
    for name in FIELD.findall(f"{answer.text} {answer.child_text}"):
        if name.lower() not in FIELDS:
            yield f"{{{name}}} cannot be filled in; use {', '.join(FIELDS)}"
        elif name.lower() in ("open_now", "hours_today") and not site.hours.days:
            yield f"{{{name}}} needs [hours] in site.toml"
    if answer.link and not re.match(r"(https?://|mailto:|tel:)\S+$", answer.link):
        yield f'the link "{answer.link}" should start with https:// and hold no spaces'
    if answer.page:
        try:
            tokens = MarkdownIt().parse(read_page(site.folder, answer.page))
        except SiteError as error:
            yield f"the page cannot be shown: {error}"
            return
        for image in (child for token in tokens for child in token.children or () if child.type == "image"):
            if not _in_site(site, source := unquote(str(image.attrs["src"]))):
                yield f"{answer.page} shows the picture {source}, which is not in the site folder"


def _in_site(site: Site, name: str) -> bool:
    path = site.folder / name
    return path.is_file() and path.resolve().is_relative_to(site.folder.resolve())


def _alike(site: Site) -> Iterator[tuple[int, str]]:
    sounding: dict[str, list[tuple[str, Entry]]] = {}
    for entry in (*site.menu.items, *site.menu.options):
        for name in names_of(entry):
            sounding.setdefault("".join(map(sound_key, name.split())), []).append((name, entry))
    for group in sounding.values():
        for (first_name, first), (name, entry) in combinations(group[:10], 2):
            # An option may share its name with an item, or with another group's option: its place tells which.
            both_items = isinstance(first, Item) and isinstance(entry, Item)
            spelt_alike = SequenceMatcher(None, name, first_name).ratio() >= _SPELT_ALIKE
            if first is not entry and spelt_alike and (name != first_name or both_items):
                yield entry.row, f'"{name}" sounds like "{first_name}" (row {first.row}); rename one of them'


def _menu_faults(site: Site) -> Iterator[tuple[int, str]]:
    doubled: dict[Option, str] = {}
    for item in site.menu.items:
        if item.price is None:
            yield item.row, f'"{item.name}" has no price, so an order with it has no total'
        if item.picture and not _in_site(site, item.picture):
            yield item.row, f"the picture {item.picture} is not in the site folder"
        for group in site.menu.groups_for(item):
            if not group.multiple:
                doubled |= dict.fromkeys([option for option in group.options if option.default][1:], item.name)
    for option, name in doubled.items():
        yield option.row, f'"{option.name}" is a second default {option.group} for "{name}"'
