"""What goes into the log and comes out of it, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from typing import Literal, TypedDict
from uuid import uuid4

type Origin = Literal["live", "replay", "import"]
type Status = Literal["placed", "ready", "collected", "void"]
type Delivery = Literal["none", "pending", "delivered"]  # to the till; "none" where the site has no webhook


def new_id() -> str:
    return str(uuid4())


def now() -> datetime:
    return datetime.now(UTC)


def local_minute(moment: datetime) -> str:
    """As messages and commands write a time."""
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def first_moment(days: int | None) -> datetime | None:
    """Of a period of whole local days that ends today; None for all time."""
    return datetime.combine(datetime.now() - timedelta(days - 1), time()).astimezone() if days else None


class Guess(TypedDict):
    text: str
    confidence: float
    source: str


class Requested(TypedDict):
    item: str
    quantity: int
    options: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Input:
    """One triggered, typed or tapped input. Times are seconds into its stream: one recording, or one run."""

    id: str
    replaces: str | None = None
    file: str | None = None
    start: float
    end: float
    azimuth: float | None = None
    sound: str | None = None
    speech_score: float | None = None
    accepted: bool
    reason: str | None = None
    text: str | None = None
    answer: str | None = None
    order: Sequence[Requested] = ()
    asked: bool = False
    reply: str | None = None
    understood: str | None = None
    talker: int = 0
    level: float | None = None  # decibels relative to full scale
    scores: Mapping[str, float] = field(default_factory=dict)
    hypotheses: Sequence[Guess] = ()
    timings: Mapping[str, float] = field(default_factory=dict)  # milliseconds in each stage
    audio: str | None = None  # relative to the data folder
    audio_start: float | None = None
    source: Literal["voice", "typed", "tap"]
    origin: Origin
    visit_id: str
    stream_id: str
    model_version: str
    content_version: str
    logged_at: datetime = field(default_factory=now)
    kiosk_id: str = ""  # this and `sequence` are given when it is stored
    sequence: int = 0


@dataclass(frozen=True)
class Line:
    item: str
    quantity: int
    options: Mapping[str, str]
    price: Decimal | None  # of the whole line, as it was read back
    without: Sequence[str] = ()  # what is to be left out


@dataclass(frozen=True, kw_only=True)
class Order:
    id: str = field(default_factory=new_id)
    number: int
    lines: tuple[Line, ...]
    total: Decimal | None
    currency: str
    allergies: tuple[str, ...] = ()
    placed_at: datetime = field(default_factory=now)
    status: Status = "placed"
    delivery: Delivery = "none"
    delivery_error: str | None = None  # why the last attempt failed


@dataclass(frozen=True)
class Alert:
    id: str
    message: str
    raised_at: datetime
