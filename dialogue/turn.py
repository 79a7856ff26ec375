"""What goes into a dialogue step and what comes out, as plain data."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal, TypeAlias


@dataclass(frozen=True)
class Words:
    """One turn of one talker, spoken, typed or tapped."""

    alternatives: tuple[tuple[str, float], ...]  # (text, probability), best first; typed text is one at 1.0
    at: float  # engine seconds, for timeouts
    now: datetime  # local time, for answers that tell it
    talker: int = 0
    azimuth: float | None = None
    child: bool = False
    source: Literal["voice", "typed", "tap"] = "typed"


@dataclass(frozen=True)
class OrderLine:
    item: str
    quantity: int = 1
    options: dict[str, str] = field(default_factory=dict)  # group -> name, as in the menu
    price: Decimal | None = None  # of the whole line


@dataclass(frozen=True)
class Basket:
    talker: int
    lines: tuple[OrderLine, ...]
    total: Decimal | None
    azimuth: float | None = None
    allergies: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choice:
    """A button. Tapping it is a step with `text` as its words and the source "tap"."""

    label: str
    text: str
    talker: int = 0


@dataclass(frozen=True)
class PlaceOrder:
    """Store this order. The reply's text holds `{number}`, which the commit fills in."""

    basket: Basket
    currency: str


@dataclass(frozen=True)
class AlertStaff:
    message: str


@dataclass(frozen=True)
class AdjustVoice:
    change: Literal["louder", "quieter", "slower", "faster", "stop"]


@dataclass(frozen=True)
class EndVisit:
    pass


Effect: TypeAlias = PlaceOrder | AlertStaff | AdjustVoice | EndVisit
Gesture: TypeAlias = Literal["none", "wave", "nod", "shrug", "point", "left", "right", "cheer"]


@dataclass(frozen=True)
class Reply:
    text: str | None  # the caption; None is silence
    speech: str | None = None  # `text` as it is to be pronounced
    heard: str | None = None  # the alternative that was acted on
    caption: str | None = None  # `heard`, fit for the screen; None where it may not have been meant for the kiosk
    understood: Literal["sure", "doubtful", "no"] = "sure"
    addressed: bool = True  # the words read like a question or request to the kiosk, understood or not
    answer: str | None = None  # id in the answers table
    order: tuple[OrderLine, ...] = ()  # what this turn asked for, with only the options that were spoken
    asked: bool = False
    baskets: tuple[Basket, ...] = ()  # every open order after this turn
    page: str | None = None  # Markdown; pictures are relative to the site folder
    link: str | None = None
    gesture: Gesture = "none"
    choices: tuple[Choice, ...] = ()
    effects: tuple[Effect, ...] = ()
