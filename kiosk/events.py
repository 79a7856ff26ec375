"""What the engine tells a window, and what a window may ask of the engine. Neither side knows the other."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from dialogue.site import Site
from dialogue.turn import Reply

type Activity = Literal["idle", "listening", "thinking", "speaking"]


@dataclass(frozen=True)
class ActivityChanged:
    activity: Activity
    azimuth: float | None = None  # whom the agent should face


@dataclass(frozen=True)
class Levels:
    """Both from 0 to 1, at most 30 times a second."""

    microphone: float
    mouth: float


@dataclass(frozen=True)
class Replied:
    reply: Reply
    order_number: int | None = None  # of the order that this reply placed


@dataclass(frozen=True)
class VisitEnded:
    pass


@dataclass(frozen=True)
class Notice:
    """A standing state that visitors should know of, such as a missing microphone. No text clears it."""

    topic: str
    text: str | None


@dataclass(frozen=True)
class SiteChanged:
    site: Site


@dataclass(frozen=True)
class Availability:
    """What the staff have taken off sale."""

    sold_out: frozenset[str] = frozenset()
    paused: bool = False


@dataclass(frozen=True)
class Sleep:
    """Outside opening hours the microphone is closed. A touch wakes the kiosk for a while."""

    asleep: bool
    opens: datetime | None = None  # local time; None if not within a year


@dataclass(frozen=True)
class Stopped:
    """The engine has ended, so the window should close."""


type Event = ActivityChanged | Levels | Replied | VisitEnded | Notice | SiteChanged | Availability | Sleep | Stopped


class Controls(Protocol):
    """Safe to call from any thread; each call returns at once."""

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        """The listener is called at once with how things stand, and from then on by the engine's thread."""

    def type_text(self, text: str) -> None: ...

    def tap(self, text: str, talker: int = 0) -> None: ...

    def touch(self) -> None:
        """The visitor is browsing or typing, which puts off the visit's timeouts."""

    def hold_to_talk(self, held: bool) -> None: ...

    def end_visit(self) -> None: ...

    def pause(self, paused: bool) -> None:
        """Let go of the microphone and the loudspeaker, or take them again."""
