"""What goes into a dialogue step and what comes out, as plain data."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal


@dataclass(frozen=True)
class Kitchen:
    """What the staff have set on the order board."""

    sold_out: frozenset[str] = frozenset()  # names of items and options, as in the menu
    paused: bool = False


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
    kitchen: Kitchen = Kitchen()
    crowded: bool = False  # more people spoke at once than could be followed


@dataclass(frozen=True)
class OrderLine:
    item: str
    quantity: int = 1
    options: dict[str, str] = field(default_factory=dict)  # group -> name, as in the menu; extras are joined by ", "
    price: Decimal | None = None  # of the whole line
    without: tuple[str, ...] = ()  # what is to be left out ("no sugar"); belongs on the ticket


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


type Effect = PlaceOrder | AlertStaff | AdjustVoice | EndVisit
type Gesture = Literal["none", "wave", "nod", "shrug", "point", "left", "right", "cheer"]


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
    offer_touch: bool = False  # speech is not getting through, so the buttons should come forward
    effects: tuple[Effect, ...] = ()


@dataclass(frozen=True)
class Grammar:
    """What visitors may say, for the recogniser. All text is lower case with no punctuation, numbers as words."""

    arcs: tuple[tuple[int, int, str, float], ...]  # source, target, phrase or "", probability; the start is state 0
    finals: dict[int, float]  # probability of stopping there; with the state's arcs it sums to 1
    sentences: tuple[str, ...]
    pronunciations: dict[str, str]  # word -> respelling
