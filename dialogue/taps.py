"""The words that buttons send. They name things exactly, so a tap is never misunderstood."""

import json
from collections.abc import Iterable

from dialogue.answers import Answer
from dialogue.menu import Item, Option

_MARK = "#"


def _encode(kind: str, *arguments: object) -> str:
    return _MARK + json.dumps([kind, *arguments], ensure_ascii=False)


def decode(text: str) -> list[str] | None:
    """The kind and arguments of a button's words; None for ordinary words."""
    try:
        parts = json.loads(text[1:]) if text.startswith(_MARK + "[") else None
    except ValueError:
        return None
    return [str(part) for part in parts] if parts else None


def answer(entry: Answer) -> str:
    return _encode("answer", entry.id)


def phrase(key: str) -> str:
    """A built-in phrase, such as "yes", "finish", "undo", "start_over", "repeat", "louder" or "help"."""
    return _encode("phrase", key)


def add(item: Item, quantity: int = 1, options: Iterable[Option] = ()) -> str:
    return _encode("add", item.name, quantity, *(part for option in options for part in (option.group, option.name)))


def set_quantity(line: int, quantity: int) -> str:
    """Of a basket's line, counted from 0. A quantity of 0 removes it."""
    return _encode("quantity", line, quantity)


def pick(label: str) -> str:
    """One of the answers to the question that is pending."""
    return _encode("pick", label)


def allergy(allergen: str) -> str:
    return _encode("allergy", allergen)
