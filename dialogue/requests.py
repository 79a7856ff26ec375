"""What a sentence asks of an order."""

from dataclasses import dataclass
from typing import Literal

from dialogue.menu import Item, Option

# "No" is "without" or a correction, depending on what the line has. "Dropped" is taken off with no note of it.
type Mode = Literal["with", "corrected", "without", "no", "dropped"]


@dataclass(frozen=True)
class Wish:
    """One option as it was spoken."""

    options: tuple[Option, ...]  # those that have this name; none where only a group was named
    group: str = ""
    mode: Mode = "with"
    count: int = 1


@dataclass(frozen=True)
class Request:
    verb: Literal["add", "change", "remove"]
    items: tuple[Item, ...] = ()  # what to add, or to change to; several need a question
    quantity: int | None = None
    wishes: tuple[Wish, ...] = ()
    target: tuple[Item, ...] = ()  # the line to change or remove; none is the latest
    target_wishes: tuple[Wish, ...] = ()  # "the large latte"
    share: int | None = None  # how many of that line: "make one of them large"
    every: bool = False
    line: int | None = None  # its place in the basket, from a button or "the first one"


@dataclass(frozen=True)
class Parse:
    requests: tuple[Request, ...] = ()
    polarity: Literal["yes", "no", None] = None  # of a sentence that is nothing but that
    command: str = ""
    off_menu: bool = False  # something was asked for that the menu lacks
    nearest: Request | None = None  # the latte, of "a pumpkin latte"
    awkward: bool = False  # understood, but not how people talk
